package cachedstatus

import (
	"context"

	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"example.com/vet/api"
)

type byPhase struct{ client.Client }

func (r *byPhase) start(ctx context.Context, w *api.Widget) error {
	w.Status.Phase = "Running"
	return r.Status().Update(ctx, w) // want "read through the cached client"
}

func (r *byPhase) Reconcile(ctx context.Context, req reconcile.Request) (reconcile.Result, error) {
	w := &api.Widget{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return reconcile.Result{}, err
	}
	phases := map[string]func(context.Context, *api.Widget) error{"": r.start}
	if next, ok := phases[w.Status.Phase]; ok {
		return reconcile.Result{}, next(ctx, w)
	}
	return reconcile.Result{}, nil
}
