package deadguard

import (
	"context"
	"encoding/json"
	"maps"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	"example.com/vet/api"
)

func OptionalField(ctx context.Context, c client.Client, w *api.Widget, d *appsv1.Deployment) {
	_, _ = controllerutil.CreateOrUpdate(ctx, c, d, func() error {
		d.Spec.RevisionHistoryLimit = w.Spec.Replicas // want "gives d.Spec.RevisionHistoryLimit an optional field"
		if w.Spec.Replicas != nil {
			d.Spec.ProgressDeadlineSeconds = w.Spec.Replicas
		}
		return nil
	})
}

func WriteOnly(ctx context.Context, c client.Client, s *corev1.Secret) {
	_, _ = controllerutil.CreateOrUpdate(ctx, c, s, func() error {
		s.StringData = map[string]string{"user": "app"} // want "sets the StringData of s, which the server never returns"
		return nil
	})
}

func WriteOnlyCompared(ctx context.Context, c client.Client, old *corev1.Secret) bool {
	live := &corev1.Secret{}
	_ = c.Get(ctx, client.ObjectKeyFromObject(old), live)
	return maps.Equal(old.StringData, live.StringData) &&
		maps.Equal(map[string]string{"user": "app"}, live.StringData) // want "live.StringData is the StringData of a stored Secret"
}

func OverlaidIfAsked(ctx context.Context, c client.Client, s *corev1.Service, overlay []byte) {
	_, _ = controllerutil.CreateOrUpdate(ctx, c, s, func() error {
		s.Spec.Ports = []corev1.ServicePort{{Port: 80}} // want "lacks Protocol and TargetPort"
		if overlay != nil {
			return json.Unmarshal(overlay, &s.Spec.Ports) // want "replaces s.Spec.Ports with a value that presumably lacks"
		}
		return nil
	})
}

func Derivative(ctx context.Context, c client.Client, key client.ObjectKey) bool {
	live := &appsv1.Deployment{}
	_ = c.Get(ctx, key, live)
	plain := []corev1.Container{{Name: "app"}}
	probed := []corev1.Container{{Name: "app", LivenessProbe: &corev1.Probe{}}}
	return equality.Semantic.DeepDerivative(plain, live.Spec.Template.Spec.Containers) &&
		equality.Semantic.DeepDerivative(probed, live.Spec.Template.Spec.Containers) // want "probed lacks TimeoutSeconds"
}

func CopiedFromAStoredSecret(ctx context.Context, c client.Client, s *corev1.Secret, key client.ObjectKey) {
	source := &corev1.Secret{}
	_ = c.Get(ctx, key, source)
	_, _ = controllerutil.CreateOrUpdate(ctx, c, s, func() error {
		s.Data, s.StringData = source.Data, source.StringData
		return nil
	})
}
