package falseoutage

import (
	"context"
	"errors"

	configv1 "github.com/openshift/api/config/v1"
	appsv1 "k8s.io/api/apps/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	api "example.com/vet/conditionapi"
)

func find(co *configv1.ClusterOperator, t configv1.ClusterStatusConditionType) *configv1.ClusterOperatorStatusCondition {
	for i := range co.Status.Conditions {
		if co.Status.Conditions[i].Type == t {
			return &co.Status.Conditions[i]
		}
	}
	return nil
}

func isTrue(co *configv1.ClusterOperator, t configv1.ClusterStatusConditionType) bool {
	c := find(co, t)
	return c != nil && c.Status == configv1.ConditionTrue
}

func set(co *configv1.ClusterOperator, t configv1.ClusterStatusConditionType, status configv1.ConditionStatus) {
	if c := find(co, t); c != nil {
		c.Status = status
		return
	}
	co.Status.Conditions = append(co.Status.Conditions, configv1.ClusterOperatorStatusCondition{Type: t, Status: status})
}

func followsDegraded(co *configv1.ClusterOperator) {
	available := configv1.ConditionTrue
	if isTrue(co, configv1.OperatorDegraded) {
		available = configv1.ConditionFalse // want "Available is made False because the operator is Degraded"
	}
	set(co, configv1.OperatorAvailable, available)
}

func followsProgressing(co *configv1.ClusterOperator) {
	if isTrue(co, configv1.OperatorProgressing) {
		set(co, configv1.OperatorAvailable, configv1.ConditionFalse) // want "because the operator is Progressing"
	}
}

type outcome struct {
	task string
	err  error
}

func followsError(co *configv1.ClusterOperator, result outcome) {
	available := configv1.ConditionTrue
	if result.err != nil && result.task != "Pools" {
		available = configv1.ConditionFalse // want "because a sync failed"
	}
	set(co, configv1.OperatorAvailable, available)
}

func inOneBreath(co *configv1.ClusterOperator) {
	set(co, configv1.OperatorDegraded, configv1.ConditionTrue)
	set(co, configv1.OperatorAvailable, configv1.ConditionFalse) // want "because the operator is Degraded"
}

func progressing(co *configv1.ClusterOperator) {
	set(co, configv1.OperatorProgressing, configv1.ConditionTrue)
	set(co, configv1.OperatorAvailable, configv1.ConditionFalse) // strict "because the operator is Progressing"
}

type operator struct{ client.Client }

func (o *operator) rollOut(ctx context.Context, d *appsv1.Deployment) error { return o.Update(ctx, d) }

func (o *operator) checkHealth(ctx context.Context, d *appsv1.Deployment) error {
	if err := o.Get(ctx, client.ObjectKeyFromObject(d), d); err != nil {
		return err
	}
	if d.Status.AvailableReplicas == 0 {
		return errors.New("nothing serves")
	}
	return nil
}

func (o *operator) sync(ctx context.Context, co *configv1.ClusterOperator, d *appsv1.Deployment) {
	if err := o.rollOut(ctx, d); err != nil {
		set(co, configv1.OperatorAvailable, configv1.ConditionFalse) // want "because a sync failed"
		return
	}
	if err := o.checkHealth(ctx, d); err != nil {
		set(co, configv1.OperatorDegraded, configv1.ConditionTrue)
		set(co, configv1.OperatorAvailable, configv1.ConditionFalse)
	}
}

func followsOperand(co *configv1.ClusterOperator, d *appsv1.Deployment) {
	if isTrue(co, configv1.OperatorProgressing) && d.Status.AvailableReplicas == 0 {
		set(co, configv1.OperatorAvailable, configv1.ConditionFalse)
	}
}

func firstStart(co *configv1.ClusterOperator, err error) {
	if find(co, configv1.OperatorAvailable) == nil {
		set(co, configv1.OperatorAvailable, configv1.ConditionFalse)
		set(co, configv1.OperatorProgressing, configv1.ConditionTrue)
	}
	if err != nil && !isTrue(co, configv1.OperatorAvailable) {
		set(co, configv1.OperatorAvailable, configv1.ConditionFalse)
	}
}

func sameConditionsOnOtherKind(v *configv1.ClusterVersion, err error) {
	if err != nil {
		v.Status.Conditions = append(v.Status.Conditions, configv1.ClusterOperatorStatusCondition{Type: "Available", Status: "False"}) // strict "because a sync failed"
	}
}

func otherKind(c *api.Cluster) {
	if meta.IsStatusConditionTrue(c.Status.Conditions, "Degraded") {
		meta.SetStatusCondition(&c.Status.Conditions, metav1.Condition{Type: "Available", Status: metav1.ConditionFalse, Reason: "Degraded"}) // strict "because the operator is Degraded"
	}
}
