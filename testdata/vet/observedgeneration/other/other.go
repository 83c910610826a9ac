// Package other writes the status of objects that its controller is not there for.
package other

import (
	"context"
	"errors"

	appsv1 "k8s.io/api/apps/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"example.com/vet/api"
)

type reconciler struct{ client.Client }

func (r *reconciler) Reconcile(ctx context.Context, req reconcile.Request) (reconcile.Result, error) {
	deployment := &appsv1.Deployment{}
	if err := r.Get(ctx, req.NamespacedName, deployment); err != nil {
		return reconcile.Result{}, err
	}
	w := &api.Widget{}
	if err := r.Get(ctx, client.ObjectKey{Namespace: req.Namespace, Name: "main"}, w); err != nil {
		return reconcile.Result{}, err
	}
	w.Status.ReadyReplicas = deployment.Status.ReadyReplicas
	return reconcile.Result{}, errors.Join(r.Status().Update(ctx, w), r.Status().Update(ctx, deployment))
}
