//go:build go1.24

package engine

import (
	"context"
	"fmt"
)

// This file decides whether what the caller worked out may still be stored.

// checkUnowned fails if the caller's status differs from base in a part that is not the writer's.
func (a *application[T, S]) checkUnowned(base object) error {
	schema, root := a.kind.Schema, a.kind.Root
	if a.want != nil && base == nil {
		// Allocating a pointer status brings the zero values of all its fields.
		var status S
		err := convert(object{}, &status)
		if err == nil {
			base, err = a.kind.encode(&status)
		}
		if err != nil {
			return err
		}
	}
	_, before := a.owned.split(base)
	_, after := a.owned.split(schema.withDefaults(root, a.want, base))
	if part := schema.difference(root, before, after); part != "" {
		return refusal{fmt.Errorf("%s was changed, which the writer %q does not own", part, a.manager)}
	}
	return nil
}

// refresh locks on the object's present version, unless the caller's work is outdated by it.
func (a *application[T, S]) refresh(ctx context.Context) error {
	a.past = a.history.get(a.meta.UID)
	live, err := a.read(ctx)
	if err != nil {
		return err
	}
	a.locked, a.fresh = a.kind.snapshot(live), true
	if a.stored, err = a.kind.encode(&a.locked.status); err != nil {
		return err
	}
	if older(a.locked.version, a.past.version) {
		a.history.reset(a.meta.UID) // the cluster was restored from a backup
	}
	a.history.saw(a.meta.UID, a.locked)
	a.settleUnanswered()

	if !a.trusted {
		return a.reconsider()
	}
	return a.checkOutdated()
}

// checkOutdated fails if the owned parts have changed since the caller saw them.
func (a *application[T, S]) checkOutdated() error {
	switch {
	case a.noted && older(a.note.version, a.history.get(a.meta.UID).written):
		return a.conflict("this writer has stored a newer status since this copy was read")
	case a.note.unanswered != nil && a.ownedPartsAre(a.note.unanswered):
		a.seen = a.stored // the caller's own last write did arrive
	case !a.ownedPartsAre(a.seen):
		return a.conflict("the status has changed since this copy was read")
	}
	return nil
}

// reconsider is checkOutdated for an object that has no note, or has got another
// resourceVersion since. If that is the present one, the caller has most likely
// seen the present status.
func (a *application[T, S]) reconsider() error {
	current := a.locked.version == a.meta.ResourceVersion
	if !current || a.noted && a.note.begun && !a.note.unverified {
		if err := a.checkOutdated(); err != nil {
			if a.noted && current {
				// The caller may have copied in only the version. But a loop that reads into obj must end.
				a.note.begun = false
				a.notes.swap(a.obj, a.note)
			}
			return err
		}
	}
	if err := a.checkUnowned(a.stored); err != nil && (!a.noted || a.checkUnowned(a.seen) != nil) {
		if current {
			return err
		}
		return a.conflict("the object has changed since this copy was read, and Begin was not called on it")
	}
	if current {
		a.noted, a.trusted, a.seen = true, true, a.stored
		a.note = note[S]{snapshot: a.locked, uid: a.meta.UID, generation: a.note.generation, objectVersion: a.locked.version}
	}
	return nil
}

func (a *application[T, S]) ownedPartsAre(status object) bool {
	stored, _ := a.owned.split(a.stored)
	other, _ := a.owned.split(status)
	return a.kind.Schema.equal(a.kind.Root, stored, other)
}

// settleUnanswered learns the fate of an earlier write from a status that was stored after it.
func (a *application[T, S]) settleUnanswered() {
	write := a.past.unanswered
	if write == nil {
		return
	}
	a.history.saw(a.meta.UID, a.locked)
	if a.history.settle(a.meta.UID, write) && a.locked.version != write.lock {
		a.transitions = append(a.transitions, a.kind.Schema.borneOut(a.kind.Root, write.transitions, a.stored)...)
	}
}
