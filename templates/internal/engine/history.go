//go:build go1.24

package engine

import (
	"container/list"
	"sync"

	"k8s.io/apimachinery/pkg/types"
)

// historySize is how many objects a Writer remembers.
const historySize = 8192

// A record is what a Writer remembers of an object that it has written.
type record[S any] struct {
	snapshot[S] // the newest that the server has shown it

	uid        types.UID
	written    string // the version that its last write produced
	aloneSince string // from this version to the snapshot's, nobody else wrote
	generation int64  // the highest that it has written for
	unanswered *unanswered
}

// unanswered is a write that may or may not have been stored.
type unanswered struct {
	lock        string
	transitions []Transition
}

// history holds the records of the objects most recently written. It ignores
// objects with no UID, which it could not tell from their successors.
type history[S any] struct {
	mu    sync.Mutex
	byUID map[types.UID]*list.Element
	order list.List // of *record[S], most recently written first
}

// get returns the zero record for an unknown object.
func (h *history[S]) get(uid types.UID) (r record[S]) {
	h.edit(uid, func(stored *record[S]) { r = *stored })
	return r
}

// wrote records a write that turned version lock into result.
func (h *history[S]) wrote(uid types.UID, generation int64, lock string, result snapshot[S]) {
	h.touch(uid, generation, func(r *record[S]) {
		if older(r.written, result.version) {
			r.written = result.version
		}
		if older(result.version, r.version) {
			return // another goroutine has seen a later version
		}
		if r.version != lock {
			r.aloneSince = lock
		}
		r.snapshot = result
	})
}

// mayHaveWritten records a write that got no answer.
func (h *history[S]) mayHaveWritten(uid types.UID, generation int64, write *unanswered) {
	h.touch(uid, generation, func(r *record[S]) {
		if r.unanswered != nil { // another goroutine's
			write.transitions = append(write.transitions, r.unanswered.transitions...)
			if older(write.lock, r.unanswered.lock) {
				write.lock = r.unanswered.lock
			}
		}
		r.unanswered = write
	})
}

// saw records a stored status, if it is news about a remembered object.
func (h *history[S]) saw(uid types.UID, s snapshot[S]) {
	h.edit(uid, func(r *record[S]) {
		if older(r.version, s.version) {
			r.snapshot, r.aloneSince = s, s.version
		}
	})
}

// settle forgets an unanswered write. It returns true to one caller only.
func (h *history[S]) settle(uid types.UID, write *unanswered) (first bool) {
	h.edit(uid, func(r *record[S]) {
		if first = r.unanswered == write; first {
			r.unanswered = nil
		}
	})
	return first
}

// reset forgets all about an object.
func (h *history[S]) reset(uid types.UID) {
	h.edit(uid, func(r *record[S]) { *r = record[S]{uid: uid} })
}

func (h *history[S]) edit(uid types.UID, change func(*record[S])) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if e := h.byUID[uid]; e != nil {
		change(e.Value.(*record[S]))
	}
}

// touch is edit for a write: it makes the record the most recent, creating it if need be.
func (h *history[S]) touch(uid types.UID, generation int64, change func(*record[S])) {
	if uid == "" {
		return
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	e := h.byUID[uid]
	if e == nil {
		if h.byUID == nil {
			h.byUID = map[types.UID]*list.Element{}
		}
		if h.order.Len() == historySize {
			delete(h.byUID, h.order.Remove(h.order.Back()).(*record[S]).uid)
		}
		e = h.order.PushFront(&record[S]{uid: uid})
		h.byUID[uid] = e
	}
	h.order.MoveToFront(e)
	r := e.Value.(*record[S])
	r.generation = max(r.generation, generation)
	change(r)
}

// older compares two resourceVersions of one resource, which are decimal numbers.
func older(a, b string) bool {
	return len(a) < len(b) || len(a) == len(b) && a < b
}
