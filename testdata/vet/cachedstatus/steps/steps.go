// Package steps carries the errors of its steps in a struct.
package steps

import (
	"context"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"example.com/vet/api"
)

type result struct{ err error }

type reconciler struct{ client.Client }

func (r *reconciler) publish(ctx context.Context, w *api.Widget) result {
	return result{err: r.Status().Update(ctx, w)} // strict "conflict to handle"
}

func (r *reconciler) Reconcile(ctx context.Context, req reconcile.Request) (reconcile.Result, error) {
	w := &api.Widget{}
	_ = r.Get(ctx, req.NamespacedName, w)
	if done := r.publish(ctx, w); !apierrors.IsConflict(done.err) {
		return reconcile.Result{}, done.err
	}
	return reconcile.Result{}, nil
}
