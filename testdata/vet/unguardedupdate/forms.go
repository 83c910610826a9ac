package unguardedupdate

import (
	"context"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/dynamic"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"example.com/vet/api"
	"example.com/vet/unguardedupdate/helper"
)

// Scaffolded has the shape that most reconcilers start from.
type Scaffolded struct{ client.Client }

func (r *Scaffolded) Reconcile(ctx context.Context, req reconcile.Request) (result reconcile.Result, err error) {
	widget := &api.Widget{}
	if err := r.Get(ctx, req.NamespacedName, widget); err != nil {
		return result, client.IgnoreNotFound(err)
	}
	if len(widget.Status.Conditions) == 0 {
		meta.SetStatusCondition(&widget.Status.Conditions, metav1.Condition{Type: "Ready"})
		return result, r.Status().Update(ctx, widget)
	}
	if !controllerutil.ContainsFinalizer(widget, finalizer) {
		controllerutil.AddFinalizer(widget, finalizer)
		return result, r.Update(ctx, widget)
	}
	if widget.GetDeletionTimestamp() != nil {
		controllerutil.RemoveFinalizer(widget, finalizer)
		return result, r.Update(ctx, widget)
	}

	config := &corev1.ConfigMap{}
	if err := r.Get(ctx, req.NamespacedName, config); apierrors.IsNotFound(err) {
		return reconcile.Result{RequeueAfter: time.Second}, r.Create(ctx, config)
	}
	if config.Data["image"] != widget.Spec.Image {
		config.Data["image"] = widget.Spec.Image
		return result, r.Update(ctx, config)
	}
	if !meta.IsStatusConditionTrue(widget.Status.Conditions, "Configured") {
		meta.SetStatusCondition(&widget.Status.Conditions, metav1.Condition{Type: "Configured"})
		_ = r.Status().Update(ctx, widget)
	}
	meta.SetStatusCondition(&widget.Status.Conditions, metav1.Condition{Type: "Ready"})
	return result, r.Status().Update(ctx, widget) // want `sends widget`
}

type Deferred struct {
	client.Client
	dynamic dynamic.ResourceInterface
}

func (r *Deferred) Reconcile(ctx context.Context, req reconcile.Request) (result reconcile.Result, err error) {
	widget := &api.Widget{}
	if err := r.Get(ctx, req.NamespacedName, widget); err != nil {
		return result, err
	}
	defer func() {
		err = r.Status().Update(ctx, widget) // want `sends widget`
	}()
	r.untyped(ctx, req.Name)
	r.phases(ctx, widget, &corev1.ConfigMap{})
	if result, err = r.step(ctx, widget); err != nil || !result.IsZero() {
		return result, err
	}
	if _, err := controllerutil.CreateOrUpdate(ctx, r.Client, &corev1.ConfigMap{}, func() error { return nil }); err != nil {
		return result, err
	}
	widget.Status.Phase = "Ready"
	return result, r.Status().Update(ctx, widget) // want `sends widget`
}

func (r *Deferred) step(ctx context.Context, widget *api.Widget) (reconcile.Result, error) {
	var pod corev1.Pod
	if err := r.Get(ctx, client.ObjectKeyFromObject(widget), &pod); err != nil {
		return reconcile.Result{}, err
	}
	if pod.Status.Phase != corev1.PodRunning {
		return reconcile.Result{RequeueAfter: time.Second}, nil
	}
	return reconcile.Result{}, nil
}

func (r *Deferred) phases(ctx context.Context, widget *api.Widget, config *corev1.ConfigMap) {
	switch {
	case !widget.DeletionTimestamp.IsZero():
		_ = r.Update(ctx, config) // strict `sends config`
	case widget.Spec.Image != "":
		_ = r.Update(ctx, config) // want `sends config`
	case widget.Status.Phase == "New":
		_ = r.Update(ctx, config) // strict `sends config`
	}
}

func (r *Deferred) untyped(ctx context.Context, name string) {
	live, err := r.dynamic.Get(ctx, name, metav1.GetOptions{})
	if err != nil {
		return
	}
	if phase, _, _ := unstructured.NestedString(live.Object, "status", "phase"); phase != "Ready" {
		_ = unstructured.SetNestedField(live.Object, "Ready", "status", "phase")
		_, _ = r.dynamic.UpdateStatus(ctx, live, metav1.UpdateOptions{})
	}
	live.SetLabels(map[string]string{"a": "b"})
	_, _ = r.dynamic.Update(ctx, live, metav1.UpdateOptions{}) // want `sends live`
}

// Worker is driven by a controller in another package.
type Worker struct{ client.Client }

func (w *Worker) Sync(ctx context.Context, key string) error {
	return w.Update(ctx, &corev1.ConfigMap{}) // want `on every pass`
}

var _ helper.Syncer = (*Worker)(nil)
