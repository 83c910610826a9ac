package unguardedupdate

import (
	"context"
	"errors"
	"slices"

	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"example.com/vet/api"
)

var errNoLeader = errors.New("no leader")

type electing struct {
	client.Client
	findLeader func(*api.Widget) error
}

func (r *electing) Reconcile(ctx context.Context, req reconcile.Request) (reconcile.Result, error) {
	w := &api.Widget{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return reconcile.Result{}, err
	}
	if w.DeletionTimestamp != nil {
		w.Finalizers = slices.DeleteFunc(w.Finalizers, func(name string) bool { return name == "example.com/leader" })
		return reconcile.Result{}, r.Update(ctx, w) // strict "no test"
	}
	err := r.findLeader(w)
	if errors.Is(err, errNoLeader) {
		w.Status.Phase = "Elected"
		return reconcile.Result{}, r.Status().Update(ctx, w) // strict "no test"
	}
	if err != nil && !errors.Is(err, context.Canceled) {
		return reconcile.Result{}, err
	}
	w.Status.Phase = "Led"
	return reconcile.Result{}, r.Status().Update(ctx, w) // want "no test"
}
