package flux

import (
	"context"
	"errors"

	"github.com/fluxcd/pkg/runtime/conditions"
	"github.com/fluxcd/pkg/runtime/patch"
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
	patcher := patch.NewSerialPatcher(s, r.Client)
	defer func() { err = errors.Join(err, patcher.Patch(ctx, s)) }()
	conditions.MarkReconciling(s, "Fetching", "fetching")
	conditions.MarkUnknown(s, "Ready", "Fetching", "fetching")
	if err := r.fetch(); err != nil {
		conditions.MarkStalled(s, "Unreachable", "%s", err)
		conditions.MarkTrue(s, "MirrorFailed", "Unreachable", "%s", err) // want stuckcondition
		return reconcile.Result{}, err
	}
	conditions.MarkTrue(s, "Ready", "Fetched", "fetched")
	return reconcile.Result{}, nil
}

func editCopy(s *api.Source) {
	if ready := conditions.Get(s, "Ready"); ready != nil {
		ready.Message = "lost" // want conditionlist
	}
}
