// Package shared has two controllers that report through one helper.
package shared

import (
	"context"

	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"example.com/vet/api"
	"example.com/vet/unlockedpatch/shared/report"
)

type routing struct{ client.Client }

func (r *routing) Reconcile(ctx context.Context, req reconcile.Request) (reconcile.Result, error) {
	w := &api.Widget{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return reconcile.Result{}, err
	}
	return reconcile.Result{}, report.Passed(ctx, r.Client, w, "Routed") // want "replaces all conditions"
}

type signing struct{ client.Client }

func (r *signing) Reconcile(ctx context.Context, req reconcile.Request) (reconcile.Result, error) {
	w := &api.Widget{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return reconcile.Result{}, err
	}
	return reconcile.Result{}, report.Passed(ctx, r.Client, w, "Signed")
}
