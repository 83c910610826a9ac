// Package selected clears a condition by keeping only the others.
package selected

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	api "example.com/vet/conditionapi"
)

type Reconciler struct {
	backup *api.Backup
	sync   func() error
}

func (r *Reconciler) Reconcile(context.Context, reconcile.Request) (reconcile.Result, error) {
	if err := r.sync(); err != nil {
		r.backup.Status.Set(api.NewCondition("Degraded", corev1.ConditionTrue, ""))
		return reconcile.Result{}, err
	}
	var kept []api.Condition
	for _, c := range r.backup.Status.Conditions {
		if c.Type == "Ready" {
			kept = append(kept, c)
		}
	}
	r.backup.Status.Conditions = kept
	return reconcile.Result{}, nil
}
