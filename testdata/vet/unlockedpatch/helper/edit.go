package helper

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

func Edit[T client.Object](ctx context.Context, c client.Client, o T, edit func(T) bool) error {
	base := o.DeepCopyObject().(T)
	if !edit(o) {
		return nil
	}
	return c.Patch(ctx, o, client.MergeFrom(base))
}

func ReadAndEdit(ctx context.Context, c client.Client, key client.ObjectKey, edit func(client.Object)) error {
	o := &corev1.Secret{}
	if err := c.Get(ctx, key, o); err != nil {
		return err
	}
	patch := client.MergeFrom(o.DeepCopy())
	edit(o)
	return c.Patch(ctx, o, patch)
}
