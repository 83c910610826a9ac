//go:build go1.24

package engine

import (
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"unsafe"
	"weak"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
)

// A note says which stored status the status of an object in memory started out as.
type note[S any] struct {
	snapshot[S] // what Apply compares with, and locks on

	uid            types.UID
	specGeneration int64        // of the spec that the caller read
	objectVersion  string       // the object's own resourceVersion, which may lag behind the snapshot's
	applied        *atomic.Bool // an Apply has come to a result since Begin; nil if the note is not from Begin
	unverified     bool         // the object may have started out as some other status
	maybeUndone    bool         // a restore of etcd may have taken the snapshot away
	unanswered     object       // the owned parts of a write from this object that got no answer
}

func (n *note[S]) begun() bool { return n.applied != nil && !n.applied.Load() }

// expire ends the pass that Begin started, so that a read into the object starts another.
func (n *note[S]) expire() {
	if n.applied != nil {
		n.applied.Store(true)
	}
}

// An origin says how an object has come by its note.
type origin int

const (
	fromNowhere origin = iota // it has none
	fromNote                  // it is the object that was noted, or a copy of it
	fromRead                  // it was noted, and a read or a response has filled it since
)

// notes keeps each note for as long as its object, or a copy of it, is reachable.
//
// No value in an object shows that it was read again, as a cache may return the
// same version. So the object gets its UID in a string of its own, and the address
// of that string's bytes is the mark: a copy shares it, and a read replaces it.
type notes[T, S any] struct {
	byMark   weakMap[byte, *note[S]]
	byObject weakMap[T, *note[S]]
}

func (ns *notes[T, S]) find(obj *T, meta *metav1.ObjectMeta) (note[S], origin) {
	if n := ns.byMark.get(unsafe.StringData(string(meta.UID))); n != nil {
		return *n, fromNote
	}
	switch n := ns.byObject.get(obj); {
	case n == nil || n.uid != meta.UID:
		return note[S]{}, fromNowhere
	case meta.UID == "" && n.objectVersion == meta.ResourceVersion: // a fake client's, which takes no mark
		return *n, fromNote
	default:
		return *n, fromRead
	}
}

func (ns *notes[T, S]) put(obj *T, meta *metav1.ObjectMeta, n note[S]) {
	n.uid, n.objectVersion = unmarked(meta.UID), meta.ResourceVersion
	ns.byObject.put(obj, &n)
	if meta.UID != "" {
		var mark strings.Builder
		mark.Grow(max(len(meta.UID), 16)) // anything smaller is freed only with its neighbours
		mark.WriteString(string(meta.UID))
		meta.UID = types.UID(mark.String())
		ns.byMark.put(unsafe.StringData(mark.String()), &n)
	}
}

// unmarked returns a UID that keeps no note alive.
func unmarked(uid types.UID) types.UID { return types.UID(strings.Clone(string(uid))) }

// A weakMap holds a value for as long as its key is reachable.
type weakMap[K, V any] struct {
	mu      sync.Mutex
	entries map[uintptr]weakEntry[K, V] // by address, as not every pointer can be made weak
}

type weakEntry[K, V any] struct {
	key   weak.Pointer[K] // tells the key from a later one at its address
	value V
}

func (m *weakMap[K, V]) get(key *K) (value V) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if entry := m.entries[uintptr(unsafe.Pointer(key))]; entry.key.Value() == key {
		return entry.value
	}
	return value
}

func (m *weakMap[K, V]) put(key *K, value V) {
	address, entry := uintptr(unsafe.Pointer(key)), weakEntry[K, V]{weak.Make(key), value}
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.entries[address].key != entry.key {
		runtime.AddCleanup(key, m.forget, address)
	}
	if m.entries == nil {
		m.entries = map[uintptr]weakEntry[K, V]{}
	}
	m.entries[address] = entry
}

func (m *weakMap[K, V]) forget(address uintptr) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.entries[address].key.Value() == nil {
		delete(m.entries, address)
	}
	if len(m.entries) == 0 {
		m.entries = nil // a map never shrinks
	}
}
