// Package unready has conditions that tell of a failure by being False.
package unready

import (
	"context"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"example.com/vet/api"
)

func set(w *api.Widget, t string, status metav1.ConditionStatus) {
	meta.SetStatusCondition(&w.Status.Conditions, metav1.Condition{Type: t, Status: status, Reason: "Seen"})
}

type reconciler struct {
	client.Client
	sync func() error
	raw  *unstructured.Unstructured
}

func (r *reconciler) Reconcile(ctx context.Context, req reconcile.Request) (reconcile.Result, error) {
	w := &api.Widget{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return reconcile.Result{}, err
	}
	if !w.DeletionTimestamp.IsZero() {
		if err := r.sync(); err != nil {
			set(w, "CleanedUp", metav1.ConditionFalse)
		}
		return reconcile.Result{}, r.Status().Update(ctx, w)
	}
	if !r.raw.GetDeletionTimestamp().IsZero() {
		if err := r.sync(); err != nil {
			set(w, "Released", metav1.ConditionFalse)
		}
		return reconcile.Result{}, r.Status().Update(ctx, w)
	}
	set(w, "Paused", metav1.ConditionFalse)
	if err := r.sync(); err != nil {
		set(w, "Synced", metav1.ConditionFalse) // want "Synced is set False and never cleared.*set it True"
		set(w, "Ready", metav1.ConditionFalse)
		set(w, "Paused", metav1.ConditionFalse)
		return reconcile.Result{}, r.Status().Update(ctx, w)
	}
	set(w, "Ready", metav1.ConditionTrue)
	return reconcile.Result{}, r.Status().Update(ctx, w)
}
