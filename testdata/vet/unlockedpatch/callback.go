package unlockedpatch

import (
	"context"

	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	"example.com/vet/api"
	"example.com/vet/unlockedpatch/helper"
)

func holdInCallback(ctx context.Context, c client.Client, w *api.Widget) error {
	return helper.Edit(ctx, c, w, func(w *api.Widget) bool { return controllerutil.AddFinalizer(w, hold) }) // want "replaces all finalizers"
}

func imageInCallback(ctx context.Context, c client.Client, w *api.Widget) error {
	return helper.Edit(ctx, c, w, func(w *api.Widget) bool {
		w.Spec.Image = "app:2"
		return true
	})
}

func holdAfterRead(ctx context.Context, c client.Client, key client.ObjectKey) error {
	return helper.ReadAndEdit(ctx, c, key, func(o client.Object) { controllerutil.AddFinalizer(o, hold) }) // want "replaces all finalizers"
}
