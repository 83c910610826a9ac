package cachedstatus

import (
	"context"

	"github.com/avast/retry-go/v4"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"example.com/vet/api"
)

type holding struct {
	client.Client
	workload client.Client // of another cluster, wired in another package
	widget   *api.Widget
}

func (r *holding) load(ctx context.Context, key client.ObjectKey) error {
	r.widget = &api.Widget{}
	return r.Get(ctx, key, r.widget)
}

func (r *holding) Reconcile(ctx context.Context, req reconcile.Request) (reconcile.Result, error) {
	if err := r.load(ctx, req.NamespacedName); err != nil {
		return reconcile.Result{}, err
	}
	return reconcile.Result{}, r.Status().Update(ctx, r.widget) // want "sends r.widget, read through the cached client at held.go:21"
}

func (r *holding) secondClient(ctx context.Context, key client.ObjectKey) error {
	w := &api.Widget{}
	_ = r.workload.Get(ctx, key, w)
	return r.workload.Status().Update(ctx, w)
}

func (r *holding) retriedByALibrary(ctx context.Context, key client.ObjectKey) error {
	return retry.Do(func() error {
		w := &api.Widget{}
		_ = r.Get(ctx, key, w)
		return r.Status().Update(ctx, w) // strict "a conflict to handle"
	})
}

func (r *holding) retriedOnAnyError(ctx context.Context, key client.ObjectKey) (err error) {
	for range 3 {
		w := &api.Widget{}
		_ = r.Get(ctx, key, w)
		if err = r.Status().Update(ctx, w); err == nil { // strict "a conflict to handle"
			break
		}
	}
	return err
}

func (r *holding) repeatedWithNoRead(ctx context.Context, key client.ObjectKey) (err error) {
	w := &api.Widget{}
	_ = r.Get(ctx, key, w)
	for range 3 {
		if err = r.Status().Update(ctx, w); err == nil { // want "so it conflicts"
			break
		}
	}
	return err
}
