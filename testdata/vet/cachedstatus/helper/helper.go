// Package helper leaves the verdict to its callers.
package helper

import (
	"context"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"example.com/vet/api"
)

func Fetch(ctx context.Context, c client.Reader, key client.ObjectKey) (*api.Widget, error) {
	w := &api.Widget{}
	if err := c.Get(ctx, key, w); err != nil {
		return nil, err
	}
	return w, nil
}

func Save(ctx context.Context, c client.Client, obj client.Object) error {
	return c.Status().Update(ctx, obj)
}

func Touch(ctx context.Context, c client.Client, key client.ObjectKey) error {
	w := &api.Widget{}
	if err := c.Get(ctx, key, w); err != nil {
		return err
	}
	return c.Status().Update(ctx, w)
}

func Accepted(ctx context.Context, c client.Client, obj client.Object) error {
	return c.Status().Update(ctx, obj) //statusvet:ignore cachedstatus its callers requeue
}

func IgnoreConflict(err error) error {
	if apierrors.IsConflict(err) {
		return nil
	}
	return err
}
