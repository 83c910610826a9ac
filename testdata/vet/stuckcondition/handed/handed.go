// Package handed hands a copy of its status to a helper, which clears nothing.
package handed

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"example.com/vet/api"
	"example.com/vet/stuckcondition/handed/store"
)

type reconciler struct {
	client.Client
	peer store.Holder
}

func (r *reconciler) Reconcile(ctx context.Context, req reconcile.Request) (reconcile.Result, error) {
	w := &api.Widget{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return reconcile.Result{}, err
	}
	status := w.Status.DeepCopy()
	if err := r.Get(ctx, req.NamespacedName, &corev1.Secret{}); err != nil {
		meta.SetStatusCondition(&status.Conditions, metav1.Condition{Type: "KeyFailure", Status: metav1.ConditionTrue, Reason: "NoKey"}) // want "KeyFailure is set True and never cleared"
		markUnusable(status)
	}
	store.Raise(r.peer, "Visited")
	return reconcile.Result{}, store.Status(ctx, r.Client, req.NamespacedName, status)
}

func markUnusable(status *api.WidgetStatus) {
	meta.SetStatusCondition(&status.Conditions, metav1.Condition{Type: "Usable", Status: metav1.ConditionFalse, Reason: "NoKey"}) // want "Usable is set False and never cleared"
}
