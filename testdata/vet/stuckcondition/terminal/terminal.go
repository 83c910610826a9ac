package terminal

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	api "example.com/vet/conditionapi"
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
	if finished(b) || c.Status.Phase == "Failed" {
		return reconcile.Result{}, nil
	}
	if err := r.sync(); err != nil {
		b.Status.Set(api.NewCondition("Failed", corev1.ConditionTrue, ""))
		c.Status.Phase = "Failed"
		set(c, "InstallFailed", metav1.ConditionTrue)
	}
	return reconcile.Result{}, r.Status().Update(ctx, c)
}

func finished(b *api.Backup) bool { return b.Status.IsTrue("Ready") || b.Status.IsTrue("Failed") }
