// Package methodvalue guards its write with a method value, whose wrapper is no function of the package.
package methodvalue

import (
	"context"
	"errors"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"example.com/vet/api"
)

func finalizer() string { return "example.com/hold" }

type picker struct{}

func (p *picker) matches(name string) bool { return name == finalizer() }

type reconciler struct {
	client.Client
	picker *picker
}

func (r *reconciler) Reconcile(ctx context.Context, req reconcile.Request) (result reconcile.Result, err error) {
	w := &api.Widget{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return reconcile.Result{}, err
	}
	if slices.ContainsFunc(w.Finalizers, r.picker.matches) {
		w.Finalizers = nil
		err = r.Update(ctx, w)
	}
	return result, errors.Join(err, r.Get(ctx, req.NamespacedName, &corev1.Secret{}))
}
