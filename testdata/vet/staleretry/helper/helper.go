package helper

import (
	"context"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

func Retry(attempt func() error) error {
	return retry.OnError(retry.DefaultRetry, func(err error) bool {
		return apierrors.IsConflict(err) || apierrors.IsTooManyRequests(err)
	}, attempt)
}

func Loop(attempt func() error) (err error) {
	for range 3 {
		if err = attempt(); !apierrors.IsConflict(err) {
			break
		}
	}
	return err
}

func Save(ctx context.Context, c client.Client, obj client.Object) error { return c.Update(ctx, obj) }

func SaveLatest(ctx context.Context, c client.Client, obj client.Object) error {
	latest := obj.DeepCopyObject().(client.Object)
	if err := c.Get(ctx, client.ObjectKeyFromObject(obj), latest); err != nil {
		return err
	}
	return c.Update(ctx, latest)
}
