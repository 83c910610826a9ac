// Package binder wraps each step of a reconcile in the same way.
package binder

import (
	"context"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"example.com/vet/api"
)

func logged(name string, step func() error) error {
	println(name)
	return step()
}

func Save(ctx context.Context, c client.Client, w *api.Widget) error {
	return logged("save", func() error { return c.Status().Update(ctx, w) })
}

var Client client.Client

func Reset() error {
	return logged("reset", func() error { return Client.Update(context.Background(), &api.Widget{}) })
}

func Advance(w *api.Widget) error {
	return logged("advance", func() error {
		w.Status.Phase = "Next"
		return nil
	})
}
