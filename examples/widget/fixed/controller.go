// Package fixed is the Widget controller on the generated status writer. Other
// people's edits cause it no errors, and it sends nothing while nothing changes.
package fixed

import (
	"context"
	"fmt"

	appsv1 "k8s.io/api/apps/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/statuskit/statuskit/examples/internal/workload"
	v1 "github.com/statuskit/statuskit/examples/widget/api/v1"
	"github.com/statuskit/statuskit/examples/widget/fixed/status/widgetstatus"
)

//go:generate statusgen -out ./status ../api/v1

// Reconciler runs a Deployment for each Widget.
type Reconciler struct {
	client.Client
	status *widgetstatus.Writer
}

// Setup adds the controller to mgr.
func Setup(mgr ctrl.Manager) error {
	r := &Reconciler{Client: mgr.GetClient(), status: widgetstatus.NewWriter("widget-controller")}
	return ctrl.NewControllerManagedBy(mgr).For(&v1.Widget{}).Owns(&appsv1.Deployment{}).Complete(r)
}

// Reconcile brings one Widget's Deployment and status up to date.
func (r *Reconciler) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	widget := &v1.Widget{}
	if err := r.Get(ctx, req.NamespacedName, widget); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	r.status.Begin(widget)

	ready, err := r.deploy(ctx, widget)
	if err != nil {
		return ctrl.Result{}, err
	}

	status, reason := metav1.ConditionTrue, "AllReady"
	if ready < widget.Spec.Replicas {
		status, reason = metav1.ConditionFalse, "ReplicasMissing"
	}
	widget.Status.ReadyReplicas = ready
	widgetstatus.SetCondition(widget, "Ready", status, reason, fmt.Sprintf("%d of %d replicas are ready", ready, widget.Spec.Replicas))
	return ctrl.Result{}, r.status.Apply(ctx, r.Client, widget)
}

// deploy creates or patches the Deployment and returns its ready replicas.
func (r *Reconciler) deploy(ctx context.Context, widget *v1.Widget) (int32, error) {
	deployment := &appsv1.Deployment{}
	err := r.Get(ctx, client.ObjectKeyFromObject(widget), deployment)
	if apierrors.IsNotFound(err) {
		created := workload.Deployment(widget.Namespace, widget.Name, widget.Spec.Image, widget.Spec.Replicas)
		if err := ctrl.SetControllerReference(widget, created, r.Scheme()); err != nil {
			return 0, err
		}
		return 0, client.IgnoreAlreadyExists(r.Create(ctx, created))
	}
	if err != nil {
		return 0, err
	}

	before := deployment.DeepCopy()
	deployment.Spec.Replicas = new(widget.Spec.Replicas)
	deployment.Spec.Template.Spec.Containers[0].Image = widget.Spec.Image
	if !equality.Semantic.DeepEqual(before.Spec, deployment.Spec) {
		if err := r.Patch(ctx, deployment, client.StrategicMergeFrom(before)); err != nil {
			return 0, err
		}
	}
	return deployment.Status.ReadyReplicas, nil
}
