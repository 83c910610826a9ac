//go:build go1.24

package children

import (
	"context"
	"errors"
	"maps"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/statuskit/statuskit/templates/internal/applybody"
	"github.com/statuskit/statuskit/templates/internal/hash"
)

// An apply is one call of Apply.
type apply struct {
	call
	fieldManager, recordKey string
	applyOptions
	child     Object
	input     hash.Digest
	desired   *desired  // nil until it is needed
	lastRead  object    // the fields of the latest view
	unclaimed bool      // a patch has made the change, and an apply must follow to own the fields
	deleted   types.UID // of the object that this call has deleted, to create it again
}

// A view is the live child, ready to be compared and written.
type view struct {
	fields object
	root   *place
	wanted object
	last   record // of the last Apply
}

func (a *apply) view() (*view, error) {
	fields, err := encode(a.live)
	if err != nil {
		return nil, err
	}
	a.lastRead = fieldPath("metadata", "managedFields").put(fields, nil)
	return &view{
		fields: a.lastRead,
		root:   &place{shape: a.shape, owners: ownersOf(a.live, a.fieldManager), mark: rootMark},
		wanted: a.desired.over(fields),
		last:   parseRecord(a.live.GetAnnotations()[a.recordKey]),
	}, nil
}

func (v *view) hasOwners() bool { return len(v.root.owners) > 0 }

func (a *apply) run(ctx context.Context) error {
	// Bad input must fail before any request. What has settled was good.
	if a.input = inputDigest(a.target, a.child, a.applyOptions); a.input != a.memo.settled.input {
		if err := a.prepare(); err != nil {
			return err
		}
	}
	return a.retry(ctx, a.attempt)
}

func (a *apply) prepare() (err error) {
	if a.desired == nil {
		a.desired, err = newDesired(a.target, a.child, a.applyOptions)
	}
	return err
}

func (a *apply) attempt(ctx context.Context) error {
	if a.live != nil {
		if err := a.checkOwned(a.adopt); err != nil || a.isSettled() {
			return err
		}
	}
	if err := a.prepare(); err != nil {
		return err
	}
	if a.live == nil {
		return a.create(ctx)
	}
	v, err := a.view()
	if err != nil || !a.unclaimed && a.isAsWanted(v) {
		return err
	}
	err = a.update(ctx, v)
	if immutable := asImmutable(err); immutable != nil && !errors.As(err, new(lostRace)) {
		return a.replace(ctx, v, immutable)
	}
	return err
}

func (a *apply) create(ctx context.Context) error {
	// The server ignores the version if the child is absent. If the cache has
	// missed one, no object is that old, and so it is not taken by accident.
	if err := a.sendApply(ctx, a.desired.fields, object{"resourceVersion": "1"}, true); err != nil {
		return err
	}
	if a.result.Outcome == Deleted {
		a.result.Outcome = Recreated
	} else {
		a.result.Outcome = Created
	}
	_, err := a.settleOnAnswer()
	return err
}

func (a *apply) update(ctx context.Context, v *view) error {
	if !v.hasOwners() && !a.fresh && v.last.layout != a.desired.record().layout {
		return errStale // only managedFields tell what to remove
	}
	dropped := &removal{last: v.last}
	rest := dropped.visit(v.root, a.withRecord(v.wanted), v.fields)
	if !dropped.needsPatch {
		conflicts, err := a.applyOver(ctx, v)
		if err == nil {
			return a.report(v, append(conflicts, dropped.reverted...))
		}
		if len(invalidFields(err)) == 0 || asImmutable(err) != nil {
			return err
		}
		if !v.hasOwners() && !a.fresh {
			return errStale
		}
	}

	// One patch makes the whole change, and so one rollout. The apply after it changes only managedFields.
	evicted, err := a.patchOver(ctx, v, rest, dropped.released)
	if err != nil {
		return err
	}
	if err := a.report(v, append(evicted, dropped.reverted...)); err != nil {
		return err
	}
	a.unclaimed, a.memo.settled = true, settlement{}
	if v, err = a.view(); err != nil {
		return err
	}
	if _, err = a.applyOver(ctx, v); err == nil {
		_, err = a.settleOnAnswer()
	}
	return err
}

// applyOver applies the wanted fields. Without managedFields it first does so
// without force, since the server then says whose edits are in the way.
func (a *apply) applyOver(ctx context.Context, v *view) (conflicts []Revert, err error) {
	lock := object{"resourceVersion": a.live.GetResourceVersion()}
	if uid := a.live.GetUID(); uid != "" {
		lock["uid"] = string(uid) // or a child that has been deleted would be made from these fields
	}
	err = a.sendApply(ctx, v.wanted, lock, v.hasOwners())
	if conflicts = fieldConflicts(err); conflicts == nil {
		return nil, err
	}
	if !a.fresh {
		return nil, errStale
	}
	return conflicts, a.sendApply(ctx, v.wanted, lock, true)
}

func (a *apply) sendApply(ctx context.Context, fields, lock object, force bool) error {
	return a.sendPatch(ctx, types.ApplyPatchType, applybody.Escape(a.body(fields, lock)), &force)
}

func (a *apply) sendPatch(ctx context.Context, kind types.PatchType, body []byte, force *bool) error {
	var answer Object
	err := a.send(func() (err error) {
		answer, err = a.api.patch(ctx, kind, body, metav1.PatchOptions{FieldManager: a.fieldManager, Force: force})
		return err
	})
	if err == nil {
		a.noteAnswer(answer)
	}
	return err
}

func (a *apply) withRecord(fields object) object {
	return fieldPath("metadata", "annotations", a.recordKey).put(fields, a.desired.record().String())
}

// body returns the whole child as JSON, with more in its metadata.
func (a *apply) body(fields, more object) []byte {
	fields = a.withRecord(fields)
	fields["apiVersion"], fields["kind"] = a.gvk.ToAPIVersionAndKind()
	meta := fields["metadata"].(object)
	maps.Copy(meta, more)
	if meta["name"] = a.Name; a.Namespace != "" {
		meta["namespace"] = a.Namespace
	}
	return marshal(fields)
}

// replace deals with the server's refusal to change an immutable field.
func (a *apply) replace(ctx context.Context, v *view, immutable *immutableError) error {
	// If the caller wants what it did before and nobody has touched that, then a
	// webhook changed the field at creation, and would do so again.
	if r := a.desired.record(); r.values != "" && r.values == v.last.values {
		if !v.hasOwners() && !a.fresh {
			return errStale
		}
		if !slices.ContainsFunc(a.compare(v).differences, func(d difference) bool { _, ours := d.at.owners.writer(); return !ours }) {
			a.settle(v)
			return nil
		}
	}
	if !a.recreate {
		return immutable
	}
	if a.live.GetDeletionTimestamp() != nil {
		a.settle(v) // until the finalizers are done
		return nil
	}
	if a.deleted != "" && a.deleted == a.live.GetUID() { // the delete was a dry run
		a.memo = memo{unsure: true}
		return nil
	}
	// The server looks for the name last, so AlreadyExists means that all else is well.
	if err := a.api.dryRunCreate(ctx, a.body(a.desired.fields, nil)); err != nil && !apierrors.IsAlreadyExists(err) {
		return err
	}
	uid := a.live.GetUID()
	if err := a.deleteLive(ctx); err != nil {
		return err
	}
	a.deleted = uid
	return errStale // the next attempt finds it absent, or held by a finalizer
}
