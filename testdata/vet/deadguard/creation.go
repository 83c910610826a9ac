package deadguard

import (
	"context"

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
