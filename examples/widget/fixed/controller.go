// Package fixed is the Widget controller on the generated writers. Other
// people's edits cause it no errors, and it sends nothing while nothing changes.
package fixed

import (
	"context"
	"fmt"

	appsv1 "k8s.io/api/apps/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/statuskit/statuskit/examples/internal/workload"
	v1 "github.com/statuskit/statuskit/examples/widget/api/v1"
	"github.com/statuskit/statuskit/examples/widget/fixed/status/children"
	"github.com/statuskit/statuskit/examples/widget/fixed/status/widgetstatus"
)

//go:generate statusgen -out ./status -children ../api/v1

// Reconciler runs a Deployment for each Widget.
type Reconciler struct {
	client.Client
	status   *widgetstatus.Writer
	children *children.Writer
}

// Setup adds the controller to mgr.
func Setup(mgr ctrl.Manager) error {
	const name = "widget-controller"
	r := &Reconciler{Client: mgr.GetClient(), status: widgetstatus.NewWriter(name), children: children.NewWriter(name)}
	return ctrl.NewControllerManagedBy(mgr).For(&v1.Widget{}).Owns(&appsv1.Deployment{}).Complete(r)
}

// Reconcile brings one Widget's Deployment and status up to date.
func (r *Reconciler) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	widget := &v1.Widget{}
	if err := r.Get(ctx, req.NamespacedName, widget); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	r.status.Begin(widget)

	deployment := workload.Deployment(widget.Namespace, widget.Name, widget.Spec.Image, widget.Spec.Replicas)
	if _, err := r.children.Apply(ctx, r.Client, widget, deployment); err != nil {
		return ctrl.Result{}, err
	}
	ready := deployment.Status.ReadyReplicas // Apply has filled in the live object

	status, reason := metav1.ConditionTrue, "AllReady"
	if ready < widget.Spec.Replicas {
		status, reason = metav1.ConditionFalse, "ReplicasMissing"
	}
	widget.Status.ReadyReplicas = ready
	widgetstatus.SetCondition(widget, "Ready", status, reason, fmt.Sprintf("%d of %d replicas are ready", ready, widget.Spec.Replicas))
	return ctrl.Result{}, r.status.Apply(ctx, r.Client, widget)
}
