// Package helper writes objects for callers in other packages.
package helper

import (
	"context"
	"iter"

	appsv1 "k8s.io/api/apps/v1"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
)

// Put is right or wrong according to what it is given.
func Put(ctx context.Context, c client.Client, object client.Object) error {
	return c.Update(ctx, object)
}

func Replace(ctx context.Context, c client.Client, desired *appsv1.StatefulSet) error {
	return retry.RetryOnConflict(retry.DefaultRetry, func() error {
		var live appsv1.StatefulSet
		if err := c.Get(ctx, client.ObjectKeyFromObject(desired), &live); err != nil {
			return err
		}
		desired.ResourceVersion = live.ResourceVersion
		desired.Labels = Merge(live.Labels, desired.Labels)
		desired.Annotations = Merge(live.Annotations, desired.Annotations)
		return c.Update(ctx, desired) // want `erases others' finalizers, owners and edits`
	})
}

func Merge(old, ours map[string]string) map[string]string {
	merged := map[string]string{}
	for key, value := range old {
		merged[key] = value
	}
	for key, value := range ours {
		merged[key] = value
	}
	return merged
}

func Mutate(existing, desired client.Object) controllerutil.MutateFn {
	return func() error {
		existing.SetLabels(Merge(existing.GetLabels(), desired.GetLabels()))
		existing.SetAnnotations(desired.GetAnnotations()) // want `the annotations of existing`
		return nil
	}
}

// A Builder brings an object to its desired state.
type Builder interface{ Update(client.Object) error }

type StatefulSetBuilder struct{ Name string }

func (b StatefulSetBuilder) Update(object client.Object) error {
	set := object.(*appsv1.StatefulSet)
	if set.Annotations == nil {
		set.Annotations = map[string]string{}
	}
	if b.Name != "" {
		set.Labels = map[string]string{"app": b.Name}
	}
	return nil
}

func Without(all map[string]string, dropped string) iter.Seq2[string, string] {
	return func(yield func(string, string) bool) {
		for key, value := range all {
			if key != dropped && !yield(key, value) {
				return
			}
		}
	}
}

func ResetLabels(set *appsv1.StatefulSet, labels map[string]string) {
	//statusvet:ignore lostupdate nobody else labels these
	set.Labels = labels
}
