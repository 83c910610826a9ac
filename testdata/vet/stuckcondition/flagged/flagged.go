// Package flagged sets a flag with its failure, on which other code may stop.
package flagged

import (
	"context"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
)

type Reconciler struct{ client.Client }

func (r *Reconciler) Reconcile(ctx context.Context, req reconcile.Request) (reconcile.Result, error) {
	w := &Job{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return reconcile.Result{}, err
	}
	if w.Spec.Image == "" {
		meta.SetStatusCondition(&w.Status.Conditions, metav1.Condition{Type: "RouteDegraded", Status: metav1.ConditionTrue, Reason: "NoImage"}) // strict "never cleared"
		w.Status.Done = true
	}
	return reconcile.Result{}, r.Status().Update(ctx, w)
}

type Job struct {
	metav1.TypeMeta
	metav1.ObjectMeta
	Spec   struct{ Image string }
	Status struct {
		Done       bool
		Conditions []metav1.Condition
	}
}

func (j *Job) DeepCopyObject() runtime.Object { return new(*j) }
