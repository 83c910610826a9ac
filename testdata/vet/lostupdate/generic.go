package lostupdate

import (
	"context"

	appsv1 "k8s.io/api/apps/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// Functions of different types pass through one helper.
func throughOneHelper(ctx context.Context, c client.Client, key client.ObjectKey) error {
	load := must(func() *appsv1.Deployment {
		d := &appsv1.Deployment{}
		_ = c.Get(ctx, key, d)
		return d
	}, nil)
	stop := must(func() {}, nil)
	defer stop()
	return c.Update(ctx, load())
}
