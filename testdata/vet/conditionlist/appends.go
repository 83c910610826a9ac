package conditionlist

import (
	"context"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	api "example.com/vet/conditionapi"
	"example.com/vet/conditionlist/helper"
)

type Reconciler struct{ client.Client }

func (r *Reconciler) Reconcile(ctx context.Context, req reconcile.Request) (reconcile.Result, error) {
	b, c := &api.Backup{}, &api.Cluster{}
	if err := r.Get(ctx, req.NamespacedName, b); err != nil {
		return reconcile.Result{}, err
	}
	if err := r.Get(ctx, req.NamespacedName, c); err != nil {
		return reconcile.Result{}, err
	}
	blindOwnType(b)
	inPhase(c)
	several(c)
	narrowSearch(c, metav1.ConditionStatus(req.Name))
	onlyEverTrue(c)
	notFound(c)
	searched(c)
	throughHelper(c)
	filtered(b, c)
	if meta.FindStatusCondition(c.Status.Conditions, "Ready") == nil {
		guardedByCaller(c)
	}
	built(c)
	return reconcile.Result{}, r.Status().Update(ctx, c)
}

func ready() metav1.Condition {
	return metav1.Condition{Type: "Ready", Status: metav1.ConditionTrue, Reason: "Fine"}
}

func blindOwnType(b *api.Backup) {
	b.Status.Conditions = append(b.Status.Conditions, api.NewCondition("Ready", corev1.ConditionTrue, "")) // want "with no search for its type"
}

func several(c *api.Cluster) {
	more := append([]metav1.Condition{}, ready())
	c.Status.Conditions = append(c.Status.Conditions, more...) // want "with no search for its type"
}

func inPhase(c *api.Cluster) {
	if c.Status.Phase == "" {
		c.Status.Phase = "Started"
		c.Status.Conditions = append(c.Status.Conditions, ready(), metav1.Condition{Type: "Started"}) // strict "with no search for its type"
	}
}

func narrowSearch(c *api.Cluster, status metav1.ConditionStatus) {
	found := false
	for _, old := range c.Status.Conditions {
		if old.Type == "Synced" && old.Status == status {
			found = true
			break
		}
	}
	if !found {
		c.Status.Conditions = append(c.Status.Conditions, metav1.Condition{Type: "Synced", Status: status}) // want "a search that matches on more than the type"
	}
}

func onlyEverTrue(c *api.Cluster) {
	if !meta.IsStatusConditionTrue(c.Status.Conditions, "Approved") {
		c.Status.Conditions = append(c.Status.Conditions, metav1.Condition{Type: "Approved", Status: metav1.ConditionTrue}) // strict "more than the type"
	}
}

func notFound(c *api.Cluster) {
	if !slices.ContainsFunc(c.Status.Conditions, func(c metav1.Condition) bool { return c.Type == "Ready" }) {
		c.Status.Conditions = append(c.Status.Conditions, ready())
	}
}

func searched(c *api.Cluster) {
	next := ready()
	for i, old := range c.Status.Conditions {
		if old.Type == next.Type && old.Status == next.Status {
			return
		}
		if old.Type == next.Type {
			c.Status.Conditions[i] = next
			return
		}
	}
	c.Status.Conditions = append(c.Status.Conditions, next)
}

func filtered(b *api.Backup, c *api.Cluster) {
	b.Status.Conditions = append(api.Without(b.Status.Conditions, "Ready"), api.Condition{Type: "Ready"})
	meta.RemoveStatusCondition(&c.Status.Conditions, "Ready")
	c.Status.Conditions = append(c.Status.Conditions, ready())
}

func built(c *api.Cluster) {
	c.Status.Conditions = nil
	c.Status.Conditions = append(c.Status.Conditions, ready())
	c.Status.Conditions = append(c.Status.Conditions, metav1.Condition{Type: "Synced"})
}

func guardedByCaller(c *api.Cluster) {
	c.Status.Conditions = append(c.Status.Conditions, ready())
}

func throughHelper(c *api.Cluster) {
	helper.Add(&c.Status.Conditions, ready()) // want `helper.go:\d+.*with no search for its type`
}
