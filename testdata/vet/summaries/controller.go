// Package summaries is the subject of the golden test in internal/model.
package summaries

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"example.com/vet/api"
	"example.com/vet/summaries/store"
)

type reconciler struct{ client.Client }

func (r *reconciler) Reconcile(ctx context.Context, req reconcile.Request) (reconcile.Result, error) {
	w := &api.Widget{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return reconcile.Result{}, err
	}
	if store.IsGoing(w) {
		w.Finalizers = nil
		return reconcile.Result{}, r.Update(ctx, w)
	}
	before := w.Status.Phase
	w.Status.Phase = "Ready"
	if w.Spec.Image == "" {
		return reconcile.Result{}, store.Insist(func() error { return store.Save(ctx, r.Client, w, before != w.Status.Phase) })
	}
	r.expose(ctx, req.NamespacedName)
	return reconcile.Result{}, r.publish(ctx, w, 3)
}

func (r *reconciler) publish(ctx context.Context, w *api.Widget, depth int) error {
	if depth > 0 {
		return r.publish(ctx, w, depth-1)
	}
	return store.Save(ctx, r.Client, w, true)
}

func (r *reconciler) expose(ctx context.Context, key client.ObjectKey) {
	live, desired := &corev1.Service{}, &corev1.Service{Spec: corev1.ServiceSpec{Ports: []corev1.ServicePort{{Port: 80}}}}
	if r.Get(ctx, key, live) == nil && !store.SamePorts(live, desired) {
		store.Relabel(live)
		_ = r.Update(ctx, live)
	}
}
