// Package helper has the parts of a patch, for callers to put together.
package helper

import (
	"context"

	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	"example.com/vet/api"
)

func Hold(o client.Object) { controllerutil.AddFinalizer(o, "example.com/hold") }

func Since(w *api.Widget) client.Patch { return client.MergeFrom(w.DeepCopy()) }

func LockedSince(w *api.Widget) client.Patch {
	return client.MergeFromWithOptions(w.DeepCopy(), client.MergeFromWithOptimisticLock{})
}

func Send(ctx context.Context, c client.Client, o, base client.Object) error {
	return c.Patch(ctx, o, client.MergeFrom(base))
}
