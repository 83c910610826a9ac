// Package copied edits its list in a variable and puts it back, which clears nothing.
package copied

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"example.com/vet/api"
)

type reconciler struct{ client.Client }

func (r *reconciler) Reconcile(ctx context.Context, req reconcile.Request) (reconcile.Result, error) {
	w := &api.Widget{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return reconcile.Result{}, err
	}
	if err := r.Get(ctx, req.NamespacedName, &corev1.Secret{}); err != nil {
		r.publish(ctx, w, metav1.Condition{Type: "SyncFailed", Status: metav1.ConditionTrue, Reason: "NoKey"}) // want "SyncFailed is set True and never cleared"
		return reconcile.Result{}, err
	}
	r.publish(ctx, w, metav1.Condition{Type: "Synced", Status: metav1.ConditionTrue, Reason: "Done"})
	return reconcile.Result{}, nil
}

func (r *reconciler) publish(ctx context.Context, w *api.Widget, c metav1.Condition) {
	conditions := w.Status.Conditions
	meta.SetStatusCondition(&conditions, c)
	w.Status.Conditions = conditions
	_ = r.Status().Update(ctx, w)
}

type gadgets struct{ client.Client }

// The same fault in another kind is another finding.
func (r *gadgets) Reconcile(ctx context.Context, req reconcile.Request) (reconcile.Result, error) {
	g := &api.Gadget{}
	err := r.Get(ctx, req.NamespacedName, g)
	if err != nil {
		mark(g, metav1.Condition{Type: "SyncFailed", Status: metav1.ConditionTrue, Reason: "NoKey"}) // want "SyncFailed is set True and never cleared"
	}
	return reconcile.Result{}, err
}

func mark(g *api.Gadget, c metav1.Condition) {
	conditions := g.Status.Conditions
	meta.SetStatusCondition(&conditions, c)
	g.Status.Conditions = conditions
}
