package helper

import (
	"context"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"example.com/vet/api"
)

func SendStatus(ctx context.Context, c client.Client, obj, base client.Object) error {
	return c.Status().Patch(ctx, obj, client.MergeFrom(base))
}

func MarkCopy(ctx context.Context, c client.Client, w *api.Widget) error {
	next := w.DeepCopy()
	next.Status.Phase = "Marked"
	return c.Status().Patch(ctx, next, client.MergeFrom(w))
}

type Patcher struct {
	client       client.Client
	base, object client.Object
}

func NewPatcher(c client.Client, obj client.Object) *Patcher {
	return &Patcher{c, obj.DeepCopyObject().(client.Object), obj}
}

func (p *Patcher) SendStatus(ctx context.Context) error {
	return p.client.Status().Patch(ctx, p.object, client.MergeFrom(p.base))
}

func Edit[T client.Object](ctx context.Context, c client.Client, obj T, edit func(T)) error {
	base := obj.DeepCopyObject().(T)
	edit(obj)
	return c.Patch(ctx, obj, client.MergeFrom(base))
}

func RequireKey(ctx context.Context, c client.Client, w *api.Widget) error {
	if err := c.Get(ctx, client.ObjectKeyFromObject(w), &corev1.Secret{}); err != nil {
		w.Status.Phase = "NoKey"
		return fmt.Errorf("reading the key: %w", err)
	}
	return nil
}

func SetPhase(ctx context.Context, c client.Client, w *api.Widget, phase string) error {
	base := w.DeepCopy()
	w.Status.Phase = phase
	return c.Status().Patch(ctx, w, client.MergeFrom(base))
}

func SendSince(ctx context.Context, c client.Client, w *api.Widget, old api.WidgetStatus) error {
	base := w.DeepCopy()
	base.Status = old
	return c.Status().Patch(ctx, w, client.MergeFrom(base))
}

func Key(ctx context.Context, c client.Client, w *api.Widget) *corev1.Secret {
	key := &corev1.Secret{}
	if err := c.Get(ctx, client.ObjectKeyFromObject(w), key); err != nil {
		w.Status.Phase = "NoKey"
		return nil
	}
	return key
}
