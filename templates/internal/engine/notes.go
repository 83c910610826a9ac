//go:build go1.24

package engine

import (
	"runtime"
	"sync"
	"weak"

	"k8s.io/apimachinery/pkg/types"
)

// A note says what the holder of one pointer has seen.
type note[S any] struct {
	snapshot[S] // what Apply compares with, and locks on

	uid           types.UID
	generation    int64  // of the spec that the caller read
	objectVersion string // the object's own resourceVersion, which may lag behind the snapshot's
	begun         bool   // no Apply has succeeded since Begin
	unverified    bool   // the snapshot may hold changes that were never stored
	unanswered    object // the owned parts of a write from this pointer that got no answer
}

// notes keeps a note for as long as its object is reachable.
type notes[T, S any] struct {
	mu       sync.Mutex
	byObject map[weak.Pointer[T]]*note[S]
}

func (ns *notes[T, S]) get(obj *T) (note[S], bool) {
	key := weak.Make(obj)
	ns.mu.Lock()
	defer ns.mu.Unlock()
	if n := ns.byObject[key]; n != nil {
		return *n, true
	}
	return note[S]{}, false
}

// swap stores the note for obj and returns the one that it replaces, if any.
func (ns *notes[T, S]) swap(obj *T, n note[S]) (note[S], bool) {
	key := weak.Make(obj)
	ns.mu.Lock()
	defer ns.mu.Unlock()
	if slot := ns.byObject[key]; slot != nil {
		previous := *slot
		*slot = n
		return previous, true
	}
	if ns.byObject == nil {
		ns.byObject = map[weak.Pointer[T]]*note[S]{}
	}
	slot := new(note[S])
	*slot = n
	ns.byObject[key] = slot
	runtime.AddCleanup(obj, ns.forget, key)
	return note[S]{}, false
}

func (ns *notes[T, S]) forget(key weak.Pointer[T]) {
	ns.mu.Lock()
	defer ns.mu.Unlock()
	delete(ns.byObject, key)
	if len(ns.byObject) == 0 {
		ns.byObject = nil // a map never shrinks
	}
}
