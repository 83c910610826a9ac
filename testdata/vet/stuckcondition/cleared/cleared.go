package cleared

import (
	"context"
	"slices"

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
	err := r.sync()
	status := metav1.ConditionFalse
	if err != nil {
		status = metav1.ConditionTrue
	}
	set(c, "SyncFailing", status)
	if err != nil {
		set(c, "Degraded", metav1.ConditionTrue)
		set(c, "Stalled", metav1.ConditionTrue)
		set(c, "FetchError", metav1.ConditionTrue)
		set(c, "CutError", metav1.ConditionTrue)
		set(c, "DeleteError", metav1.ConditionTrue)
		set(c, "PushError", metav1.ConditionTrue)
		set(c, "PullError", metav1.ConditionTrue)
		b.Status.Set(api.NewCondition("Degraded", corev1.ConditionTrue, ""))
		helper.MarkUploadError(b)
		return reconcile.Result{}, err
	}
	set(c, "Degraded", metav1.ConditionFalse)
	meta.RemoveStatusCondition(&c.Status.Conditions, "Stalled")
	for _, t := range []string{"PushError", "PullError"} {
		meta.RemoveStatusCondition(&c.Status.Conditions, t)
	}
	if old := meta.FindStatusCondition(c.Status.Conditions, "FetchError"); old != nil {
		old.Status = metav1.ConditionFalse
	}
	for i, old := range c.Status.Conditions {
		if old.Type == "CutError" {
			c.Status.Conditions = append(c.Status.Conditions[:i], c.Status.Conditions[i+1:]...)
			break
		}
	}
	c.Status.Conditions = slices.DeleteFunc(c.Status.Conditions, func(old metav1.Condition) bool { return old.Type == "DeleteError" })
	helper.ClearUploadError(b)
	b.Status.Conditions = []api.Condition{api.NewCondition("Ready", corev1.ConditionTrue, "")}
	return reconcile.Result{}, r.Status().Update(ctx, c)
}
