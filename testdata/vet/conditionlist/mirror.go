package conditionlist

import (
	"context"

	appsv1 "k8s.io/api/apps/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"example.com/vet/api"
)

type mirror struct {
	widget     *api.Widget
	deployment *appsv1.Deployment
}

// A search of the Deployment's conditions is none of the Widget's.
func (m *mirror) Reconcile(context.Context, reconcile.Request) (reconcile.Result, error) {
	for _, c := range m.deployment.Status.Conditions {
		if c.Type == appsv1.DeploymentAvailable {
			m.widget.Status.Conditions = append(m.widget.Status.Conditions, metav1.Condition{Type: "Available", Status: metav1.ConditionStatus(c.Status)}) // want "with no search for its type"
		}
	}
	return reconcile.Result{}, nil
}
