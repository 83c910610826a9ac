// Package states reports a state, each arm with a cause of its own.
package states

import configv1 "github.com/openshift/api/config/v1"

func set(co *configv1.ClusterOperator, t configv1.ClusterStatusConditionType, status configv1.ConditionStatus) {
	co.Status.Conditions = append(co.Status.Conditions, configv1.ClusterOperatorStatusCondition{Type: t, Status: status})
}

func Report(co *configv1.ClusterOperator, state string) {
	switch state {
	case "OperandGone":
		set(co, configv1.OperatorAvailable, configv1.ConditionFalse)
	case "BadConfiguration":
		set(co, configv1.OperatorDegraded, configv1.ConditionTrue)
	}
}
