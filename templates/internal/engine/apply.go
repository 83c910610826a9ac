//go:build go1.24

package engine

import (
	"context"
	"fmt"
	"reflect"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// maxTries is how often one Apply may lose the race with other writers.
const maxTries = 5

// Apply stores the owned parts of obj's status.
func (w *Writer[T, S]) Apply(ctx context.Context, c Client[T], obj *T) error {
	meta := w.kind.Meta(obj)
	n, noted := w.notes.get(obj)
	past := w.history.get(meta.UID)

	noted = noted && n.uid == meta.UID
	// A read or a write through the same pointer has put a status into obj that the note does not show.
	trusted := noted && !n.unverified && n.objectVersion == meta.ResourceVersion
	if !noted || !trusted && !n.begun {
		n.generation = meta.Generation
	}
	doubt := !trusted || older(n.version, past.version) || past.unanswered != nil && !older(past.unanswered.lock, n.version)

	if !doubt && past.unanswered == nil && n.generation == meta.Generation {
		w.derive(obj)
		if reflect.DeepEqual(&n.status, w.kind.Status(obj)) {
			w.report(ctx, Event[T]{Object: obj, Outcome: Skipped})
			return nil
		}
	}

	a := &application[T, S]{Writer: w, client: c, obj: obj, meta: meta, note: n, noted: noted, trusted: trusted, past: past}
	outcome, err := a.run(ctx, doubt)
	if err != nil {
		err = fmt.Errorf("writing the status of %s %s: %w", w.kind.GVK.Kind, objectName(meta), err)
	}
	w.report(ctx, Event[T]{Object: obj, Outcome: outcome, Err: err, Transitions: a.transitions})
	return err
}

// An application is one call of Apply that may have something to write.
type application[T, S any] struct {
	*Writer[T, S]
	client Client[T]
	obj    *T
	meta   *metav1.ObjectMeta
	past   record[S]

	note    note[S]
	noted   bool // there is a note
	trusted bool // and obj's status started out as the note's

	want        object      // obj's status
	seen        object      // the status that the caller worked from
	locked      snapshot[S] // the version to write over
	stored      object      // its status
	fresh       bool        // it was read from the server
	transitions []Transition
}

func (a *application[T, S]) run(ctx context.Context, readFirst bool) (Outcome, error) {
	if err := a.start(); err != nil {
		return Refused, err
	}
	if readFirst {
		if err := a.refresh(ctx); err != nil {
			return outcomeOf(err), err
		}
	}
	a.settleUnanswered()

	for tries := 0; ; {
		p, err := a.plan(a.stored, a.want, a.note.generation)
		if err != nil {
			return Refused, err
		}
		if p == nil {
			a.adopt(a.locked)
			return Skipped, nil
		}
		outdated := a.note.generation < a.history.get(a.meta.UID).generation
		switch {
		case !a.fresh && (outdated || a.meta.UID == "" || a.locked.version == ""):
			// Deletion comes ahead of a conflict. And an object with no UID or
			// version was built by hand or by a fake client, so no lock guards it.
			err = a.refresh(ctx)
		case outdated:
			err = a.conflict("this writer has stored a status for a generation after %d", a.note.generation)
		default:
			if tries++; tries > 1 {
				a.report(ctx, Event[T]{Object: a.obj, Outcome: Retried})
			}
			if err = a.write(ctx, p); err == nil {
				return Written, nil
			}
			err = a.afterFailure(ctx, p, err, tries)
		}
		if err != nil {
			return outcomeOf(err), err
		}
	}
}

func (a *application[T, S]) start() (err error) {
	if a.manager == "" || len(a.manager) > 128 {
		return fmt.Errorf("the field manager %q must be 1 to 128 bytes long", a.manager)
	}
	if a.want, err = a.kind.encode(a.kind.Status(a.obj)); err != nil {
		return err
	}
	a.seen = a.want // with no note, a stale copy passes only if it has nothing new
	if a.noted {
		if a.seen, err = a.kind.encode(&a.note.status); err != nil {
			return err
		}
		a.locked, a.stored = a.note.snapshot, a.seen
	}
	mine, _ := a.owned.split(a.kind.Schema.withDefaults(a.kind.Root, a.want, a.stored))
	if err := a.kind.Schema.validate(a.kind.Root, mine, a.stored); err != nil {
		return err
	}
	if a.trusted {
		return a.checkUnowned(a.seen)
	}
	return nil
}

// adopt puts a stored status into obj, and makes it the start of the next Apply.
func (a *application[T, S]) adopt(stored snapshot[S]) {
	*a.kind.Status(a.obj) = a.kind.clone(&stored.status)
	a.notes.swap(a.obj, note[S]{snapshot: stored, uid: a.meta.UID, generation: a.note.generation, objectVersion: a.meta.ResourceVersion})
}

func objectName(meta *metav1.ObjectMeta) string {
	if meta.Namespace == "" {
		return meta.Name
	}
	return meta.Namespace + "/" + meta.Name
}
