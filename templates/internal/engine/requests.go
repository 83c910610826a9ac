//go:build go1.24

package engine

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
)

// maxRaces is how often one Apply may lose the race with other writers.
const maxRaces = 5

// tactics are what an Apply has learnt about how to send its write.
type tactics struct {
	patchOnly bool // an apply does not work on this object
	thorough  bool // the server wants more than the changes
	lostRaces int
	last      request
	refused   [][]byte // JSON patches that did not apply
	refusal   error    // the answer to the last of them
}

// A request is one way to send a plan.
type request struct {
	patchType types.PatchType
	body      []byte
	narrow    bool // it locks the owned parts, not the resourceVersion
}

// choose returns the best request for p that the server has not refused yet.
func (a *application[T, S]) choose(p *plan) (request, bool) {
	// Without a digest, there is no telling whether obj may have the new resourceVersion.
	contended := (a.lostRaces > 0 || a.past.contention > 0) && a.meta.UID != "" && a.locked.digest != digest{} && !a.thorough
	for _, narrow := range []bool{true, false} {
		if narrow && !contended {
			continue
		}
		if !narrow && !a.patchOnly && !a.thorough && a.appliable(p) {
			return request{patchType: types.ApplyPatchType, body: applyBody(a.kind.GVK, a.meta, a.locked.version, p.mine)}, true
		}
		for _, secondGuess := range []bool{false, true} {
			if r, ok := a.jsonPatch(p, narrow, secondGuess); ok && !slices.ContainsFunc(a.refused, func(body []byte) bool { return bytes.Equal(body, r.body) }) {
				return r, true
			}
		}
	}
	return request{}, false
}

// write carries out p.
func (a *application[T, S]) write(ctx context.Context, p *plan) error {
	stored, err := a.send(ctx, p)
	if !stored || err != nil || a.last.patchType != types.ApplyPatchType {
		return err
	}
	_, before := a.owned.split(p.stored)
	if _, after := a.owned.split(a.stored); !a.kind.Schema.removes(a.kind.Root, before, after) {
		return nil
	}
	// The apply took others' parts away: this manager had applied them before,
	// or a list is atomic where the Go type says otherwise.
	repair := &plan{stored: a.stored, next: object{}, mine: p.mine}
	maps.Copy(repair.next, a.stored)
	maps.Copy(repair.next, p.next)
	a.patchOnly, a.fresh, a.lostRaces = true, true, 1 // the narrow lock is the likeliest to hold
	for {
		if _, err = a.send(ctx, repair); !didNotApply(err) {
			break
		}
	}
	if err != nil {
		return refusal{fmt.Errorf("putting back other writers' parts, which the apply removed (does each writer have its own field manager?): %w", err)}
	}
	return nil
}

// send makes one request, and takes in its result.
func (a *application[T, S]) send(ctx context.Context, p *plan) (stored bool, err error) {
	r, ok := a.choose(p)
	if !ok {
		return false, refusal{a.refusal}
	}
	opts := metav1.PatchOptions{FieldManager: a.manager}
	if a.last = r; r.patchType == types.ApplyPatchType {
		force := true
		opts.Force = &force
	} else {
		opts.FieldValidation = metav1.FieldValidationStrict // or an old CRD drops fields in silence
	}
	answer, err := a.client.PatchStatus(ctx, a.meta, r.patchType, r.body, &opts)
	if didNotApply(err) {
		a.refused, a.refusal = append(a.refused, r.body), err
	}
	switch lockFailed := apierrors.IsConflict(err) || didNotApply(err); {
	case lockFailed || err != nil && outcomeOf(err) == Failed:
		lock := a.locked.version
		if r.narrow {
			lock = ""
		}
		a.mayHaveWritten(p, lock, lockFailed)
		return false, err
	case err != nil:
		return false, err
	case len(opts.DryRun) > 0:
		return false, a.rehearsed(answer)
	case !a.sameObject(answer):
		return false, a.notFound()
	case a.looksLikeDryRun(ctx, answer):
		return false, a.rehearsed(answer)
	}
	return true, a.wrote(p, answer, r.narrow)
}

// afterFailure returns nil if the write may be tried again: because someone
// else wrote first, or because there is another way to send it.
func (a *application[T, S]) afterFailure(ctx context.Context, p *plan, err error) error {
	conflict, lock := apierrors.IsConflict(err), a.locked.version
	switch err = a.explain(ctx, err); {
	case errors.As(err, new(refusal)):
		return err
	case a.last.patchType == types.ApplyPatchType && (cannotApply(err) || didNotApply(err)):
		a.patchOnly = true
	case conflict || didNotApply(err):
	case !a.thorough && apierrors.IsInvalid(err) && (lacksAValue(err) || len(p.next) == 0):
		a.thorough = true
	default:
		return err
	}
	if err := a.refresh(ctx); err != nil {
		return err
	}
	if !conflict && a.locked.version == lock {
		return nil
	}
	if a.lostRaces++; a.lostRaces == maxRaces {
		return a.conflict("others wrote to the object %d times running", maxRaces)
	}
	a.report(ctx, Event[T]{Object: a.obj, Outcome: Retried})
	return nil
}

// read returns the object as the server has it now.
func (a *application[T, S]) read(ctx context.Context) (*T, error) {
	live, err := a.client.GetStatus(ctx, a.meta)
	if err != nil {
		return nil, a.explain(ctx, err)
	}
	if !a.sameObject(live) {
		return nil, a.notFound()
	}
	return live, nil
}

func (a *application[T, S]) sameObject(other *T) bool {
	return a.meta.UID == "" || a.meta.UID == a.kind.Meta(other).UID
}
