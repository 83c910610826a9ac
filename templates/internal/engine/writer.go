//go:build go1.24

// Package engine writes the status of Kubernetes objects for the generated
// packages next to it.
//
// Begin notes the status that the caller starts from (notes.go), catching up with
// the writer's own last write (history.go). Apply (apply.go) works out the next
// status (plan.go) and sends it (requests.go) under a lock, so that it knows what
// the write replaces. The lock is the resourceVersion of a server-side apply
// (body.go), or, where others keep moving that, tests of the owned parts in a
// JSON patch (patch.go). If the lock fails, Apply reads the object and tries
// again, provided that the owned parts are still as the caller saw them (checks.go).
package engine

import (
	"context"
	"reflect"
	"strings"
	"sync/atomic"
	"time"

	"github.com/statuskit/statuskit/templates/internal/version"
)

// Writer writes the status, of type S, of objects of type T.
type Writer[T, S any] struct {
	settings[T]
	kind    *Kind[T, S]
	manager string
	notes   notes[T, S]
	history *history
}

type settings[T any] struct {
	owned            ownership
	manualGeneration bool
	clock            func() time.Time
	hooks            []func(context.Context, Event[T])
}

// Option configures a Writer.
type Option[T any] func(*settings[T])

// Owns limits a Writer to parts of the status.
func Owns[T any](parts ...Part[T]) Option[T] {
	return func(s *settings[T]) {
		s.owned.listed = true
		for _, part := range parts {
			s.owned.included = append(s.owned.included, part.selectors...)
		}
	}
}

// OwnsAllExcept takes parts away from what a Writer owns.
func OwnsAllExcept[T any](parts ...Part[T]) Option[T] {
	return func(s *settings[T]) {
		for _, part := range parts {
			s.owned.excluded = append(s.owned.excluded, part.selectors...)
		}
	}
}

// WithManualObservedGeneration leaves status.observedGeneration to the caller.
func WithManualObservedGeneration[T any]() Option[T] {
	return func(s *settings[T]) { s.manualGeneration = true }
}

// WithClock makes now the source of every transition time.
func WithClock[T any](now func() time.Time) Option[T] {
	return func(s *settings[T]) { s.clock = now }
}

// WithHook adds a function that is told what each Apply does.
func WithHook[T any](hook func(context.Context, Event[T])) Option[T] {
	return func(s *settings[T]) { s.hooks = append(s.hooks, hook) }
}

// NewWriter returns a Writer that writes as the given field manager.
func NewWriter[T, S any](kind *Kind[T, S], manager string, opts ...Option[T]) *Writer[T, S] {
	w := &Writer[T, S]{kind: kind, manager: manager, history: newHistory()}
	for _, opt := range opts {
		opt(&w.settings)
	}
	//statusgen:if Since
	w.owned.pairTimes(kind.Schema[kind.Root.Struct])
	//statusgen:if Conditions
	w.owned.inputs = kind.Conditions.inputs(&w.owned)
	return w
}

// maxLag is how long a cache may stay behind a write before the Writer asks
// whether the write is still there. A restore of etcd looks just like lag.
const maxLag = 10 * time.Second

// Begin catches obj up with the writer's last write and notes its status.
func (w *Writer[T, S]) Begin(obj *T) {
	meta, status := w.kind.Meta(obj), w.kind.Status(obj)
	previous, from := w.notes.find(obj, meta)
	past := w.history.get(meta.UID)
	n := note[S]{specGeneration: meta.Generation, applied: new(atomic.Bool)}

	if past.supersedes(meta.ResourceVersion) && decode(past.status, &n.status) {
		n.revision = past.revision
		n.maybeUndone = w.now().Sub(past.confirmed) > maxLag || from != fromNote && version.Older(meta.ResourceVersion, past.newestRead)
		*status = w.kind.clone(&n.status)
		if version.AtLeast(meta.ResourceVersion, past.aloneSince) || w.kind.digest(obj) == past.digest {
			// An Update keeps the server's managedFields if it sends none.
			meta.ResourceVersion, meta.ManagedFields = past.version, nil
		}
		w.notes.put(obj, meta, n)
		return
	}

	n.version, n.generation, n.status = strings.Clone(meta.ResourceVersion), meta.Generation, w.kind.clone(status)
	switch {
	case n.version == past.version:
		n.digest = past.digest
	case past.contention > 0:
		n.digest = w.kind.digest(obj)
	}
	if from != fromNote && past.version != "" && !version.AtLeast(past.newestRead, n.version) {
		w.history.edit(meta.UID, func(r *record) { r.newestRead = n.version })
	}
	if from != fromNowhere && previous.objectVersion == n.version && !reflect.DeepEqual(&previous.status, status) {
		// A second Begin, perhaps with no read before it: obj may hold unsaved changes.
		n.snapshot, n.unverified = previous.snapshot, true
	}
	w.notes.put(obj, meta, n)
}

func (w *Writer[T, S]) now() time.Time {
	if w.clock != nil {
		return w.clock()
	}
	return time.Now()
}
