package lostupdate

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// The patch sets the keys that only the base has to null.
func LabelsReplacedInPatch(ctx context.Context, c client.Client, desired *corev1.Service) error {
	var live corev1.Service
	if err := c.Get(ctx, client.ObjectKeyFromObject(desired), &live); err != nil {
		return err
	}
	patch := client.MergeFrom(live.DeepCopy())
	live.Labels = map[string]string{"app": "web"} // want "the labels of live.* are replaced"
	return c.Patch(ctx, &live, patch)
}

// The object itself is the patch, so it deletes nothing.
func LabelsMerged(ctx context.Context, c client.Client, key client.ObjectKey) error {
	var live corev1.Service
	if err := c.Get(ctx, key, &live); err != nil {
		return err
	}
	live.Labels = map[string]string{"app": "web"}
	return c.Patch(ctx, &live, client.Merge)
}
