package transitiontime

import (
	"context"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"example.com/vet/api"
)

func collectInLiteral() []metav1.Condition {
	conditions := []metav1.Condition{}
	return append(conditions, metav1.Condition{Type: "Ready", Status: metav1.ConditionTrue, Reason: "Seen", LastTransitionTime: metav1.Now()})
}

func collectWithRoom() []metav1.Condition {
	conditions := make([]metav1.Condition, 0, 2)
	return append(conditions, metav1.Condition{Type: "Ready", Status: metav1.ConditionTrue, Reason: "Seen", LastTransitionTime: metav1.Now()})
}

type collecting struct{ client.Client }

// A list that starts out empty has no entry with another time.
func (r *collecting) Reconcile(ctx context.Context, req reconcile.Request) (reconcile.Result, error) {
	w, g := &api.Widget{}, &api.Gadget{}
	_ = r.Get(ctx, req.NamespacedName, w)
	_ = r.Get(ctx, req.NamespacedName, g)
	w.Status.Conditions = collectInLiteral() // want "stores a condition dated now"
	g.Status.Conditions = collectWithRoom()  // want "stores a condition dated now"
	return reconcile.Result{}, r.Update(ctx, g)
}

type admitting struct{ client.Client }

// A caller's test of another condition says nothing of this one.
func (r *admitting) Reconcile(ctx context.Context, req reconcile.Request) (reconcile.Result, error) {
	w := &api.Widget{}
	_ = r.Get(ctx, req.NamespacedName, w)
	if !meta.IsStatusConditionTrue(w.Status.Conditions, "Admitted") {
		return reconcile.Result{}, nil
	}
	amend(w.Status.Conditions, metav1.Condition{Type: "Ready", Status: metav1.ConditionTrue, Reason: "Up"})
	return reconcile.Result{}, r.Status().Update(ctx, w)
}

func amend(conditions []metav1.Condition, next metav1.Condition) {
	for i, old := range conditions {
		if old.Type == next.Type && (old.Status != next.Status || old.Reason != next.Reason) {
			conditions[i].Status, conditions[i].Reason = next.Status, next.Reason
			conditions[i].LastTransitionTime = metav1.Now() // strict "also when only the reason or message changed"
		}
	}
}
