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
)

var checks = []struct{ condition string }{{"Mounted"}, {"Routed"}}

func reset(w *api.Widget) {
	for _, check := range checks {
		set(w, check.condition, metav1.ConditionUnknown)
	}
}

func fillIn(w *api.Widget) {
	for _, name := range []string{"Listed", "Named"} {
		if meta.FindStatusCondition(w.Status.Conditions, name) == nil {
			set(w, name, metav1.ConditionUnknown)
		}
	}
}

type looping struct{ client.Client }

func (r *looping) Reconcile(ctx context.Context, req reconcile.Request) (reconcile.Result, error) {
	w := &api.Widget{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return reconcile.Result{}, err
	}
	reset(w) // want "sets Routed to Unknown, and the same pass gives it another status"
	fillIn(w)
	set(w, "Routed", metav1.ConditionTrue)
	set(w, "Listed", metav1.ConditionTrue)
	return reconcile.Result{}, r.Status().Update(ctx, w)
}

type deferring struct{ client.Client }

func (r *deferring) Reconcile(ctx context.Context, req reconcile.Request) (_ reconcile.Result, failure error) {
	w := &api.Widget{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return reconcile.Result{}, err
	}
	defer func() {
		if failure == nil {
			set(w, "Served", metav1.ConditionTrue)
		}
		failure = errors.Join(failure, r.Status().Update(ctx, w))
	}()
	set(w, "Served", metav1.ConditionFalse) // want "sets Served to False, and the same pass"
	return reconcile.Result{}, r.Get(ctx, req.NamespacedName, &corev1.Secret{})
}

type storing struct{ client.Client }

func (r *storing) edit(ctx context.Context, w *api.Widget, change func()) error {
	change()
	return r.Status().Update(ctx, w)
}

func (r *storing) announce(ctx context.Context, w *api.Widget, status metav1.ConditionStatus) error {
	return r.edit(ctx, w, func() { set(w, "Working", status) })
}

func (r *storing) Reconcile(ctx context.Context, req reconcile.Request) (reconcile.Result, error) {
	w := &api.Widget{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return reconcile.Result{}, err
	}
	if err := r.announce(ctx, w, metav1.ConditionTrue); err != nil { // want "sets Working to True"
		return reconcile.Result{}, err
	}
	return reconcile.Result{}, r.announce(ctx, w, metav1.ConditionFalse)
}
