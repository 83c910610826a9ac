//go:build go1.24

package children

import (
	"context"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
)

// maxTrials limits the search for a field that cannot stand beside the wanted ones.
const maxTrials = 24

// patchOver stores the wanted fields over rest. While the server refuses, it
// tries again without one obstacle or another. A refused patch changes nothing.
func (a *apply) patchOver(ctx context.Context, v *view, rest any, first []operation) (evicted []Revert, err error) {
	wanted := a.withRecord(v.wanted)
	first = append(first, operation{Op: "add", Path: "/metadata/resourceVersion", Value: a.live.GetResourceVersion()})
	send := func(merged object) error {
		ops := slices.Concat(first, operations(v.root, "", v.fields, merged))
		err := a.sendPatch(ctx, types.JSONPatchType, marshal(ops), nil)
		if isUnusablePatch(err) && !a.fresh {
			return errStale // the server follows a patch's paths before it looks at the version
		} else if isUnusablePatch(err) {
			return lostRace{err}
		}
		return err
	}
	merged := merge(v.root, wanted, rest).(object)
	refusal := send(merged)

	for trials := 0; len(invalidFields(refusal)) > 0 && asImmutable(refusal) == nil; {
		cause, suspects := firstObstacles(v.root, wanted, merged, refusal)
		if len(suspects) == 0 || trials == 0 && a.isInvalidAlone(ctx, cause) {
			break
		}
		cleared := slices.ContainsFunc(suspects, func(suspect *place) bool {
			if trials++; trials > maxTrials {
				return false
			}
			without := suspect.path().put(merged, nil)
			err := send(without)
			if slices.Contains(invalidFields(err), cause) && len(invalidFields(err)) >= len(invalidFields(refusal)) || asImmutable(err) != nil {
				return false
			}
			for _, o := range a.editors(v, suspect) {
				evicted = append(evicted, Revert{Path: suspect.path().String(), Manager: o.name})
			}
			merged, refusal = without, err
			return true
		})
		if !cleared {
			break
		}
	}
	return evicted, refusal
}

// isInvalidAlone reports whether the caller's own fields are the cause of a refusal.
func (a *apply) isInvalidAlone(ctx context.Context, cause metav1.StatusCause) bool {
	err := a.api.dryRunCreate(ctx, a.body(a.desired.fields, nil))
	return slices.ContainsFunc(invalidFields(err), func(c metav1.StatusCause) bool { return c.Message == cause.Message })
}

// isUnusablePatch reports whether a JSON patch did not fit the object.
func isUnusablePatch(err error) bool {
	return apierrors.IsInvalid(err) && len(causes(err)) == 0 && !strings.Contains(err.Error(), "denied")
}

// firstObstacles returns the first cause of a refusal that may not be the caller's doing.
func firstObstacles(root *place, wanted, merged object, refusal error) (metav1.StatusCause, []*place) {
	for _, cause := range invalidFields(refusal) {
		if suspects := obstacles(root, wanted, merged, cause); len(suspects) > 0 {
			return cause, suspects
		}
	}
	return metav1.StatusCause{}, nil
}
