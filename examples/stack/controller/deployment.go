package controller

import (
	"context"
	"fmt"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/statuskit/statuskit/examples/internal/workload"
	v1 "github.com/statuskit/statuskit/examples/stack/api/v1"
)

// deploy returns a component's Deployment, having given it the Stack's version.
// With an error, it returns one with the status that is known, which may be empty.
func (r *Reconciler) deploy(ctx context.Context, stack *v1.Stack, component string) (*appsv1.Deployment, error) {
	key := client.ObjectKey{Namespace: stack.Namespace, Name: stack.Name + "-" + component}
	image := component + ":" + stack.Spec.Version

	deployment := &appsv1.Deployment{}
	err := r.Get(ctx, key, deployment)
	if apierrors.IsNotFound(err) {
		created := workload.Deployment(key.Namespace, key.Name, image, 1)
		if err := ctrl.SetControllerReference(stack, created, r.Scheme()); err != nil {
			return created, err
		}
		return created, client.IgnoreAlreadyExists(r.Create(ctx, created))
	}
	if err != nil || deployment.Spec.Template.Spec.Containers[0].Image == image {
		return deployment, err
	}
	patch := client.StrategicMergeFrom(deployment.DeepCopy())
	deployment.Spec.Template.Spec.Containers[0].Image = image
	return deployment, r.Patch(ctx, deployment, patch)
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
