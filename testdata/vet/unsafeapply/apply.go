// Package unsafeapply uses a writer that statusgen really made.
package unsafeapply

//go:generate statusgen -out ./status -children ../api ./lamps

import (
	"context"

	appsv1 "k8s.io/api/apps/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	appsapply "k8s.io/client-go/applyconfigurations/apps/v1"
	appsclient "k8s.io/client-go/kubernetes/typed/apps/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"example.com/vet/api"
	"example.com/vet/unsafeapply/status/widgetstatus"
)

const manager = "widget-controller"

type reconciler struct {
	client.Client
	deployments appsclient.DeploymentInterface
	lister      api.WidgetLister
	widgets     widgetstatus.TypedClient
	status      *widgetstatus.Writer
}

func (r *reconciler) noManager(ctx context.Context, d *appsv1.Deployment, patch client.Patch, opts []client.SubResourcePatchOption) {
	_, _ = r.deployments.ApplyStatus(ctx, appsapply.Deployment("a", "b"), metav1.ApplyOptions{Force: true}) // want "ApplyStatus names no field manager"
	_ = r.Status().Patch(ctx, d, client.Apply, client.ForceOwnership)                                       // want "names no field manager.*client.FieldOwner"
	_ = r.Status().Patch(ctx, d, client.Apply, opts...)
	_ = r.Status().Patch(ctx, d, patch)
}

func (r *reconciler) applyReplicas(ctx context.Context) {
	d := appsapply.Deployment("a", "b").WithStatus(appsapply.DeploymentStatus().WithReplicas(1))
	_, _ = r.deployments.ApplyStatus(ctx, d, metav1.ApplyOptions{FieldManager: manager})
}

func (r *reconciler) applyReady(ctx context.Context) {
	d := appsapply.Deployment("a", "b").WithStatus(appsapply.DeploymentStatus().WithReadyReplicas(1))
	_, _ = r.deployments.ApplyStatus(ctx, d, metav1.ApplyOptions{FieldManager: manager}) // want `"widget-controller" applies ReadyReplicas here and Replicas at apply.go:39`
}

func (r *reconciler) applyAsOther(ctx context.Context) {
	d := appsapply.Deployment("a", "b").WithStatus(appsapply.DeploymentStatus().WithUpdatedReplicas(1))
	_, _ = r.deployments.ApplyStatus(ctx, d, metav1.ApplyOptions{FieldManager: "other"})
}

func (r *reconciler) builtObjects(ctx context.Context) {
	phase := &api.Widget{Status: api.WidgetStatus{Phase: "Ready"}}
	_ = r.Status().Patch(ctx, phase, client.Apply, client.FieldOwner(manager))
	ready := &api.Widget{}
	ready.Status.ReadyReplicas = 1
	_ = r.Status().Patch(ctx, ready, client.Apply, client.FieldOwner(manager)) // want "applies ReadyReplicas here and Phase"
}

var (
	phases   = widgetstatus.NewWriter("shared", widgetstatus.Owns(widgetstatus.FieldPhase))
	replicas = widgetstatus.NewWriter("shared", widgetstatus.Owns(widgetstatus.FieldReadyReplicas)) // want `"shared" applies widgetstatus.FieldReadyReplicas here`
)

func (r *reconciler) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	w := &api.Widget{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return ctrl.Result{}, err
	}
	r.status.Begin(w)
	return ctrl.Result{}, r.finish(ctx, w)
}

func (r *reconciler) finish(ctx context.Context, w *api.Widget) error {
	w.Status.Phase = "Ready"
	return r.status.Apply(ctx, r.Client, w)
}

func (r *reconciler) inTurns(ctx context.Context, w *api.Widget) {
	phases.Begin(w)
	w.Status.Phase = "Ready"
	_ = phases.Apply(ctx, r.Client, w)
	replicas.Begin(w)
	w.Status.ReadyReplicas = 1
	_ = replicas.Apply(ctx, r.Client, w)
}

func (r *reconciler) noBegin(ctx context.Context, key client.ObjectKey) error {
	w := &api.Widget{}
	_ = r.Get(ctx, key, w)
	return r.status.Apply(ctx, r.Client, w) // want "Apply gets w, read through the cached client at apply.go:90, with no Begin"
}

func (r *reconciler) lateBegin(ctx context.Context, w *api.Widget) error {
	widgetstatus.SetCondition(w, "Ready", metav1.ConditionTrue, "Done", "")
	r.status.Begin(w) // want "Begin gets w after its status was changed at apply.go:95"
	return r.status.Apply(ctx, r.Client, w)
}

func (r *reconciler) copiedAfterBegin(ctx context.Context) error {
	cached, _ := r.lister.Get("a")
	w := cached.DeepCopy()
	r.status.Begin(w)
	return r.status.ApplyTyped(ctx, r.widgets, w.DeepCopy())
}

func (r *reconciler) managerOnTheClient(ctx context.Context, w *api.Widget) error {
	return client.WithFieldOwner(r.Client, manager).Status().Patch(ctx, w, client.Apply)
}
