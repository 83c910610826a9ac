package unguardedupdate

import (
	"context"

	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"example.com/vet/api"
)

type annotating struct{ client.Client }

// An accessor reads one field of the metadata, so its test guards no other.
func (r *annotating) Reconcile(ctx context.Context, req reconcile.Request) (reconcile.Result, error) {
	w := &api.Widget{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return reconcile.Result{}, err
	}
	if w.GetDeletionTimestamp() != nil {
		return reconcile.Result{}, nil
	}
	w.SetAnnotations(map[string]string{"example.com/seen": "true"})
	return reconcile.Result{}, r.Update(ctx, w) // want "no test"
}
