package clusterapi

import (
	"context"
	"errors"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/cluster-api/util/conditions"
	deprecated "sigs.k8s.io/cluster-api/util/conditions/deprecated/v1beta1"
	"sigs.k8s.io/cluster-api/util/patch"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"example.com/libraries/api"
)

type reconciler struct {
	client.Client
	fetch func() error
}

func (r *reconciler) Reconcile(ctx context.Context, req reconcile.Request) (_ reconcile.Result, err error) {
	s := &api.Source{}
	if err := r.Get(ctx, req.NamespacedName, s); err != nil {
		return reconcile.Result{}, err
	}
	helper, err := patch.NewHelper(s, r.Client)
	if err != nil {
		return reconcile.Result{}, err
	}
	defer func() { err = errors.Join(err, helper.Patch(ctx, s)) }()
	if err := r.fetch(); err != nil {
		conditions.Set(s, metav1.Condition{Type: "MirrorFailed", Status: metav1.ConditionTrue, Reason: "Unreachable"}) // want stuckcondition
	}
	return reconcile.Result{}, nil
}

func editEntry(s *api.Source) {
	if ready := conditions.Get(s, "Ready"); ready != nil {
		ready.Message = "kept"
	}
}

func editCopy(old deprecated.Getter) {
	if ready := deprecated.Get(old, "Ready"); ready != nil {
		ready.Message = "lost" // want conditionlist
	}
}
