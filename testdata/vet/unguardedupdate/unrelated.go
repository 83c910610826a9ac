package unguardedupdate

import (
	"context"
	"errors"
	"reflect"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"example.com/vet/api"
)

var turns sync.Map

type locking struct{ client.Client }

func (r *locking) Reconcile(ctx context.Context, req reconcile.Request) (reconcile.Result, error) {
	w := &api.Widget{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return reconcile.Result{}, err
	}
	turn, _ := turns.LoadOrStore(req, new(sync.Mutex))
	if !turn.(*sync.Mutex).TryLock() {
		return reconcile.Result{RequeueAfter: time.Second}, nil
	}
	return reconcile.Result{}, r.Status().Update(ctx, w) // want "on every pass"
}

type resigning struct{ client.Client }

func (r *resigning) Reconcile(ctx context.Context, req reconcile.Request) (reconcile.Result, error) {
	w := &api.Widget{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return reconcile.Result{}, err
	}
	if err := r.Get(ctx, req.NamespacedName, &corev1.Secret{}); err != nil {
		w.Status.Phase = "NoKey"
		return reconcile.Result{}, r.Status().Update(ctx, w) // strict "on every pass that fails"
	}
	if err := r.Get(ctx, req.NamespacedName, &corev1.ConfigMap{}); err != nil {
		w.Status.Phase = "No settings at " + time.Now().String()
		return reconcile.Result{}, r.Status().Update(ctx, w) // want "on every pass that fails"
	}
	return reconcile.Result{}, nil
}

type nilIfSame struct{ client.Client }

func (r *nilIfSame) Reconcile(ctx context.Context, req reconcile.Request) (reconcile.Result, error) {
	w := &api.Widget{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return reconcile.Result{}, err
	}
	if changed := withImage(w, req.Name); changed != nil {
		return reconcile.Result{}, r.Update(ctx, changed)
	}
	return reconcile.Result{}, nil
}

func withImage(w *api.Widget, image string) *api.Widget {
	if w.Spec.Image == image {
		return nil
	}
	w.Spec.Image = image
	return w
}

type starting struct {
	client.Client
	migrated map[string]bool
}

func (r *starting) Reconcile(ctx context.Context, req reconcile.Request) (reconcile.Result, error) {
	w := &api.Widget{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return reconcile.Result{}, err
	}
	if w.Status.Phase == "Pending" {
		w.Status.Phase = "Starting"
		if err := r.Status().Update(ctx, w); err != nil {
			return reconcile.Result{}, err
		}
		if r.migrated[w.Status.Phase] {
			return reconcile.Result{Requeue: true}, nil
		}
	}
	w.Status.Phase = "Running"
	return reconcile.Result{}, r.Status().Update(ctx, w) // want "on every pass"
}

type holding struct{ client.Client }

// What comes after the step that adds a finalizer runs on every later pass.
func (r *holding) Reconcile(ctx context.Context, req reconcile.Request) (reconcile.Result, error) {
	w := &api.Widget{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return reconcile.Result{}, err
	}
	if !controllerutil.ContainsFinalizer(w, "example.com/hold") {
		controllerutil.AddFinalizer(w, "example.com/hold")
		return reconcile.Result{Requeue: true}, r.Update(ctx, w)
	}
	if err := r.setImage(ctx, w); err != nil {
		return reconcile.Result{}, err
	}
	w.Status.Phase, w.Status.ObservedGeneration, w.Status.ReadyReplicas = "Running", w.Generation, 1
	return reconcile.Result{}, r.Status().Update(ctx, w) // want "on every pass"
}

func (r *holding) setImage(ctx context.Context, w *api.Widget) error {
	if w.Spec.Image != "" {
		return nil
	}
	w.Spec.Image = "app"
	return r.Update(ctx, w)
}

type polling struct{ client.Client }

func (r *polling) Reconcile(ctx context.Context, req reconcile.Request) (reconcile.Result, error) {
	w := &api.Widget{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return reconcile.Result{}, err
	}
	before := w.Status.DeepCopy()
	w.Status.Phase = "Running"
	if reflect.DeepEqual(before, &w.Status) {
		return reconcile.Result{Requeue: true}, nil
	}
	return reconcile.Result{Requeue: true}, r.Status().Update(ctx, w)
}

type waiting struct {
	client.Client
	backends map[string]bool
}

func (r *waiting) register(name string) { r.backends[name] = true }

func (r *waiting) rotate(ctx context.Context, w *api.Widget) (time.Duration, error) {
	if w.Status.Phase == "Rotating" {
		return time.Minute, r.Delete(ctx, &corev1.Secret{})
	}
	return 0, nil
}

func (r *waiting) drain(ctx context.Context, w *api.Widget) (reconcile.Result, error) {
	if w.Status.Phase == "Draining" {
		return reconcile.Result{RequeueAfter: time.Minute}, r.Delete(ctx, &corev1.Pod{})
	}
	return reconcile.Result{}, nil
}

func (r *waiting) complain(context.Context, error) (reconcile.Result, error) {
	return reconcile.Result{}, nil
}

// No object stays at a step that asks for another pass, or at an error.
func (r *waiting) Reconcile(ctx context.Context, req reconcile.Request) (reconcile.Result, error) {
	w := &api.Widget{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return reconcile.Result{}, err
	}
	if !r.backends[w.Namespace] {
		return r.complain(ctx, errors.New("no such backend"))
	}
	if wait, err := r.rotate(ctx, w); err != nil {
		return reconcile.Result{}, err
	} else if wait > 0 {
		return reconcile.Result{RequeueAfter: wait}, nil
	}
	if result, err := r.drain(ctx, w); err != nil || !result.IsZero() {
		return result, err
	}
	w.Status.Phase = "Ready"
	return reconcile.Result{}, r.Status().Update(ctx, w) // want "no test"
}
