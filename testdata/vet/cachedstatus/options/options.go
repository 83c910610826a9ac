// Package options tells the manager's client what to read from its cache.
package options

import (
	"context"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"example.com/vet/api"
)

var options = manager.Options{Client: client.Options{Cache: &client.CacheOptions{DisableFor: []client.Object{&api.Widget{}}, Unstructured: true}}}

type reconciler struct{ client.Client }

func (r *reconciler) Reconcile(ctx context.Context, req reconcile.Request) (reconcile.Result, error) {
	w := &api.Widget{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return reconcile.Result{}, err
	}
	u := &unstructured.Unstructured{}
	if err := r.Get(ctx, req.NamespacedName, u); err != nil {
		return reconcile.Result{}, err
	}
	if err := r.Status().Update(ctx, u); err != nil { // want "cached client"
		return reconcile.Result{}, err
	}
	return reconcile.Result{}, r.Status().Update(ctx, w)
}

func rehearse(ctx context.Context, config *rest.Config, lister api.WidgetLister) error {
	w, _ := lister.Get("a")
	c, _ := client.New(config, client.Options{DryRun: new(true)})
	return c.Status().Update(ctx, w.DeepCopy())
}
