// Package gathered appends all the conditions that a helper is given.
package gathered

import (
	"context"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"example.com/vet/api"
)

func record(status *api.WidgetStatus, found ...metav1.Condition) {
	status.Conditions = append(status.Conditions, found...) // want "append"
}

type reconciler struct {
	client.Client
	probe func() []metav1.Condition
}

func (r *reconciler) Reconcile(ctx context.Context, req reconcile.Request) (reconcile.Result, error) {
	w := &api.Widget{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return reconcile.Result{}, err
	}
	record(&w.Status, r.probe()...)
	return reconcile.Result{}, r.Status().Update(ctx, w)
}
