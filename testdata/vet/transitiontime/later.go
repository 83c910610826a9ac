package transitiontime

import (
	"context"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"example.com/vet/api"
)

type searching struct{ client.Client }

func (r *searching) Reconcile(ctx context.Context, req reconcile.Request) (reconcile.Result, error) {
	w := &api.Widget{}
	_ = r.Get(ctx, req.NamespacedName, w)
	markReady(w)
	return reconcile.Result{}, r.Status().Update(ctx, w)
}

// The list is made before the search, and stored only after it.
func markReady(w *api.Widget) {
	ready := metav1.Condition{Type: "Ready", Status: metav1.ConditionTrue, Reason: "Up", LastTransitionTime: metav1.Now()}
	list := []metav1.Condition{ready}
	for _, c := range w.Status.Conditions {
		if c.Type == "Ready" && c.Status == metav1.ConditionTrue {
			return
		}
	}
	w.Status.Conditions = list
}
