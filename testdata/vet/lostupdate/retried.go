package lostupdate

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"example.com/vet/lostupdate/helper"
)

func CopyRetried(ctx context.Context, c client.Client, desired *corev1.Service) error {
	own := desired.DeepCopy()
	return retry.RetryOnConflict(retry.DefaultRetry, func() error { return attempt(ctx, c, own) })
}

func attempt(ctx context.Context, c client.Client, desired *corev1.Service) error {
	live := &corev1.Service{}
	if err := c.Get(ctx, client.ObjectKeyFromObject(desired), live); apierrors.IsNotFound(err) {
		return c.Create(ctx, desired)
	}
	c.Scheme().Default(desired)
	desired.ResourceVersion = live.ResourceVersion
	return c.Update(ctx, desired) // want "with the resourceVersion copied"
}

// Each copied version is a thing to change, though one helper sends them all.
func TwoBorrowers(ctx context.Context, c client.Client, live *corev1.Service) {
	first, second := &corev1.Service{}, &corev1.Service{}
	first.ResourceVersion = live.ResourceVersion
	_ = helper.Put(ctx, c, first) // want "copied at retried.go"
	second.ResourceVersion = live.ResourceVersion
	_ = helper.Put(ctx, c, second) // want "copied at retried.go"
}
