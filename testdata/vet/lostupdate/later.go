package lostupdate

import (
	"context"

	appsv1 "k8s.io/api/apps/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

func builtWithLabels() *appsv1.Deployment {
	built := &appsv1.Deployment{}
	built.Labels = map[string]string{"app": "web"}
	return built
}

// The labels that the builder set are replaced by the live ones.
func MetadataTakenOnLater(ctx context.Context, c client.Client, key client.ObjectKey) error {
	desired, live := builtWithLabels(), &appsv1.Deployment{}
	if err := c.Get(ctx, key, live); err != nil {
		return err
	}
	desired.ObjectMeta = live.ObjectMeta
	return c.Update(ctx, desired)
}

func EmptyByLength(ctx context.Context, c client.Client, key client.ObjectKey) error {
	live := &appsv1.Deployment{}
	_ = c.Get(ctx, key, live)
	if len(live.Labels) < 1 {
		live.Labels = map[string]string{}
	}
	return c.Update(ctx, live)
}
