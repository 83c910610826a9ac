package deadguard

import (
	"context"
	"errors"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"example.com/vet/api"
)

func createInMapOrder(ctx context.Context, c client.Client, w *api.Widget) error {
	d := &appsv1.Deployment{}
	for name := range w.Spec.Selector {
		d.Spec.Template.Spec.Volumes = append(d.Spec.Template.Spec.Volumes, corev1.Volume{Name: name}) // strict "map order"
	}
	return c.Create(ctx, d)
}

func derivativeOfAPointer(ctx context.Context, c client.Client, live *api.Widget, spec *api.WidgetSpec) error {
	if equality.Semantic.DeepDerivative(spec, live.Spec) { // want "spec is a pointer and live.Spec is a value"
		return nil
	}
	live.Spec = *spec
	return c.Update(ctx, live)
}

// Whatever is added to the list, the container that is written out lacks the thresholds.
func WithSidecars(ctx context.Context, c client.Client, key client.ObjectKey) error {
	var extra corev1.PodTemplate
	var live appsv1.Deployment
	if err := errors.Join(c.Get(ctx, key, &extra), c.Get(ctx, key, &live)); err != nil {
		return err
	}
	var spec appsv1.DeploymentSpec
	spec.Template.Spec.Containers = []corev1.Container{{Name: "app", LivenessProbe: &corev1.Probe{PeriodSeconds: 5}}}
	spec.Template.Spec.Containers = append(spec.Template.Spec.Containers, extra.Template.Spec.Containers...)
	if equality.Semantic.DeepDerivative(spec, live.Spec) { // want "spec lacks TimeoutSeconds"
		return nil
	}
	live.Spec = spec
	return c.Update(ctx, &live)
}
