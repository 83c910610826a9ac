// Package single gives Widgets one type of condition and Gadgets two.
package single

import (
	"context"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"example.com/vet/api"
)

func Mark(w *api.Widget, g *api.Gadget) {
	meta.SetStatusCondition(&w.Status.Conditions, metav1.Condition{Type: "Ready", Status: metav1.ConditionTrue, Reason: "Up"})
	meta.SetStatusCondition(&g.Status.Conditions, metav1.Condition{Type: "Ready", Status: metav1.ConditionTrue, Reason: "Up"})
	meta.SetStatusCondition(&g.Status.Conditions, metav1.Condition{Type: "Synced", Status: metav1.ConditionTrue, Reason: "Up"})
}

func Reasons(ctx context.Context, c client.Client, key client.ObjectKey) string {
	w, g := &api.Widget{}, &api.Gadget{}
	_, _ = c.Get(ctx, key, w), c.Get(ctx, key, g)
	reasons := w.Status.Conditions[0].Reason       // strict "by its position"
	return reasons + g.Status.Conditions[0].Reason // want "by its position"
}
