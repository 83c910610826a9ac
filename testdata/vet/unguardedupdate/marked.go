package unguardedupdate

import (
	"context"

	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"example.com/vet/api"
	"example.com/vet/unguardedupdate/marker"
)

type markingByKind struct {
	client.Client
	marker marker.Marker
}

// The implementation for Pods is not meant.
func (r *markingByKind) Reconcile(ctx context.Context, req reconcile.Request) (reconcile.Result, error) {
	w := &api.Widget{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return reconcile.Result{}, err
	}
	return reconcile.Result{}, r.marker.Mark(ctx, w) // want "the status of the Widget"
}
