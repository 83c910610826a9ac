package controller

import (
	"context"
	"errors"
	"fmt"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/statuskit/statuskit/examples/internal/workload"
	v1 "github.com/statuskit/statuskit/examples/stack/api/v1"
	"github.com/statuskit/statuskit/examples/stack/controller/status/children"
)

// deploy returns a component's Deployment, having given it the Stack's version.
// With an error, it returns one with the status that is known, which may be empty.
func (r *Reconciler) deploy(ctx context.Context, stack *v1.Stack, component string) (*appsv1.Deployment, error) {
	deployment := workload.Deployment(stack.Namespace, stack.Name+"-"+component, component+":"+stack.Spec.Version, 1)
	result, err := r.children.Apply(ctx, r.Client, stack, deployment, children.CreateOnly("spec.replicas"))
	if err != nil {
		// The old version may well be serving.
		return deployment, errors.Join(err, client.IgnoreNotFound(r.Get(ctx, client.ObjectKeyFromObject(deployment), deployment)))
	}
	announceReverts(r.recorder, stack, deployment, result.Reverted)
	return deployment, nil
}

// serving reports whether a replica of any version is available.
func serving(d *appsv1.Deployment) bool {
	return d.Status.AvailableReplicas > 0
}

// rolledOut reports whether only replicas of the latest version are left, all available.
func rolledOut(d *appsv1.Deployment) bool {
	s, want := d.Status, *d.Spec.Replicas
	return s.ObservedGeneration == d.Generation && s.Replicas == want && s.UpdatedReplicas == want && s.AvailableReplicas == want
}

// failure returns why the latest version cannot be rolled out, or nil.
func failure(d *appsv1.Deployment) error {
	for _, c := range d.Status.Conditions {
		if c.Type == appsv1.DeploymentProgressing && c.Status == corev1.ConditionFalse && d.Status.ObservedGeneration == d.Generation {
			return fmt.Errorf("%s: %s", d.Name, c.Message)
		}
	}
	return nil
}
