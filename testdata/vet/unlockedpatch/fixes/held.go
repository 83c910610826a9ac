package fixes

import (
	"context"

	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	"example.com/vet/api"
)

func hold(ctx context.Context, c client.Client, w *api.Widget) error {
	patch := client.MergeFrom(w.DeepCopy())
	controllerutil.AddFinalizer(w, "example.com/hold")
	return c.Patch(ctx, w, patch) // want "replaces all finalizers"
}

// With a lock, the patch would conflict with the update.
func afterAnotherWrite(ctx context.Context, c client.Client, w *api.Widget) error {
	patch := client.MergeFrom(w.DeepCopy())
	if err := c.Status().Update(ctx, w); err != nil {
		return err
	}
	controllerutil.AddFinalizer(w, "example.com/hold")
	return c.Patch(ctx, w, patch) // strict "replaces all finalizers"
}

func usedTwice(ctx context.Context, c client.Client, w *api.Widget) error {
	patch := client.MergeFrom(w.DeepCopy())
	controllerutil.AddFinalizer(w, "example.com/hold")
	if err := c.Patch(ctx, w, patch); err != nil { // want "replaces all finalizers"
		return err
	}
	w.Status.Phase = "Held"
	return c.Status().Patch(ctx, w, patch)
}
