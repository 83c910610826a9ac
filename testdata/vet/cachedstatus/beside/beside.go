// Package beside reads from the cache by name, so its client probably has none.
package beside

import (
	"context"

	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"example.com/vet/api"
)

type reconciler struct {
	client client.Client
	cache  cache.Cache
}

func New(mgr manager.Manager) reconcile.Reconciler {
	return &reconciler{client: mgr.GetClient(), cache: mgr.GetCache()}
}

func (r *reconciler) Reconcile(ctx context.Context, req reconcile.Request) (reconcile.Result, error) {
	w := &api.Widget{}
	_ = r.client.Get(ctx, req.NamespacedName, w)
	_ = r.client.Status().Update(ctx, w)
	_ = r.cache.Get(ctx, req.NamespacedName, w)
	return reconcile.Result{}, r.client.Status().Update(ctx, w) // want "cached client at beside.go:28"
}
