// Package called calls its setter through an interface.
package called

import (
	"context"

	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"example.com/vet/api"
)

type view struct{ *api.Widget }

func (v view) SetObservedGeneration(generation int64) { v.Status.ObservedGeneration = generation }

type reconciler struct{ client.Client }

func (r *reconciler) Reconcile(ctx context.Context, req reconcile.Request) (reconcile.Result, error) {
	w := &api.Widget{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return reconcile.Result{}, err
	}
	var status interface{ SetObservedGeneration(int64) } = view{w}
	status.SetObservedGeneration(w.Generation)
	return reconcile.Result{}, r.Status().Update(ctx, w)
}
