//go:build go1.24

package engine

import (
	"context"
	"reflect"
	"slices"

	"github.com/statuskit/statuskit/templates/internal/version"
)

// This file takes in what the server answers, or fails to.

// lockOn makes an answer the version to write over.
func (a *application[T, S]) lockOn(answer *T) (err error) {
	a.locked, a.managers = a.kind.snapshot(answer), ofStatus(a.kind.Meta(answer).ManagedFields)
	a.stored, err = a.kind.encode(&a.locked.status)
	return err
}

// remember puts the locked version on record.
func (a *application[T, S]) remember(r *record) {
	if version.Older(a.locked.version, a.past.version) || a.locked.generation < a.past.writtenFor {
		// Only a restore of etcd takes an object back from what the request started with.
		*r = record{unanswered: r.unanswered, contention: r.contention}
	}
	var managers []byte
	if r.contention > 0 {
		managers = marshal(a.managers)
	}
	r.saw(a.locked.revision, marshal(&a.locked.status), managers, a.time())
}

// wrote takes in the answer to a write that was stored.
func (a *application[T, S]) wrote(p *plan, answer *T, narrow bool) error {
	before := a.locked
	if err := a.lockOn(answer); err != nil {
		return err
	}
	alone := !narrow || a.locked.digest == before.digest
	_, theirsBefore := a.owned.split(p.stored)
	mine, theirs := a.owned.split(a.stored)
	raced := a.lostRaces > 0 || !alone || !a.kind.Schema.equal(a.kind.Root, theirsBefore, theirs)

	a.history.renew(a.meta.UID, func(r *record) {
		switch {
		case !narrow: // there was no race, or the narrow lock is of no use on this object
			r.contention = 0
		case raced:
			r.contention = min(r.contention+2, maxContention)
		default:
			r.contention = max(r.contention-1, 0)
		}
		aloneSince := before.version
		if r.version == before.version {
			aloneSince = r.aloneSince
		}
		a.remember(r)
		if r.version == a.locked.version && !narrow {
			r.aloneSince = aloneSince
		}
		if !version.Older(a.locked.version, r.written) {
			r.written = a.locked.version
		}
		r.writtenFor, r.patchOnly = max(r.writtenFor, a.note.specGeneration), a.patchOnly
	})
	// After a restore of etcd, Begin may have given obj a version that is no more.
	undone := version.Older(before.version, a.note.version) && a.meta.ResourceVersion == a.note.version && a.note.digest == before.digest
	if alone && (a.meta.ResourceVersion == before.version || undone) { // so obj's spec and metadata are those of the new version too
		a.meta.ResourceVersion = a.locked.version
		if a.meta.ManagedFields != nil {
			a.meta.ManagedFields = a.kind.Meta(answer).ManagedFields
		}
	}
	a.adopt()
	a.seen = mine
	//statusgen:if Condition
	a.toReport = append(a.toReport, a.kind.Schema.transitions(a.kind.Root, a.owned.mine(p.stored), mine)...)
	return nil
}

// looksLikeDryRun reports whether an answer shows a status that was not stored.
// A server stores none under the old version, but client-go's fakes do.
func (a *application[T, S]) looksLikeDryRun(ctx context.Context, answer *T) bool {
	status, meta := a.kind.Status(answer), a.kind.Meta(answer)
	if fake := meta.CreationTimestamp.IsZero() || meta.ResourceVersion == ""; fake || meta.ResourceVersion != a.locked.version || reflect.DeepEqual(status, &a.locked.status) {
		return false
	}
	live, err := a.read(ctx)
	return err != nil || !reflect.DeepEqual(status, a.kind.Status(live))
}

// rehearsed shows the caller the owned parts that a dry run would have stored.
// The Writer learns nothing from it.
func (a *application[T, S]) rehearsed(answer *T) error {
	result, err := a.kind.encode(a.kind.Status(answer))
	if err != nil || a.kind.Meta(answer).ResourceVersion == "" { // a fake client does not answer
		return err
	}
	var status S
	if err = convert(a.owned.join(a.kind.Schema[a.kind.Root.Struct], a.want, a.owned.mine(result)), &status); err == nil {
		*a.kind.Status(a.obj) = status
	}
	return err
}

// mayHaveWritten records a write that failed, as it may have been stored all the same.
// Even a failed lock may be its own doing: client-go resends after some server errors.
func (a *application[T, S]) mayHaveWritten(p *plan, lock string, answered bool) {
	a.history.renew(a.meta.UID, func(r *record) {
		if other := r.unanswered; other != nil && lock != "" && !version.Older(other.lock, lock) { // another goroutine's
			lock = other.lock
		}
		r.unanswered = &unanswered{lock}
		if !answered {
			r.writtenFor = max(r.writtenFor, a.note.specGeneration)
			//statusgen:if Condition
			r.pending = slices.Concat(r.pending, a.kind.Schema.transitions(a.kind.Root, a.owned.mine(p.stored), p.mine))
		}
	})
	if !answered {
		a.note.unanswered = p.mine
		if a.exact {
			a.notes.put(a.obj, a.meta, a.note)
		}
	}
}

// settleUnanswered learns the fate of an earlier write from a status that was stored after it.
func (a *application[T, S]) settleUnanswered() {
	write := a.past.unanswered
	if write == nil {
		return
	}
	a.history.edit(a.meta.UID, func(r *record) {
		if r.unanswered != write {
			return
		}
		if !a.fresh {
			r.saw(a.locked.revision, marshal(&a.locked.status), r.managers, a.time())
		}
		//statusgen:if Condition
		if a.locked.version != write.lock {
			a.toReport = append(a.toReport, a.kind.Schema.borneOut(a.kind.Root, r.pending, a.stored)...)
		}
		r.unanswered, r.pending = nil, nil
	})
}
