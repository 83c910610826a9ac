//go:build go1.24

package engine

import (
	"bytes"
	"context"
	"fmt"

	"github.com/statuskit/statuskit/templates/internal/version"
)

// This file decides whether what the caller worked out may still be stored.

// checkUnowned fails if the caller's status differs from base in a part that is not the writer's.
func (a *application[T, S]) checkUnowned(base object) error {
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
	_, after := a.owned.split(a.wanted(base))
	if part := a.kind.Schema.difference(a.kind.Root, before, after); part != "" {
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
	if err := a.lockOn(live); err != nil {
		return err
	}
	a.fresh = true
	a.patchOnly = a.patchOnly || a.appliedOthersFields()
	a.history.edit(a.meta.UID, a.remember)
	a.settleUnanswered()

	if !a.checked {
		return a.reconsider()
	}
	return a.checkOutdated()
}

// checkOutdated fails if the owned parts have changed since the caller saw them.
func (a *application[T, S]) checkOutdated() error {
	switch {
	case a.hasWrittenSince(a.note.version):
		return a.outdated("this writer has stored a newer status since this copy was read")
	case a.note.unanswered != nil && a.ownedPartsAre(a.note.unanswered):
		a.seen = a.stored // the caller's own last write did arrive
	case !a.ownedPartsAre(a.seen):
		return a.outdated("the status has changed since this copy was read")
	}
	return nil
}

// reconsider is checkOutdated for an object that has no note, or has been filled
// since: its status started out as that of its resourceVersion, which is not on record.
func (a *application[T, S]) reconsider() error {
	current := a.locked.version == a.meta.ResourceVersion
	// The caller may have copied in nothing but the version.
	relabelled := a.from == fromNote && a.note.begun() && !a.note.unverified

	switch {
	case current && !relabelled:
	case a.from == fromNowhere || a.from == fromRead && !version.AtLeast(a.meta.ResourceVersion, a.note.version):
		if !a.ownedPartsAre(a.want) {
			return a.outdated("this copy is out of date, and Begin was not called after it was read")
		}
	case a.hasWrittenSince(a.note.version) && a.hasWrittenSince(a.meta.ResourceVersion):
		return a.outdated("this writer has stored a newer status since this copy was read")
	case !a.ownedPartsAre(a.seen) && !a.hasSeenTheChanges():
		return a.outdated("this copy is out of date, and may lack a change made since Begin; call Begin after each read or write into it")
	}

	if err := a.checkUnowned(a.stored); err != nil && (a.from == fromNowhere || a.checkUnowned(a.seen) != nil) {
		if current {
			return err
		}
		return a.outdated("this copy is out of date, and Begin was not called after it was read")
	}
	a.checked, a.exact, a.seen = true, current, a.stored
	a.note = note[S]{snapshot: a.locked, specGeneration: a.note.specGeneration}
	return nil
}

// hasSeenTheChanges reports whether the changes to the owned parts since the note
// came into obj with its resourceVersion, as those of the caller's own patch do. Equal
// values alone may be chance, so the writes since must also look like edits of the rest.
func (a *application[T, S]) hasSeenTheChanges() bool {
	return a.kind.Schema.accountsFor(a.kind.Root, a.owned.mine(a.want), a.owned.mine(a.seen), a.owned.mine(a.stored)) &&
		a.kind.digest(a.obj) != a.locked.digest && bytes.Equal(marshal(ofStatus(a.meta.ManagedFields)), marshal(a.managers))
}

// outdated returns a conflict. The caller may answer it by reading into obj and
// trying again, and that loop must end.
func (a *application[T, S]) outdated(format string, args ...any) error {
	a.note.expire()
	return a.conflict(format, args...)
}

func (a *application[T, S]) hasWrittenSince(v string) bool {
	return version.Older(v, a.history.get(a.meta.UID).written)
}

func (a *application[T, S]) ownedPartsAre(status object) bool {
	return a.kind.Schema.equal(a.kind.Root, a.owned.mine(a.stored), a.owned.mine(status))
}

// laterGeneration returns a generation after the caller's that the owned parts
// have been stored for, by this Writer or by another replica's, or else 0.
func (a *application[T, S]) laterGeneration() (later int64) {
	if written := a.history.get(a.meta.UID).writtenFor; written > a.note.specGeneration {
		return written
	}
	check := func(fields object, callers int64) {
		// One beyond the object's own generation came with a backup of another object.
		if stored, _ := fields["observedGeneration"].(int64); callers < stored && stored <= a.locked.generation {
			later = max(later, stored)
		}
	}
	mine := a.owned.mine(a.stored)
	check(mine, a.note.specGeneration)
	//statusgen:if Condition
	if a.meta.Generation < a.locked.generation {
		a.kind.Schema.walk(a.kind.Root, "status", mine, nil, func(n node) {
			if n.Condition != nil {
				check(n.fields, a.meta.Generation)
			}
		})
	}
	return later
}
