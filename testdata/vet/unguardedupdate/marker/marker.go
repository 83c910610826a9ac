// Package marker has one interface with an implementation for each kind.
package marker

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"example.com/vet/api"
)

type Marker interface {
	Mark(ctx context.Context, obj client.Object) error
}

type Widgets struct{ client.Client }

func (m Widgets) Mark(ctx context.Context, obj client.Object) error {
	var w api.Widget
	if err := m.Get(ctx, client.ObjectKeyFromObject(obj), &w); err != nil {
		return err
	}
	w.Status.Phase = "Marked"
	return m.Status().Update(ctx, &w)
}

type Pods struct{ client.Client }

func (m Pods) Mark(ctx context.Context, obj client.Object) error {
	var pod corev1.Pod
	if err := m.Get(ctx, client.ObjectKeyFromObject(obj), &pod); err != nil {
		return err
	}
	pod.Status.Message = "marked"
	return m.Status().Update(ctx, &pod)
}
