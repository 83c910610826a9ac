// Package listed puts its list of steps together as it goes.
package listed

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"example.com/vet/api"
)

type step func(context.Context, *api.Widget) error

type reconciler struct{ client.Client }

func (r *reconciler) hold(ctx context.Context, w *api.Widget) error {
	controllerutil.AddFinalizer(w, "example.com/hold")
	return r.Update(ctx, w) // want "on every pass"
}

func (r *reconciler) check(ctx context.Context, w *api.Widget) error {
	return r.Get(ctx, client.ObjectKeyFromObject(w), &corev1.Secret{})
}

func (r *reconciler) release(ctx context.Context, w *api.Widget) error {
	controllerutil.RemoveFinalizer(w, "example.com/hold")
	return r.Update(ctx, w) // strict "with no test"
}

func (r *reconciler) Reconcile(ctx context.Context, req reconcile.Request) (reconcile.Result, error) {
	w := &api.Widget{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return reconcile.Result{}, err
	}
	steps := []step{r.hold}
	if req.Namespace != "" {
		steps = append(steps, r.check)
	}
	if !w.DeletionTimestamp.IsZero() {
		steps = []step{r.release}
	}
	for _, next := range steps {
		if err := next(ctx, w); err != nil {
			return reconcile.Result{}, err
		}
	}
	return reconcile.Result{}, nil
}
