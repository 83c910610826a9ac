// Package listed keeps its failure types in a list.
package listed

import (
	"context"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"example.com/vet/api"
)

var Known = []string{"RouteDegraded"}

type Reconciler struct{ client.Client }

func (r *Reconciler) Reconcile(ctx context.Context, req reconcile.Request) (reconcile.Result, error) {
	w := &api.Widget{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return reconcile.Result{}, err
	}
	if w.Spec.Image == "" {
		meta.SetStatusCondition(&w.Status.Conditions, metav1.Condition{Type: "RouteDegraded", Status: metav1.ConditionTrue, Reason: "NoImage"}) // strict "never cleared"
	}
	return reconcile.Result{}, r.Status().Update(ctx, w)
}
