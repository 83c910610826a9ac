package cachedstatus

import (
	"context"
	"errors"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"example.com/vet/api"
	"example.com/vet/cachedstatus/skeleton"
)

type threeWrites struct{ client.Client }

func (r *threeWrites) Reconcile(ctx context.Context, req reconcile.Request) (reconcile.Result, error) {
	w := &api.Widget{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return reconcile.Result{}, err
	}
	if !w.DeletionTimestamp.IsZero() {
		return reconcile.Result{}, r.Status().Update(ctx, w) // strict "cached client"
	}
	err := r.Get(ctx, req.NamespacedName, &corev1.Secret{})
	if err == nil {
		return reconcile.Result{}, r.Status().Update(ctx, w) // want "cached client"
	}
	return reconcile.Result{}, errors.Join(err, r.Status().Update(ctx, w)) // strict "cached client"
}

type onlyQuiet struct{ client.Client }

func (r *onlyQuiet) Reconcile(ctx context.Context, req reconcile.Request) (reconcile.Result, error) {
	w := &api.Widget{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return reconcile.Result{}, err
	}
	if err := r.Status().Update(ctx, w); err != nil { // want "so it conflicts"
		if !apierrors.IsConflict(err) {
			log.FromContext(ctx).Error(err, "saving")
		}
		return reconcile.Result{}, fmt.Errorf("saving: %w", err)
	}
	return reconcile.Result{}, nil
}

func onSkeleton(c client.Client) reconcile.Reconciler {
	return &skeleton.Skeleton{Client: c, Sync: func(ctx context.Context, w *api.Widget) error {
		return c.Status().Update(ctx, w) // want "given to the reconciler from the cache"
	}}
}

type twoRoutineWrites struct{ client.Client }

func (r *twoRoutineWrites) Reconcile(ctx context.Context, req reconcile.Request) (reconcile.Result, error) {
	w := &api.Widget{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return reconcile.Result{}, err
	}
	w.Status.ObservedGeneration = w.Generation
	if req.Namespace == "" {
		return reconcile.Result{}, r.Status().Update(ctx, w) // strict "cached client"
	}
	w.Status.Phase, w.Status.ReadyReplicas = "Ready", 1
	return reconcile.Result{}, r.Status().Update(ctx, w) // want "cached client"
}
