// Package steps runs its callers' functions on a stored object.
package steps

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
)

func Ensure[T client.Object](ctx context.Context, c client.Client, o T, steps ...func(T)) error {
	_, err := controllerutil.CreateOrUpdate(ctx, c, o, func() error {
		for _, step := range steps {
			step(o)
		}
		return nil
	})
	return err
}

func Edit(ctx context.Context, c client.Client, key client.ObjectKey, edit func(*corev1.Secret) *corev1.Secret) error {
	live := &corev1.Secret{}
	if err := c.Get(ctx, key, live); err != nil {
		return err
	}
	return c.Update(ctx, edit(live))
}
