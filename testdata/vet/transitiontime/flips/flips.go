// Package flips gives a condition two statuses in one pass.
package flips

import (
	"context"
	"errors"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"example.com/vet/api"
	"example.com/vet/transitiontime/names"
)

func set(w *api.Widget, name string, status metav1.ConditionStatus) {
	meta.SetStatusCondition(&w.Status.Conditions, metav1.Condition{Type: name, Status: status, Reason: "Checked"})
}

func begin(w *api.Widget) { set(w, "Syncing", metav1.ConditionTrue) }

func isBound(w *api.Widget) bool {
	if w.Spec.Image == "" {
		set(w, "Bound", metav1.ConditionFalse)
		return false
	}
	return true
}

type reconciler struct{ client.Client }

func (r *reconciler) Reconcile(ctx context.Context, req reconcile.Request) (reconcile.Result, error) {
	w := &api.Widget{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return reconcile.Result{}, err
	}
	begin(w)                                  // want "sets Syncing to True, and the same pass gives it another status at flips.go:\\d+"
	set(w, "Degraded", metav1.ConditionFalse) // want "sets Degraded to False"
	if w.Status.ObservedGeneration != w.Generation {
		set(w, "Current", metav1.ConditionFalse)
	}
	if err := r.Get(ctx, req.NamespacedName, &corev1.Secret{}); err != nil {
		set(w, "Degraded", metav1.ConditionTrue)
	}
	if isBound(w) {
		set(w, "Bound", metav1.ConditionTrue)
	}
	set(w, "Current", metav1.ConditionTrue)
	set(w, "Syncing", metav1.ConditionFalse)
	if w.Status.Phase == "" {
		install(w)
	}
	return reconcile.Result{}, errors.Join(load(ctx, r.Client, w), r.Status().Update(ctx, w))
}

func install(w *api.Widget) {
	set(w, "Installed", metav1.ConditionFalse)
	w.Status.Phase = "Installed"
	set(w, "Installed", metav1.ConditionTrue)
}

func load(ctx context.Context, c client.Client, w *api.Widget) error {
	meta.RemoveStatusCondition(&w.Status.Conditions, names.Loaded.String())
	if err := c.Get(ctx, client.ObjectKeyFromObject(w), &corev1.ConfigMap{}); err != nil {
		set(w, "Loaded", metav1.ConditionFalse)
		return err
	}
	set(w, "Loaded", metav1.ConditionTrue) // want "stores a condition that was removed at"
	return nil
}
