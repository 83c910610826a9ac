// Package controller is the Stack controller. It shows what the +statusgen:
// markers on the Stack type generate: a typed condition, a summary, times in
// list entries and a rollout, with a hook that makes Events and metrics. It
// also tells whoever edits one of its Deployments why the edit went away.
package controller

import (
	"context"
	"errors"
	"fmt"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/version"
	"k8s.io/client-go/tools/events"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	v1 "github.com/statuskit/statuskit/examples/stack/api/v1"
	"github.com/statuskit/statuskit/examples/stack/controller/status/children"
	"github.com/statuskit/statuskit/examples/stack/controller/status/stackstatus"
)

//go:generate statusgen -out ./status -children ../api/v1

const (
	name = "stack-controller"
	// Grace is how long an error may last before the Stack is Degraded.
	Grace = 2 * time.Minute
)

// Reconciler runs a Deployment for each component of a Stack.
type Reconciler struct {
	client.Client
	status   *stackstatus.Writer
	children *children.Writer
	recorder events.EventRecorder
}

// Setup adds the controller to mgr. All times in the status come from now.
func Setup(mgr ctrl.Manager, now func() time.Time) error {
	recorder := mgr.GetEventRecorder(name)
	r := &Reconciler{
		Client:   mgr.GetClient(),
		status:   stackstatus.NewWriter(name, stackstatus.WithClock(now), stackstatus.WithHook(announce(recorder))),
		children: children.NewWriter(name),
		recorder: recorder,
	}
	return ctrl.NewControllerManagedBy(mgr).For(&v1.Stack{}).Owns(&appsv1.Deployment{}).Complete(r)
}

// Reconcile brings one Stack's Deployments and status up to date.
func (r *Reconciler) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	stack := &v1.Stack{}
	if err := r.Get(ctx, req.NamespacedName, stack); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	r.status.Begin(stack)

	if _, err := version.ParseSemantic(stack.Spec.Version); err != nil {
		stackstatus.Stalled.MarkTrue(stack, stackstatus.StalledBadVersion, err.Error())
		return ctrl.Result{}, r.status.Apply(ctx, r.Client, stack)
	}
	stackstatus.Stalled.MarkFalse(stack, stackstatus.StalledGoodVersion, "")

	rollout := stackstatus.Rollout{Serving: true, AtTarget: true, Grace: Grace, Reason: "ComponentFailed", Message: "The target is " + stack.Spec.Version}
	stack.Status.Components = nil // the writer keeps the times of entries that come back unchanged
	var deployErr error
	for _, component := range stack.Spec.Components {
		// A failure goes into the status too, or Ready would stay as it was.
		deployment, err := r.deploy(ctx, stack, component)
		if err != nil {
			err = fmt.Errorf("deploying %s: %w", component, err)
			deployErr = errors.Join(deployErr, err)
		}
		current := err == nil && rolledOut(deployment)
		stack.Status.Components = append(stack.Status.Components, describe(stack, component, current, serving(deployment)))
		rollout.Serving = rollout.Serving && serving(deployment)
		rollout.AtTarget = rollout.AtTarget && current
		rollout.Err = errors.Join(rollout.Err, err, failure(deployment))
	}
	if rollout.AtTarget {
		stack.Status.Version = stack.Spec.Version
	}
	graceLeft := r.status.SetRollout(stack, rollout)

	if err := errors.Join(deployErr, r.status.Apply(ctx, r.Client, stack)); err != nil {
		return ctrl.Result{}, err
	}
	return ctrl.Result{RequeueAfter: graceLeft}, nil
}

func describe(stack *v1.Stack, component string, current, serves bool) v1.ComponentStatus {
	entry := v1.ComponentStatus{Name: component, Phase: v1.Updating}
	if current {
		entry.Phase = v1.Current
	}
	if serves {
		stackstatus.SetComponentsCondition(stack, &entry, "Serving", metav1.ConditionTrue, "ReplicaAvailable", "")
	} else {
		stackstatus.SetComponentsCondition(stack, &entry, "Serving", metav1.ConditionFalse, "NoReplicaAvailable", "")
	}
	return entry
}
