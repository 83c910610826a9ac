package observedgeneration

import (
	"context"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"example.com/vet/api"
	"example.com/vet/observedgeneration/store"
)

type reconciler struct{ client.Client }

func (r *reconciler) Reconcile(ctx context.Context, req reconcile.Request) (reconcile.Result, error) {
	w := &api.Widget{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return reconcile.Result{}, err
	}
	log.FromContext(ctx).Info("read", "observedGeneration", w.Status.ObservedGeneration)
	meta.SetStatusCondition(&w.Status.Conditions, metav1.Condition{Type: "Ready", Status: metav1.ConditionTrue, Reason: "Done", ObservedGeneration: w.Generation})
	return reconcile.Result{}, store.Save(ctx, r.Client, w) // want "the status of the Widget is written, but nothing assigns its observedGeneration"
}

// A copy of the field does not set it.
func carry(to, from *api.Widget) { to.Status.ObservedGeneration = from.Status.ObservedGeneration }
