// Package bycopy uses a DeepCopy that is written by hand, which clears nothing.
package bycopy

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"example.com/vet/stuckcondition/bycopy/lamp"
)

type reconciler struct{ client.Client }

func (r *reconciler) Reconcile(ctx context.Context, req reconcile.Request) (reconcile.Result, error) {
	l := &lamp.Lamp{}
	if err := r.Get(ctx, req.NamespacedName, l); err != nil {
		return reconcile.Result{}, err
	}
	base := l.DeepCopy()
	if err := r.Get(ctx, req.NamespacedName, &corev1.Secret{}); err != nil {
		meta.SetStatusCondition(&l.Status.Conditions, metav1.Condition{Type: "Degraded", Status: metav1.ConditionTrue, Reason: "NoKey"}) // want "Degraded is set True and never cleared"
	}
	return reconcile.Result{}, r.Status().Patch(ctx, l, client.MergeFrom(base))
}
