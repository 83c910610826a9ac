// Package skeleton reads an object for a function that its user puts in a field.
package skeleton

import (
	"context"

	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"example.com/vet/api"
)

type Skeleton struct {
	Client client.Client
	Sync   func(context.Context, *api.Widget) error
}

func (s *Skeleton) Reconcile(ctx context.Context, req reconcile.Request) (reconcile.Result, error) {
	w := &api.Widget{}
	if err := s.Client.Get(ctx, req.NamespacedName, w); err != nil {
		return reconcile.Result{}, err
	}
	return reconcile.Result{}, s.Sync(ctx, w)
}
