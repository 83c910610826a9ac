package loststatus

import (
	"context"
	"reflect"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"example.com/vet/api"
)

func copiedLate(ctx context.Context, c client.Client, w *api.Widget) error {
	w.Status.Phase = "Ready"
	return c.Status().Patch(ctx, w, client.MergeFrom(w.DeepCopy())) // want "copied at omitted.go:\\d+, after the change at"
}

func copiedBetween(ctx context.Context, c client.Client, w *api.Widget) error {
	w.Status.Phase = "Ready"
	patch := client.MergeFrom(w.DeepCopy())
	w.Status.ReadyReplicas = 1
	return c.Status().Patch(ctx, w, patch) // want "so the patch leaves that out"
}

func copiedAtOnce(ctx context.Context, c client.Client, o client.Object) error {
	return c.Patch(ctx, o, client.MergeFrom(o.DeepCopyObject().(client.Object))) // want "nothing changes after that"
}

func neverCopied(ctx context.Context, c client.Client, w *api.Widget) error {
	patch := client.MergeFrom(w)
	w.Spec.Image = "app:2"
	return c.Patch(ctx, w, patch) // want "is the object itself"
}

func copiedInTime(ctx context.Context, c client.Client, w *api.Widget, edit func(*api.Widget)) error {
	patch := client.MergeFrom(w.DeepCopy())
	edit(w)
	return c.Patch(ctx, w, patch)
}

func setByReflection(ctx context.Context, c client.Client, w *api.Widget) error {
	patch := client.MergeFrom(w.DeepCopy())
	setText(&w.Status.Phase, "Ready")
	return c.Status().Patch(ctx, w, patch)
}

func setText(target any, text string) { reflect.ValueOf(target).Elem().SetString(text) }

func defaultedFirst(ctx context.Context, c client.Client, w *api.Widget) error {
	w.Spec.Image = "app:1"
	patch := client.MergeFrom(w.DeepCopy())
	w.Spec.Replicas = new(int32(2))
	return c.Patch(ctx, w, patch)
}

type forgetful struct{ client.Client }

func (r *forgetful) Reconcile(ctx context.Context, req reconcile.Request) (reconcile.Result, error) {
	w := &api.Widget{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return reconcile.Result{}, err
	}
	if err := r.Get(ctx, req.NamespacedName, &corev1.Secret{}); err != nil {
		w.Status.Phase = "NoKey" // want "the pass ends with no write"
		log.FromContext(ctx).Error(err, "no key", "phase", w.Status.Phase)
		return reconcile.Result{}, err
	}
	w.Status.Phase = "Ready"
	return reconcile.Result{}, r.Status().Update(ctx, w)
}

type deferring struct{ client.Client }

func (r *deferring) Reconcile(ctx context.Context, req reconcile.Request) (reconcile.Result, error) {
	w := &api.Widget{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return reconcile.Result{}, err
	}
	defer func() { _ = r.Status().Update(ctx, w) }()
	w.Status.Phase = "Ready"
	return reconcile.Result{}, nil
}
