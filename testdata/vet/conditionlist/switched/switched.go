// Package switched has appends that follow a look at something other than the stored types.
package switched

import (
	"context"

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
	if w.Status.Phase == "Copying" {
		w.Status.Phase = meta.FindStatusCondition(w.Status.Conditions, "Copied").Reason // strict "returns nil when Copied is absent"
	}
	setByReason(w, metav1.Condition{Type: "Ready", Status: metav1.ConditionTrue, Reason: req.Name})
	return reconcile.Result{}, r.Status().Update(ctx, w)
}

func startCopying(w *api.Widget) {
	w.Status.Phase = "Copying"
	meta.SetStatusCondition(&w.Status.Conditions, metav1.Condition{Type: "Copied", Status: metav1.ConditionFalse, Reason: "Started"})
}

func setByReason(w *api.Widget, c metav1.Condition) {
	for i := range w.Status.Conditions {
		if w.Status.Conditions[i].Reason == c.Reason {
			w.Status.Conditions[i].Status = c.Status
			return
		}
	}
	w.Status.Conditions = append(w.Status.Conditions, c) // want "append"
}

// Record has no caller in view, and needs none to be faulty.
func Record(ctx context.Context, c client.Client, key client.ObjectKey) error {
	w := &api.Widget{}
	if err := c.Get(ctx, key, w); err != nil {
		return err
	}
	w.Status.Conditions = append(w.Status.Conditions, metav1.Condition{Type: "Seen", Status: metav1.ConditionTrue, Reason: "Seen"}) // want "with no search for its type"
	return c.Status().Update(ctx, w)
}
