//go:build go1.24

package quiet

import (
	"slices"
	"sync"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/statuskit/statuskit/templates/internal/hash"
	"github.com/statuskit/statuskit/templates/internal/lru"
	"github.com/statuskit/statuskit/templates/internal/version"
)

// history knows whether a read shows all of this client's writes to an object.
// It is apart from the answers, so that large objects cannot push it out.
type history struct {
	mu       sync.Mutex
	now      tick
	inFlight map[target]int
	records  *lru.Map[hash.Digest, record] // by target
}

// A tick orders the beginnings and ends of writes.
type tick uint64

// A record sums up the writes to one target.
type record struct {
	revision           // the newest that a write answered with
	level    level     // of that answer
	at       time.Time // of the last answer
	created  time.Time // when a write that may have created the object was answered

	// undone is the highest version seen before the server went back to a lower
	// one, as it does when etcd is restored. A cache may show it for long after.
	undone string

	// A write whose result is unknown ends at doubted. Only the answer to one
	// that began later, at confirmed, is sure to include it.
	doubted, confirmed tick
}

func newHistory() *history {
	return &history{inFlight: map[target]int{}, records: lru.New[hash.Digest, record](recordBytes)}
}

func (h *history) record(t target) record {
	h.mu.Lock()
	defer h.mu.Unlock()
	r, _ := h.records.Get(t.id())
	return r
}

// begin counts a write as under way until end. It returns the last answer before it.
func (h *history) begin(t target) (tick, revision) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.now++
	h.inFlight[t]++
	r, _ := h.records.Get(t.id())
	return h.now, r.revision
}

func (h *history) end(t target) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.inFlight[t]--; h.inFlight[t] == 0 {
		delete(h.inFlight, t)
	}
}

// doubt records that t may have changed, to an unknown version.
func (h *history) doubt(t target) {
	h.change(t, func(r *record) { r.doubted = h.now })
}

// confirm records the answer to a write, before which the known revisions existed.
func (h *history) confirm(t target, answer client.Object, began tick, known []revision, mayCreate bool) {
	got := revisionOf(answer)
	h.change(t, func(r *record) {
		r.confirmed, r.at = max(r.confirmed, began), time.Now()
		if mayCreate && !slices.ContainsFunc(known, func(k revision) bool { return k.uid == got.uid }) {
			r.created = r.at
		}
		overlapped := r.version != "" && r.revision != got && !slices.Contains(known, r.revision)
		switch {
		case overlapped && version.Older(got.version, r.version):
			return
		case overlapped && !version.Older(r.version, got.version):
			r.doubted = h.now // versions that are not numbers do not say which write came last
		}
		for _, k := range known {
			if k.uid == got.uid && version.Older(got.version, k.version) && !version.Older(k.version, r.undone) {
				r.undone = k.version
			}
		}
		r.revision, r.level = got, levelOf(answer)
	})
}

func (h *history) change(t target, change func(*record)) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.now++
	r, _ := h.records.Get(t.id())
	change(&r)
	h.records.Put(t.id(), r, recordSize)
}

// shows reports whether t at a version is known to include every write so far.
func (h *history) shows(t target, read string) bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	own, _ := h.records.Get(t.id())
	inNamespace := target{GroupKind: t.GroupKind, ObjectKey: client.ObjectKey{Namespace: t.Namespace}, collection: true}
	everywhere := target{GroupKind: t.GroupKind, collection: true}
	for _, t := range []target{t, inNamespace, everywhere} {
		if r, _ := h.records.Get(t.id()); h.inFlight[t] > 0 || r.doubted > own.confirmed {
			return false
		}
	}
	return own.version == "" || read == own.version || version.Older(own.version, read) && !version.AtLeast(own.undone, read)
}
