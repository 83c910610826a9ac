// Package operator is correct. A comment names each fault that can be planted at its line.
package operator

import (
	"context"
	"reflect"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	typed "k8s.io/client-go/kubernetes/typed/core/v1"
	listers "k8s.io/client-go/listers/core/v1"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"example.com/vet/api"
)

type Reconciler struct {
	client.Client
	pods   typed.PodInterface
	lister listers.PodNamespaceLister
}

func (r *Reconciler) Reconcile(ctx context.Context, req reconcile.Request) (reconcile.Result, error) {
	w := &api.Widget{}
	if err := r.Get(ctx, req.NamespacedName, w); apierrors.IsNotFound(err) {
		return reconcile.Result{}, nil
	} else if err != nil {
		return reconcile.Result{}, err
	}
	if !w.DeletionTimestamp.IsZero() {
		return reconcile.Result{}, r.Update(ctx, w)
	}
	if controllerutil.AddFinalizer(w, "example.com/pods") { // plant drop-guard
		return reconcile.Result{}, r.Update(ctx, w)
	}
	before := w.Status.DeepCopy()
	report(w, r.configure(ctx))
	upsert(&w.Status, metav1.Condition{Type: "Seen", Status: "True", Reason: "Seen"})
	if w.Status.Phase == "" {
		w.Status.Phase = "Started"
		meta.SetStatusCondition(&w.Status.Conditions, metav1.Condition{Type: "Started", Status: "True", Reason: "Once"})
	}
	carryTime(&w.Status.Conditions[0], &before.Conditions[0])
	r.guardedTwice(ctx, w, before)
	if reflect.DeepEqual(before, &w.Status) { // plant drop-guard
		return reconcile.Result{}, nil
	}
	return reconcile.Result{}, r.save(ctx, w)
}

func (r *Reconciler) save(ctx context.Context, w *api.Widget) error { return r.Status().Update(ctx, w) }

func (r *Reconciler) guardedTwice(ctx context.Context, w *api.Widget, before *api.WidgetStatus) {
	if w.Status.ObservedGeneration == w.Generation {
		return
	}
	if !reflect.DeepEqual(before, &w.Status) {
		_ = r.save(ctx, w)
	}
}

// RunsOnce is on no reconcile path.
func (r *Reconciler) RunsOnce(ctx context.Context, w, old *api.Widget) {
	meta.SetStatusCondition(&w.Status.Conditions, metav1.Condition{Type: "Migrated", Status: "False", Reason: "Once"})
	if !reflect.DeepEqual(w, old) {
		_ = r.save(ctx, w)
	}
}

const degraded = "Degraded"

func report(w *api.Widget, err error) {
	if err != nil {
		failure := metav1.Condition{Type: degraded, Status: "True", Reason: "Sync"} // plant drop-clearing
		upsert(&w.Status, failure)
		meta.SetStatusCondition(&w.Status.Conditions, metav1.Condition{Type: "Ready", Status: "False", Reason: "Sync"}) // plant stamp-message append-for-setter omit-clearing stamp-after-setter
		return
	}
	upsert(&w.Status, metav1.Condition{Type: degraded, Status: "False", Reason: "Sync"})
	var scratch []metav1.Condition
	meta.SetStatusCondition(&scratch, metav1.Condition{Type: "Ready", Status: "False", Reason: "Unsaved"})
}

func upsert(status *api.WidgetStatus, c metav1.Condition) {
	c.LastTransitionTime = metav1.Now()
	for i, old := range status.Conditions { // plant drop-search
		if old.Type == c.Type {
			if old.Status == c.Status {
				c.LastTransitionTime = old.LastTransitionTime // plant stamp-in-setter
			}
			status.Conditions[i] = c
			return
		}
	}
	status.Conditions = append(status.Conditions, c)
}

func carryTime(c, old *metav1.Condition) {
	if c.Status != old.Status {
		c.LastTransitionTime = metav1.Now() // without its test, this is undone below
	}
	if c.Status == old.Status {
		c.LastTransitionTime = old.LastTransitionTime // plant stamp-in-setter
	}
}

func (r *Reconciler) configure(ctx context.Context) error {
	config := &corev1.ConfigMap{}
	_, err := controllerutil.CreateOrUpdate(ctx, r.Client, config, func() error { // plant stamp-object
		config.Data = map[string]string{"a": "b"}
		return nil
	})
	return err
}

func (r *Reconciler) Copies(ctx context.Context) string {
	cached, _ := r.lister.Get("a")
	changed := cached.DeepCopy() // plant drop-deepcopy
	changed.Spec.NodeName = "b"
	label(cached.DeepCopy()) // plant drop-deepcopy

	onlyRead := cached.DeepCopy()
	spec := onlyRead.Spec
	spec.NodeName = "c"

	live, _ := r.pods.Get(ctx, "a", metav1.GetOptions{})
	label(live.DeepCopy())

	replaced := cached.DeepCopy()
	replaced, _ = r.pods.Update(ctx, replaced, metav1.UpdateOptions{})
	replaced.Spec.NodeName = "d"
	return spec.NodeName
}

func label(pod *corev1.Pod) { metav1.SetMetaDataLabel(&pod.ObjectMeta, "a", "b") }

func (r *Reconciler) Retries(ctx context.Context, key client.ObjectKey, built *corev1.Pod) {
	_ = retry.RetryOnConflict(retry.DefaultRetry, func() error { // plant drop-reread
		w := &api.Widget{}
		if err := r.Get(ctx, key, w); err != nil {
			return err
		}
		return r.Update(ctx, w)
	})
	_ = retry.RetryOnConflict(retry.DefaultRetry, func() error {
		if _, err := r.pods.Get(ctx, "other", metav1.GetOptions{}); err != nil {
			return err
		}
		_, err := r.pods.Update(ctx, built, metav1.UpdateOptions{})
		return err
	})
}
