package stuckcondition

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	api "example.com/vet/conditionapi"
	"example.com/vet/stuckcondition/helper"
)

func set(c *api.Cluster, t string, status metav1.ConditionStatus) {
	meta.SetStatusCondition(&c.Status.Conditions, metav1.Condition{Type: t, Status: status, Reason: "Seen"})
}

type Reconciler struct {
	client.Client
	sync func() error
}

func (r *Reconciler) Reconcile(ctx context.Context, req reconcile.Request) (reconcile.Result, error) {
	b, c := &api.Backup{}, &api.Cluster{}
	if err := r.Get(ctx, req.NamespacedName, b); err != nil {
		return reconcile.Result{}, err
	}
	if err := r.Get(ctx, req.NamespacedName, c); err != nil {
		return reconcile.Result{}, err
	}
	if meta.FindStatusCondition(c.Status.Conditions, "SyncFailing") == nil {
		set(c, "SyncFailing", metav1.ConditionFalse)
	}
	if err := r.sync(); err != nil {
		set(c, "Degraded", metav1.ConditionTrue) // want "Degraded is set True and never cleared"
		set(c, "Degraded", metav1.ConditionTrue)
		set(c, "SyncFailing", metav1.ConditionTrue) // want "SyncFailing is set True and never cleared"
		set(c, "Ready", metav1.ConditionFalse)
		helper.MarkUploadError(b) // want `UploadError is set True at stuckcondition/helper/helper.go:\d+ and never cleared`
		return reconcile.Result{}, err
	}
	set(c, "Ready", metav1.ConditionTrue)
	// Sorting the entries into a new list clears none.
	var sorted []metav1.Condition
	for _, old := range c.Status.Conditions {
		if old.Type == "Ready" {
			sorted = append([]metav1.Condition{old}, sorted...)
		} else {
			sorted = append(sorted, old)
		}
	}
	c.Status.Conditions = sorted
	// This is another kind's Degraded.
	b.Status.Set(api.NewCondition("Degraded", corev1.ConditionFalse, ""))
	return reconcile.Result{}, r.Status().Update(ctx, c)
}

// Abort is on no reconcile path.
func Abort(c *api.Cluster) { set(c, "AbortFailed", metav1.ConditionTrue) }
