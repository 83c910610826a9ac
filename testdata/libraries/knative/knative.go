package knative

import (
	"context"

	"knative.dev/pkg/apis"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"example.com/libraries/api"
)

var set = apis.NewLivingConditionSet("Bound")

type reconciler struct {
	client.Client
	bind func() error
}

func (r *reconciler) ReconcileKind(_ context.Context, route *api.Route) error {
	if route.Status.GetCondition("Bound").Reason == "Paused" {
		return nil
	}
	set.Manage(&route.Status).InitializeConditions()
	if err := r.bind(); err != nil {
		set.Manage(&route.Status).MarkTrue("BindFailed") // want stuckcondition
	}
	return nil
}

func (r *reconciler) FinalizeKind(_ context.Context, route *api.Route) error {
	route.Status.Conditions = append(route.Status.Conditions, apis.Condition{Type: "Unbound", Status: "True"}) // want conditionlist
	return nil
}

func summed(route *api.Route) string {
	set.Manage(&route.Status).MarkTrue("Bound")
	return route.Status.GetCondition(apis.ConditionReady).Reason
}

func absent(route *api.Route) string {
	return route.Status.GetCondition("Drained").Reason // want conditionlist
}
