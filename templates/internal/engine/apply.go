//go:build go1.24

package engine

import (
	"context"
	"fmt"
	"reflect"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/statuskit/statuskit/templates/internal/version"
)

// Apply stores the owned parts of obj's status.
func (w *Writer[T, S]) Apply(ctx context.Context, c Client[T], obj *T) error {
	meta := w.kind.Meta(obj)
	n, from := w.notes.find(obj, meta)
	past := w.history.get(meta.UID)

	exact := !n.unverified && (from == fromNote && n.objectVersion == meta.ResourceVersion || from == fromRead && n.version == meta.ResourceVersion)
	if from == fromNowhere || !exact && !n.begun() || from == fromRead && (exact || meta.Generation < n.specGeneration) {
		n.specGeneration = meta.Generation
	}
	doubt := !exact || n.maybeUndone || past.version != "" && !version.AtLeast(n.version, past.version) ||
		past.unanswered != nil && !version.Older(past.unanswered.lock, n.version)

	if !doubt && past.unanswered == nil && n.specGeneration == meta.Generation {
		w.derive(obj)
		if reflect.DeepEqual(&n.status, w.kind.Status(obj)) {
			n.expire()
			w.report(ctx, Event[T]{Object: obj, Outcome: Skipped})
			return nil
		}
	}

	a := &application[T, S]{Writer: w, client: c, obj: obj, meta: meta, past: past, note: n, from: from, exact: exact, checked: exact}
	outcome, err := a.run(ctx, doubt)
	if err != nil {
		err = fmt.Errorf("writing the status of %s %s: %w", w.kind.GVK.Kind, objectName(meta), err)
	}
	w.report(ctx, Event[T]{Object: obj, Outcome: outcome, Err: err, Transitions: a.toReport})
	return err
}

// An application is one call of Apply that may have something to write.
type application[T, S any] struct {
	*Writer[T, S]
	client Client[T]
	obj    *T
	meta   *metav1.ObjectMeta
	past   record

	note    note[S]
	from    origin
	exact   bool // obj's status started out as the note's
	checked bool // the owned parts of seen are those that the caller worked from

	want     object                      // obj's status
	seen     object                      // the note's status
	locked   snapshot[S]                 // the version to write over
	stored   object                      // its status
	managers []metav1.ManagedFieldsEntry // and who set it, as far as is known
	fresh    bool                        // it was read from the server

	tactics
	clockReading time.Time
	toReport     []Transition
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

	for {
		p, err := a.plan()
		if err != nil {
			return Refused, err
		}
		if p == nil {
			a.adopt()
			return Skipped, nil
		}
		switch later := a.laterGeneration(); {
		case !a.fresh && (later > 0 || a.meta.UID == "" || a.locked.version == ""):
			// Deletion comes ahead of a conflict. And an object with no UID or
			// version was built by hand or by a fake client, so no lock guards it.
			err = a.refresh(ctx)
		case later > 0:
			err = a.outdated("a status for generation %d has been stored, and this one is for generation %d", later, a.note.specGeneration)
		default:
			if err = a.write(ctx, p); err == nil {
				return Written, nil
			}
			err = a.afterFailure(ctx, p, err)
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
	if a.from != fromNowhere {
		if a.seen, err = a.kind.encode(&a.note.status); err != nil {
			return err
		}
		a.locked, a.stored = a.note.snapshot, a.seen
	}
	if a.managers = ofStatus(a.meta.ManagedFields); a.managers == nil || a.locked.version != a.meta.ResourceVersion {
		a.managers = nil
		decode(a.past.managers, &a.managers)
	}
	a.patchOnly = a.past.patchOnly || a.appliedOthersFields()
	//statusgen:if Keys Condition
	if err := a.kind.Schema.validate(a.kind.Root, a.owned.mine(a.wanted(a.stored)), a.stored); err != nil {
		return err
	}
	if a.exact {
		return a.checkUnowned(a.seen)
	}
	return nil
}

// adopt puts the locked status into obj, and makes it the start of the next Apply.
func (a *application[T, S]) adopt() {
	*a.kind.Status(a.obj) = a.kind.clone(&a.locked.status)
	a.note = note[S]{snapshot: a.locked, specGeneration: a.note.specGeneration}
	a.notes.put(a.obj, a.meta, a.note)
}

// time is one reading of the clock for the whole Apply.
func (a *application[T, S]) time() time.Time {
	if a.clockReading.IsZero() {
		a.clockReading = a.now()
	}
	return a.clockReading
}

func objectName(meta *metav1.ObjectMeta) string {
	if meta.Namespace == "" {
		return meta.Name
	}
	return meta.Namespace + "/" + meta.Name
}
