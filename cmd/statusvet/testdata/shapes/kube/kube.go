// Package kube has helpers that serve any kind.
package kube

import (
	"context"

	"sigs.k8s.io/controller-runtime/pkg/client"
)

func Reload(ctx context.Context, c client.Client, obj client.Object) error {
	return c.Get(ctx, client.ObjectKeyFromObject(obj), obj)
}

func Fetch[T any, P interface {
	*T
	client.Object
}](ctx context.Context, c client.Client, key client.ObjectKey) (P, error) {
	obj := P(new(T))
	return obj, c.Get(ctx, key, obj)
}
