package cachedstatus

import (
	"context"
	"fmt"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"example.com/vet/api"
	"example.com/vet/cachedstatus/helper"
)

type narrowed interface {
	Get(ctx context.Context, key client.ObjectKey, obj client.Object, opts ...client.GetOption) error
	Status() client.SubResourceWriter
}

type Reconciler struct {
	client.Client
	reader client.Reader
	second client.Client
	either client.Client
	narrow narrowed
}

func (r *Reconciler) Setup(mgr ctrl.Manager, cached bool) {
	r.reader = mgr.GetAPIReader()
	r.second, _ = client.New(mgr.GetConfig(), client.Options{})
	r.either = r.second
	if cached {
		r.either = mgr.GetClient()
	}
}

func (r *Reconciler) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	var w api.Widget
	if err := r.Get(ctx, req.NamespacedName, &w); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if err := (&scope{r, &w}).finish(ctx); err != nil {
		return ctrl.Result{}, err
	}
	return ctrl.Result{}, nil
}

type scope struct {
	r      *Reconciler
	widget *api.Widget
}

func (s *scope) finish(ctx context.Context) error {
	return s.r.Status().Update(ctx, s.widget) // want `^Status\(\).Update sends s.widget, read through the cached client at runtime.go:40`
}

func (r *Reconciler) deferred(ctx context.Context, key client.ObjectKey) (err error) {
	w := &api.Widget{}
	defer func() {
		err = r.Status().Update(ctx, w) // want "cached client"
	}()
	return r.Get(ctx, key, w)
}

func (r *Reconciler) listed(ctx context.Context) {
	var list api.WidgetList
	_ = r.List(ctx, &list)
	for i := range list.Items {
		_ = r.Status().Update(ctx, &list.Items[i]) // strict `cached client`
	}
	for _, w := range list.Items {
		_ = r.SubResource("status").Update(ctx, &w) // want "cached client"
	}
}

func (r *Reconciler) narrowedClient(ctx context.Context, key client.ObjectKey) error {
	w := &api.Widget{}
	_ = r.narrow.Get(ctx, key, w)
	return r.narrow.Status().Update(ctx, w) // want "cached client"
}

func (r *Reconciler) notCached(ctx context.Context, key client.ObjectKey) {
	w := &api.Widget{}
	_ = r.Get(ctx, key, w)
	_ = r.reader.Get(ctx, key, w)
	_ = r.Status().Update(ctx, w)

	_ = r.second.Get(ctx, key, w)
	_ = r.Status().Update(ctx, w)

	_ = r.either.Get(ctx, key, w)
	_ = r.Status().Update(ctx, w)

	_ = r.Get(ctx, key, w)
	_ = r.Update(ctx, w)
	_ = r.Status().Update(ctx, w)

	u := &unstructured.Unstructured{}
	_ = r.Get(ctx, key, u)
	_ = r.Status().Update(ctx, u)

	fetched, _ := helper.Fetch(ctx, r.reader, key)
	_ = r.Status().Update(ctx, fetched)
	_ = helper.Touch(ctx, r.second, key)
}

func (r *Reconciler) otherVerbs(ctx context.Context, key client.ObjectKey) {
	w, _ := helper.Fetch(ctx, r.Client, key)
	_ = r.Status().Patch(ctx, w.DeepCopy(), client.MergeFrom(w))
	_ = r.Status().Update(ctx, w.DeepCopy(), client.DryRunAll)
	_ = r.SubResource("scale").Update(ctx, w)
}

func (r *Reconciler) handled(ctx context.Context, key client.ObjectKey) error {
	w, _ := helper.Fetch(ctx, r, key)
	err := fmt.Errorf("status: %w", r.Status().Update(ctx, w.DeepCopy())) // strict "conflict to handle"
	if apierrors.IsConflict(err) {
		return nil
	}
	return helper.IgnoreConflict(r.Status().Update(ctx, w)) // strict "conflict to handle"
}

func (r *Reconciler) throughHelpers(ctx context.Context, key client.ObjectKey) {
	w, _ := helper.Fetch(ctx, r.Client, key)
	_ = helper.Accepted(ctx, r.Client, w.DeepCopy())
	_ = helper.Save(ctx, r.Client, w.DeepCopy()) // want `Save \(cachedstatus/helper/helper.go:22\) sends w.DeepCopy.., read through the cached client at runtime.go:125,`
	_ = helper.Save(ctx, r.Client, w)
	_ = helper.Touch(ctx, r.Client, key) // want `Touch \(cachedstatus/helper/helper.go:30\) sends an object, read through the cached client at cachedstatus/helper/helper.go:27,`
}

// A command's client has no cache.
func command(ctx context.Context, c client.Client, key client.ObjectKey) error {
	w := &api.Widget{}
	_ = c.Get(ctx, key, w)
	return c.Status().Update(ctx, w)
}

type objectReconciler struct{ client.Client }

func (r *objectReconciler) Reconcile(ctx context.Context, w *api.Widget) (ctrl.Result, error) {
	return ctrl.Result{}, r.Status().Update(ctx, w) // want "given to the reconciler from the cache"
}

func (r *Reconciler) methodValue(ctx context.Context, key client.ObjectKey) error {
	update := r.Status().Update
	w, _ := helper.Fetch(ctx, r.Client, key)
	return update(ctx, w) // want "sends w, read through the cached client"
}
