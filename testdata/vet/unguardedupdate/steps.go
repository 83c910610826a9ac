package unguardedupdate

import (
	"context"

	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"example.com/vet/api"
	"example.com/vet/unguardedupdate/binder"
)

type stepping struct{ client.Client }

func (r *stepping) Reconcile(ctx context.Context, req reconcile.Request) (reconcile.Result, error) {
	w := &api.Widget{}
	_ = r.Get(ctx, req.NamespacedName, w)
	_ = binder.Advance(w)
	return reconcile.Result{}, binder.Save(ctx, r.Client, w) // want `Save writes the status of the Widget at unguardedupdate/binder/binder.go:18`
}

type switchedOff struct{ client.Client }

func (r *switchedOff) Reconcile(ctx context.Context, req reconcile.Request) (reconcile.Result, error) {
	w := &api.Widget{}
	if err := r.Get(ctx, req.NamespacedName, w); err == nil && false {
		_ = r.Update(ctx, w)
	}
	r.ensure(ctx, w, true)
	return reconcile.Result{}, nil
}

func (r *switchedOff) ensure(ctx context.Context, w *api.Widget, once bool) {
	if !once {
		_ = r.Update(ctx, w)
	} else {
		_ = r.Status().Update(ctx, w) // want "no test"
	}
}
