// Package faulty is the Widget controller as such controllers are often
// written. It works, but it meets conflicts and never stops writing. Run
// statusvet on it to see why; package fixed is the cure.
package faulty

import (
	"context"
	"fmt"

	appsv1 "k8s.io/api/apps/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/statuskit/statuskit/examples/internal/workload"
	v1 "github.com/statuskit/statuskit/examples/widget/api/v1"
)

// Reconciler runs a Deployment for each Widget.
type Reconciler struct {
	client.Client
}

// Setup adds the controller to mgr.
func Setup(mgr ctrl.Manager) error {
	r := &Reconciler{Client: mgr.GetClient()}
	return ctrl.NewControllerManagedBy(mgr).For(&v1.Widget{}).Owns(&appsv1.Deployment{}).Complete(r)
}

// Reconcile brings one Widget's Deployment and status up to date.
func (r *Reconciler) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	widget := &v1.Widget{}
	if err := r.Get(ctx, req.NamespacedName, widget); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}

	ready, err := r.deploy(ctx, widget)
	if err != nil {
		return ctrl.Result{}, err
	}

	status, reason := metav1.ConditionTrue, "AllReady"
	if ready < widget.Spec.Replicas {
		status, reason = metav1.ConditionFalse, "ReplicasMissing"
	}
	widget.Status.ObservedGeneration = widget.Generation
	widget.Status.ReadyReplicas = ready
	widget.Status.Conditions = []metav1.Condition{{
		Type:               "Ready",
		Status:             status,
		Reason:             reason,
		Message:            fmt.Sprintf("%d of %d replicas are ready", ready, widget.Spec.Replicas),
		ObservedGeneration: widget.Generation,
		LastTransitionTime: metav1.Now(),
	}}
	return ctrl.Result{}, r.Status().Update(ctx, widget)
}

// deploy creates or updates the Deployment and returns its ready replicas.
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

	deployment.Spec.Replicas = new(widget.Spec.Replicas)
	deployment.Spec.Template.Spec.Containers[0].Image = widget.Spec.Image
	if err := r.Update(ctx, deployment); err != nil {
		return 0, err
	}
	return deployment.Status.ReadyReplicas, nil
}
