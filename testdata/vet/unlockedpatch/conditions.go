package unlockedpatch

import (
	"context"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"example.com/vet/api"
)

type storage struct{ client.Client }

func (r *storage) Reconcile(ctx context.Context, req reconcile.Request) (reconcile.Result, error) {
	w := &api.Widget{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return reconcile.Result{}, err
	}
	base := w.DeepCopy()
	meta.SetStatusCondition(&w.Status.Conditions, metav1.Condition{Type: "Stored", Status: metav1.ConditionTrue, Reason: "Bound"})
	return reconcile.Result{}, r.Status().Patch(ctx, w, client.MergeFrom(base)) // want "replaces all conditions"
}

type network struct{ client.Client }

func (r *network) Reconcile(ctx context.Context, req reconcile.Request) (reconcile.Result, error) {
	w := &api.Widget{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return reconcile.Result{}, err
	}
	meta.SetStatusCondition(&w.Status.Conditions, metav1.Condition{Type: "Routed", Status: metav1.ConditionTrue, Reason: "Bound"})
	if err := r.Status().Update(ctx, w); err != nil {
		return reconcile.Result{}, err
	}
	base := w.DeepCopy()
	w.Status.Phase = "Routed"
	return reconcile.Result{}, r.Status().Patch(ctx, w, client.MergeFrom(base))
}
