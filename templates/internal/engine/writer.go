//go:build go1.24

// Package engine writes the status of Kubernetes objects for the generated
// packages next to it.
//
// Every write is locked on a resourceVersion whose status the writer knows, so
// it knows exactly what the write replaces. Begin notes that version and status
// (notes.go), catching up with the writer's own last write (history.go). Apply
// (apply.go) works out the next status (plan.go) and sends it (body.go). If the
// lock fails it reads the object (requests.go), and tries again provided that the
// owned parts are still as the caller saw them (checks.go).
package engine

import (
	"context"
	"reflect"
	"time"
)

// Writer writes the status, of type S, of objects of type T.
type Writer[T, S any] struct {
	settings[T]
	kind    *Kind[T, S]
	manager string
	notes   notes[T, S]
	history history[S]
}

type settings[T any] struct {
	owned ownership
	clock func() time.Time
	hooks []func(context.Context, Event[T])
}

// Option configures a Writer.
type Option[T any] func(*settings[T])

// Owns limits a Writer to parts of the status.
func Owns[T any](parts ...Part[T]) Option[T] {
	return func(s *settings[T]) {
		s.owned.partial = true
		for _, part := range parts {
			s.owned.selectors = append(s.owned.selectors, part.selectors...)
		}
	}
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
	w := &Writer[T, S]{kind: kind, manager: manager}
	for _, opt := range opts {
		opt(&w.settings)
	}
	w.owned.includeTimes(kind.Schema[kind.Root.Struct])
	return w
}

// Begin catches obj up with the writer's last write and notes its status.
func (w *Writer[T, S]) Begin(obj *T) {
	meta, status := w.kind.Meta(obj), w.kind.Status(obj)
	n := note[S]{uid: meta.UID, generation: meta.Generation, begun: true}

	past := w.history.get(meta.UID)
	caughtUp := older(meta.ResourceVersion, past.version)
	if caughtUp {
		n.snapshot = past.snapshot
		*status = w.kind.clone(&past.status)
		if !older(meta.ResourceVersion, past.aloneSince) {
			// An Update keeps the server's managedFields if it sends none.
			meta.ResourceVersion, meta.ManagedFields = past.version, nil
		}
	} else {
		n.snapshot = w.kind.snapshot(obj)
	}
	n.objectVersion = meta.ResourceVersion

	previous, again := w.notes.swap(obj, n)
	if again && !caughtUp && previous.objectVersion == n.objectVersion && !reflect.DeepEqual(&previous.status, status) {
		// A second Begin with no read before it: obj holds unsaved changes.
		n.unverified = true
		w.notes.swap(obj, n)
	}
}

func (w *Writer[T, S]) now() time.Time {
	if w.clock != nil {
		return w.clock()
	}
	return time.Now()
}
