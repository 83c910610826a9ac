package fixes

import (
	"context"

	apimeta "k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	api "example.com/vet/conditionapi"
)

type Reconciler struct {
	cluster *api.Cluster
	ready   metav1.Condition
	mapper  apimeta.RESTMapper
}

func (r *Reconciler) Reconcile(context.Context, reconcile.Request) (reconcile.Result, error) {
	r.cluster.Status.Conditions = append(r.cluster.Status.Conditions, r.ready) // want "with no search for its type"
	r.withoutImport()
	nameTaken(&r.cluster.Status.Conditions, r.ready)
	return reconcile.Result{}, nil
}
