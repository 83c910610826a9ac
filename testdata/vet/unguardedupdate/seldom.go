package unguardedupdate

import (
	"context"
	"errors"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/tools/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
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

type lifecycle struct{ client.Client }

func (r *lifecycle) Reconcile(ctx context.Context, req reconcile.Request) (reconcile.Result, error) {
	w := &api.Widget{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return reconcile.Result{}, err
	}
	defer func() {
		if recover() != nil {
			w.Status.Phase = "Crashed"
			_ = r.Status().Update(ctx, w) // strict "no test"
		}
	}()
	if isDeleted(w) {
		w.Finalizers = nil
		return reconcile.Result{}, r.Update(ctx, w) // strict "no test"
	}
	if err := r.adopt(ctx, w); err != nil {
		w.Status.Phase = "Failed"
		return reconcile.Result{Requeue: true}, r.Status().Update(ctx, w) // want "sends w on every pass that fails, with no test"
	}
	return reconcile.Result{}, nil
}

func isDeleted(w *api.Widget) bool { return !w.DeletionTimestamp.IsZero() }

func (r *lifecycle) adopt(ctx context.Context, w *api.Widget) error {
	if controllerutil.ContainsFinalizer(w, "example.com/adopted") {
		return nil
	}
	controllerutil.AddFinalizer(w, "example.com/adopted")
	if err := r.Update(ctx, w); err != nil {
		return err
	}
	w.Status.Phase = "Adopted"
	return r.Status().Update(ctx, w) // strict "no test"
}

func Handlers(ctx context.Context, c client.Client, w *api.Widget) cache.ResourceEventHandler {
	either := func(any) { _ = c.Update(ctx, w) } // want "no test"
	_ = cache.ResourceEventHandlerFuncs{AddFunc: either, DeleteFunc: either}
	return cache.ResourceEventHandlerFuncs{DeleteFunc: func(any) {
		_ = c.Update(ctx, w) // strict "no test"
	}}
}

// A Beacon tells others that its controller is alive.
type Beacon struct {
	metav1.TypeMeta
	metav1.ObjectMeta
	Status struct{ LastHeartbeatTime metav1.Time }
}

func (b *Beacon) DeepCopyObject() runtime.Object { return new(*b) }

func Beat(ctx context.Context, c client.Client, b *Beacon) {
	for range time.Tick(time.Minute) {
		b.Status.LastHeartbeatTime = metav1.Now()
		_ = c.Status().Update(ctx, b) // strict "no test"
	}
}
