package cachedstatus

import (
	"context"
	"errors"

	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"example.com/vet/api"
)

var errNoImage = errors.New("no image")

type twoSteps struct{ client.Client }

func (r *twoSteps) Reconcile(ctx context.Context, req reconcile.Request) (reconcile.Result, error) {
	w := &api.Widget{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return reconcile.Result{}, err
	}
	if err := r.accept(ctx, w); err != nil {
		return reconcile.Result{}, err
	}
	// Whenever accept succeeds, w is the response to its write.
	return reconcile.Result{}, r.Status().Update(ctx, w)
}

func (r *twoSteps) accept(ctx context.Context, w *api.Widget) error {
	if w.Spec.Image == "" {
		return errNoImage
	}
	return r.Status().Update(ctx, w) // want "cached client"
}
