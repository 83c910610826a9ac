package loststatus

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	"example.com/vet/api"
	"example.com/vet/loststatus/helper"
)

var opts metav1.UpdateOptions

type reconciler struct {
	client.Client
	widgets api.WidgetInterface
	widget  *api.Widget
}

func (r *reconciler) plainUpdate(ctx context.Context, w *api.Widget) error {
	w.Status.Phase = "Ready"
	return r.Update(ctx, w) // want `^Update does not store w.Status.Phase, changed at lost.go:24, and no later write does; write it through the status subresource$`
}

func (r *reconciler) created(ctx context.Context) error {
	w := &api.Widget{Status: api.WidgetStatus{Phase: "New"}}
	return r.Create(ctx, w) // want "Create does not store w.Status"
}

func (r *reconciler) builtIn(ctx context.Context, service *corev1.Service, base client.Patch) error {
	helper.Publish(service, "192.0.2.1")
	return r.Patch(ctx, service, base) // want `Patch does not store service.Status.LoadBalancer, changed at loststatus/helper/helper.go:11`
}

func (r *reconciler) noSubresource(ctx context.Context, g *api.Gadget) error {
	g.Status.Phase = "Ready"
	return r.Update(ctx, g)
}

func (r *reconciler) housekeeping(ctx context.Context, w, live *api.Widget) {
	w.Status = api.WidgetStatus{}
	_ = r.Create(ctx, w)
	w.Status = live.Status
	_ = r.Update(ctx, w)
}

func (r *reconciler) addFinalizer(ctx context.Context) error {
	controllerutil.AddFinalizer(r.widget, "example.com/cleanup")
	return r.Update(ctx, r.widget) // want `Update does not store r.widget.Status.Phase, changed at lost.go:56, and its response wipes`
}

func (r *reconciler) wiped(ctx context.Context) error {
	r.widget.Status.Phase = "Pending"
	if err := r.addFinalizer(ctx); err != nil {
		return err
	}
	return helper.SaveStatus(ctx, r.Client, r.widget)
}

func (r *reconciler) keepingStatus(ctx context.Context, w *api.Widget) error {
	status := w.Status
	if err := r.Update(ctx, w); err != nil {
		return err
	}
	w.Status = status
	return nil
}

func (r *reconciler) savedAndPutBack(ctx context.Context, w *api.Widget) error {
	w.Status.Phase = "Pending"
	_ = r.keepingStatus(ctx, w)
	return r.Status().Update(ctx, w)
}

func (r *reconciler) sentFirst(ctx context.Context, w *api.Widget, changed bool) error {
	w.Status.Phase = "Ready"
	if changed {
		_ = helper.SaveStatus(ctx, r.Client, w)
	}
	return r.Update(ctx, w)
}

// A typed client leaves its argument alone.
func (r *reconciler) typed(ctx context.Context, w *api.Widget) {
	w.Status.Phase = "Ready"
	answer, _ := r.widgets.Update(ctx, w, opts)
	w.ResourceVersion = answer.ResourceVersion
	_, _ = r.widgets.UpdateStatus(ctx, w, opts)
}

func (r *reconciler) typedResponseSent(ctx context.Context, w *api.Widget) {
	w.Status.Phase = "Ready"
	w, _ = r.widgets.Update(ctx, w, opts) // want "its response wipes"
	_, _ = r.widgets.UpdateStatus(ctx, w, opts)
}

func (r *reconciler) specThroughStatus(ctx context.Context, w *api.Widget, image string) {
	w.Spec.Image = image
	_, _ = r.widgets.UpdateStatus(ctx, w, opts) // want "UpdateStatus does not store w.Spec.Image, .* send it with Update or Patch"
}

func (r *reconciler) finalizerWiped(ctx context.Context, w *api.Widget) error {
	controllerutil.RemoveFinalizer(w, "example.com/cleanup")
	_ = r.Status().Update(ctx, w) // want "does not store w.Finalizers, .* wipes"
	return r.Update(ctx, w)
}

func (r *reconciler) defaulted(ctx context.Context, w *api.Widget) error {
	if w.Spec.Image == "" {
		w.Spec.Image = "default"
	}
	return r.Status().Update(ctx, w)
}

// Built-in kinds do take metadata through their status.
func (r *reconciler) podLabels(ctx context.Context, pod *corev1.Pod) error {
	pod.Labels["ready"] = "true"
	return r.Status().Update(ctx, pod)
}

func (r *reconciler) sentInstead(ctx context.Context, w *api.Widget) error {
	if controllerutil.AddFinalizer(w, "example.com/cleanup") {
		return r.Update(ctx, w)
	}
	return r.Status().Update(ctx, w)
}

func (r *reconciler) released(ctx context.Context, w *api.Widget) error {
	w.Status.Phase = "Terminating"
	if !w.DeletionTimestamp.IsZero() {
		w.Finalizers = nil
		return r.Update(ctx, w)
	}
	return nil
}

func (r *reconciler) save(ctx context.Context, obj client.Object) error { return r.Update(ctx, obj) }

func (r *reconciler) throughHelperOfAnyKind(ctx context.Context, w *api.Widget) error {
	w.Status.Phase = "Ready"
	return r.save(ctx, w) // want `the write in save \(lost.go:\d+\) does not store w.Status.Phase`
}

func (r *reconciler) finish(ctx context.Context, w *api.Widget) error {
	controllerutil.AddFinalizer(w, "example.com/cleanup")
	if err := r.Update(ctx, w); err != nil { // want "does not store w.Status.Phase, .* wipes"
		return err
	}
	return r.Status().Update(ctx, w)
}

func (r *reconciler) bothWritesInOneCallee(ctx context.Context, w *api.Widget) error {
	w.Status.Phase = "Pending"
	return r.finish(ctx, w)
}

func (r *reconciler) inMutateFunction(ctx context.Context, w *api.Widget) error {
	_, err := controllerutil.CreateOrUpdate(ctx, r.Client, w, func() error { // want "CreateOrUpdate does not store w.Status.Phase"
		w.Status.Phase = "Ready"
		return nil
	})
	return err
}

func (r *reconciler) createdWithZero(ctx context.Context) error {
	w := &api.Widget{}
	w.Status.ReadyReplicas = 0
	return r.Create(ctx, w)
}
