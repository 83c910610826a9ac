//go:build go1.24

package engine

import (
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/types"
	utiljson "k8s.io/apimachinery/pkg/util/json"

	"github.com/statuskit/statuskit/templates/internal/lru"
	"github.com/statuskit/statuskit/templates/internal/version"
)

const (
	maxRecords     = 8192
	maxDetailBytes = 16 << 20
	maxContention  = 8
)

// A record is what a Writer remembers of an object that it has written.
type record struct {
	revision            // the newest that the server has shown it
	confirmed time.Time // when that was
	details

	written    string // the version that its last write produced
	writtenFor int64  // the highest generation that it has written for
	aloneSince string // from this version to the revision, nobody else wrote
	newestRead string // the newest version that Begin was given
	unanswered *unanswered

	contention int  // up for each write that met another's, and down for each that did not
	patchOnly  bool // an apply does not work on this object
}

// details are the parts of a record that have no bound of their own. Without
// them, a Writer can still tell an outdated copy, but cannot catch it up.
type details struct {
	status   []byte       // at the revision, as JSON
	managers []byte       // its managedFields likewise, while the object is contended
	pending  []Transition // of the unanswered write
}

// unanswered is a write that may or may not have been stored.
type unanswered struct {
	lock string // empty if it could land on any version
}

// supersedes reports whether a copy at this version is known to be behind the record.
func (r *record) supersedes(v string) bool {
	return v != r.version && (v == "" || v == r.aloneSince || version.Older(v, r.version))
}

// decode reports whether a detail is still there.
func decode[V any](detail []byte, value *V) bool {
	return detail != nil && utiljson.Unmarshal(detail, value) == nil
}

func (d *details) size() int {
	const perTransition = 256
	size := cap(d.status) + cap(d.managers)
	for _, t := range d.pending {
		size += perTransition + len(t.Path) + len(t.Type) + len(t.Reason) + len(t.Message)
	}
	return size
}

// saw takes in an answer from the server, unless another goroutine has had a later one.
func (r *record) saw(rev revision, status, managers []byte, now time.Time) {
	if version.Older(rev.version, r.version) {
		return
	}
	if rev.version != r.version {
		r.aloneSince = rev.version
	}
	r.revision, r.status, r.managers, r.confirmed, r.newestRead = rev, status, managers, now, ""
}

// history holds the records of the objects most recently written. It ignores
// objects with no UID, which it could not tell from their successors.
type history struct {
	mu      sync.Mutex
	records *lru.Map[types.UID, *record] // without their details
	details *lru.Map[*record, details]
}

func newHistory() *history {
	return &history{records: lru.New[types.UID, *record](maxRecords), details: lru.New[*record, details](maxDetailBytes)}
}

// get returns the zero record for an unknown object.
func (h *history) get(uid types.UID) (r record) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if stored, ok := h.records.Get(uid); ok {
		r = *stored
		r.details, _ = h.details.Get(stored)
	}
	return r
}

// edit changes the record of an object, if there is one.
func (h *history) edit(uid types.UID, change func(*record)) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if r, ok := h.records.Get(uid); ok {
		h.change(r, change)
	}
}

// renew is edit for a write: it makes the record the most recent, creating it if need be.
func (h *history) renew(uid types.UID, change func(*record)) {
	if uid == "" {
		return
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	r, ok := h.records.Get(uid)
	if !ok {
		r = &record{}
	}
	h.records.Put(uid, r, 1)
	h.change(r, change)
}

func (h *history) change(r *record, change func(*record)) {
	const overhead = maxDetailBytes / maxRecords / 2 // also keeps the number of details near that of records
	r.details, _ = h.details.Get(r)
	change(r)
	h.details.Put(r, r.details, overhead+r.size())
	r.details = details{}
}
