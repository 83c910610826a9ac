// Package carried takes its status over to a new read, which clears nothing.
package carried

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"example.com/vet/api"
)

type reconciler struct{ client.Client }

func (r *reconciler) Reconcile(ctx context.Context, req reconcile.Request) (reconcile.Result, error) {
	w := &api.Widget{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return reconcile.Result{}, err
	}
	if err := r.Get(ctx, req.NamespacedName, &corev1.Secret{}); err != nil {
		meta.SetStatusCondition(&w.Status.Conditions, metav1.Condition{Type: "key-error", Status: metav1.ConditionTrue, Reason: "NoKey"}) // want "key-error is set True and never cleared"
		meta.SetStatusCondition(&w.Status.Conditions, metav1.Condition{Type: "Mirror", Status: metav1.ConditionTrue, Reason: "NoKey"})
	}
	latest := &api.Widget{}
	if err := r.Get(ctx, req.NamespacedName, latest); err != nil {
		return reconcile.Result{}, err
	}
	latest.Status = w.Status
	return reconcile.Result{}, r.Status().Update(ctx, latest)
}

// A list that is only searched clears nothing.
func isBad(phase string) bool {
	for _, bad := range []string{"key-error", "gone"} {
		if phase == bad {
			return true
		}
	}
	return false
}
