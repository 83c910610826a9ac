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
// No value in an object shows that it was read again, as a cache may return the same
// version. So the object gets its resourceVersion and its UID in strings of their own.
// A copy shares their bytes, and a read replaces both.
type notes[T, S any] struct {
	byVersion weakMap[byte, *note[S]] // by the bytes of the resourceVersion
	byObject  weakMap[T, *note[S]]
}

func (ns *notes[T, S]) find(obj *T, meta *metav1.ObjectMeta) (note[S], origin) {
	if n := ns.byVersion.get(unsafe.StringData(meta.ResourceVersion)); n != nil && sameBytes(n.uid, meta.UID) {
		return *n, fromNote
	}
	n := ns.byObject.get(obj)
	switch {
	case n == nil || n.uid != meta.UID:
		return note[S]{}, fromNowhere
	case sameBytes(n.uid, meta.UID) && (meta.UID != "" || meta.ResourceVersion == ""): // a fake client leaves them empty
		return *n, fromNote
	}
	read := *n
	read.unanswered = nil // what that write held is no longer in obj
	return read, fromRead
}

func (ns *notes[T, S]) put(obj *T, meta *metav1.ObjectMeta, n note[S]) {
	meta.UID = types.UID(strings.Clone(string(meta.UID)))
	// A note that shared the bytes of a key would keep that key's note alive.
	n.uid, n.objectVersion = meta.UID, strings.Clone(meta.ResourceVersion)
	ns.byObject.put(obj, &n)
	if meta.ResourceVersion != "" {
		var version strings.Builder
		version.Grow(max(len(meta.ResourceVersion), 16)) // anything smaller is freed only with its neighbours
		version.WriteString(meta.ResourceVersion)
		meta.ResourceVersion = version.String()
		ns.byVersion.put(unsafe.StringData(meta.ResourceVersion), &n)
	}
}

func sameBytes(a, b types.UID) bool {
	return a == b && (a == "" || unsafe.StringData(string(a)) == unsafe.StringData(string(b)))
}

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
