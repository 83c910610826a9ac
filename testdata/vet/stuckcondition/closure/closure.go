// Package closure sets its conditions through one closure, whose calls must be told apart.
package closure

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
	base := w.DeepCopy()
	set := func(name string, status metav1.ConditionStatus) {
		meta.SetStatusCondition(&w.Status.Conditions, metav1.Condition{Type: name, Status: status, Reason: "Checked"}) // want "Degraded is set True and never cleared"
	}
	if err := r.Get(ctx, req.NamespacedName, &corev1.Secret{}); err != nil {
		set("Degraded", metav1.ConditionTrue)
		set("Ready", metav1.ConditionFalse)
	} else {
		set("Ready", metav1.ConditionTrue)
	}
	return reconcile.Result{}, r.Status().Patch(ctx, w, client.MergeFrom(base))
}
