package loststatus

import (
	"context"
	"errors"

	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"example.com/vet/api"
	"example.com/vet/loststatus/helper"
)

func isPaused(w *api.Widget) bool {
	if w.Spec.Image == "" {
		w.Status.Phase = "Paused"
		return true
	}
	return false
}

type stopping struct{ client.Client }

func (r *stopping) Reconcile(ctx context.Context, req reconcile.Request) (reconcile.Result, error) {
	w := &api.Widget{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return reconcile.Result{}, err
	}
	if err := helper.RequireKey(ctx, r.Client, w); err != nil { // want `changes the status at loststatus/helper/patches.go:\d+, and on the answer`
		return reconcile.Result{}, err
	}
	if isPaused(w) { // strict "and on the answer"
		return reconcile.Result{}, nil
	}
	return reconcile.Result{}, r.Status().Update(ctx, w)
}

type reporting struct{ client.Client }

func (r *reporting) Reconcile(ctx context.Context, req reconcile.Request) (reconcile.Result, error) {
	w := &api.Widget{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return reconcile.Result{}, err
	}
	if err := helper.RequireKey(ctx, r.Client, w); err != nil {
		return reconcile.Result{}, errors.Join(err, r.Status().Update(ctx, w))
	}
	return reconcile.Result{}, nil
}

type closing struct{ client.Client }

func (r *closing) Reconcile(ctx context.Context, req reconcile.Request) (reconcile.Result, error) {
	w := &api.Widget{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return reconcile.Result{}, err
	}
	defer helper.NewPatcher(r.Client, w).SendStatus(ctx)
	return reconcile.Result{}, helper.RequireKey(ctx, r.Client, w)
}

type pass struct{ widget *api.Widget }

func (p *pass) count() { p.widget.Status.ReadyReplicas = 1 }

type counting struct{ client.Client }

func (r *counting) Reconcile(ctx context.Context, req reconcile.Request) (reconcile.Result, error) {
	w := &api.Widget{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return reconcile.Result{}, err
	}
	p := &pass{widget: w}
	if err := r.Status().Update(ctx, w); err != nil {
		return reconcile.Result{}, err
	}
	p.count() // want "the pass ends with no write"
	return reconcile.Result{}, nil
}

type waiting struct{ client.Client }

func (r *waiting) Reconcile(ctx context.Context, req reconcile.Request) (reconcile.Result, error) {
	w := &api.Widget{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return reconcile.Result{}, err
	}
	if helper.Key(ctx, r.Client, w) == nil { // want "and on the answer"
		return reconcile.Result{}, nil
	}
	return reconcile.Result{}, r.Status().Update(ctx, w)
}

func register(w *api.Widget) (changed bool) {
	if w.Spec.Image == "" {
		w.Status.Phase = "Registering"
		return true
	}
	return false
}

func dropLabels(ctx context.Context, c client.Client, w *api.Widget) error {
	w.Labels = nil
	return c.Update(ctx, w) // strict "its response wipes the change"
}

func oneStepOrTheOther(ctx context.Context, c client.Client, w *api.Widget) error {
	if !register(w) {
		_ = dropLabels(ctx, c, w)
	}
	return c.Status().Update(ctx, w)
}
