// Package writer sets conditions through the functions that statusgen emits.
package writer

import (
	"context"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"example.com/vet/api"
	"example.com/vet/unsafeapply/status/widgetstatus"
)

type Reconciler struct {
	widget *api.Widget
	sync   func() error
}

func (r *Reconciler) Reconcile(context.Context, reconcile.Request) (reconcile.Result, error) {
	if err := r.sync(); err != nil {
		widgetstatus.SetCondition(r.widget, "Degraded", metav1.ConditionTrue, "SyncFailed", err.Error()) // want "Degraded is set True and never cleared"
		widgetstatus.SetCondition(r.widget, "Stalled", metav1.ConditionTrue, "SyncFailed", err.Error())
		return reconcile.Result{}, err
	}
	widgetstatus.RemoveCondition(r.widget, "Stalled")
	return reconcile.Result{}, nil
}
