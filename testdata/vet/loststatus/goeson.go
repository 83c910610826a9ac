package loststatus

import (
	"context"
	"errors"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"example.com/vet/api"
)

type values map[string]values

func valuesOf(w *api.Widget) values { return values{w.Name: nil} }

func await(ctx context.Context, c client.Client, w *api.Widget) error {
	if err := c.Get(ctx, client.ObjectKeyFromObject(w), &corev1.Secret{}); err != nil {
		w.Status.Phase = "Waiting"
		return client.IgnoreNotFound(err)
	}
	return nil
}

func advance(w *api.Widget) bool {
	if len(valuesOf(w)) > int(w.Status.ReadyReplicas) {
		w.Status.ReadyReplicas++
		return true
	}
	return false
}

func storeCopy(ctx context.Context, c client.Client, w *api.Widget) error {
	next := w.DeepCopy()
	next.Status.Phase = "Failed"
	if err := c.Status().Update(ctx, next); err != nil {
		return err
	}
	w.Status = next.Status
	return errors.New("failed")
}

// Each of these steps is followed by a write, or needs none.
type continuing struct{ client.Client }

func (r *continuing) Reconcile(ctx context.Context, req reconcile.Request) (reconcile.Result, error) {
	w := &api.Widget{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return reconcile.Result{}, err
	}
	if err := storeCopy(ctx, r.Client, w); err != nil {
		return reconcile.Result{}, err
	}
	if err := await(ctx, r.Client, w); err != nil {
		return reconcile.Result{}, err
	}
	for advance(w) {
		continue
	}
	return reconcile.Result{}, r.Status().Update(ctx, w)
}
