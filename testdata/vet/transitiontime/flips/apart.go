package flips

import (
	"context"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"example.com/vet/api"
)

// None of these gives a condition both statuses in one pass.
type apart struct{ client.Client }

func onFailure(err error, report func()) {
	if err != nil {
		report()
	}
}

func (r *apart) Reconcile(ctx context.Context, req reconcile.Request) (_ reconcile.Result, failure error) {
	w := &api.Widget{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return reconcile.Result{}, err
	}
	defer func() {
		if failure != nil {
			set(w, "Done", metav1.ConditionFalse)
		}
		_ = r.Status().Update(ctx, w)
	}()
	stages := []string{"Built", "Shipped"}
	for _, name := range stages[:w.Status.ReadyReplicas] {
		set(w, name, metav1.ConditionTrue)
	}
	for _, name := range stages[w.Status.ReadyReplicas:] {
		set(w, name, metav1.ConditionFalse)
	}
	onFailure(ctx.Err(), func() { set(w, "Live", metav1.ConditionFalse) })
	set(w, "Live", metav1.ConditionTrue)
	set(w, "Done", metav1.ConditionTrue)
	return reconcile.Result{}, nil
}
