package loststatus

import (
	"context"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"example.com/vet/api"
)

func saveBothHalves(ctx context.Context, c client.Client, o client.Object) error {
	if err := c.Update(ctx, o); err != nil {
		return err
	}
	return c.Status().Update(ctx, o) // want `the response to the write at anykind.go:\d+ has replaced the status`
}

func saveBothHalvesOfACopy(ctx context.Context, c client.Client, o client.Object) error {
	sent := o.DeepCopyObject().(client.Object)
	if err := c.Update(ctx, sent); err != nil {
		return err
	}
	o.SetResourceVersion(sent.GetResourceVersion())
	return c.Status().Update(ctx, o)
}

func saveThenEdit(ctx context.Context, c client.Client, o client.Object, edit func(client.Object)) error {
	if err := c.Update(ctx, o); err != nil {
		return err
	}
	edit(o)
	return c.Status().Update(ctx, o)
}

func statusFromAVariable(ctx context.Context, c client.Client, w *api.Widget) error {
	status := api.WidgetStatus{Phase: "Ready"}
	status.ReadyReplicas = w.Status.ReadyReplicas
	w.Status = status
	if err := c.Update(ctx, w); err != nil {
		return err
	}
	w.Status = status
	return c.Status().Update(ctx, w)
}
