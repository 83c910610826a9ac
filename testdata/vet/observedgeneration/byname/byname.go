// Package byname sets the field in a raw patch.
package byname

import (
	"context"
	"fmt"

	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"example.com/vet/api"
)

type reconciler struct{ client.Client }

func (r *reconciler) Reconcile(ctx context.Context, req reconcile.Request) (reconcile.Result, error) {
	w := &api.Widget{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return reconcile.Result{}, err
	}
	patch := fmt.Appendf(nil, `{"status":{"observedGeneration":%d}}`, w.Generation)
	return reconcile.Result{}, r.Status().Patch(ctx, w, client.RawPatch(types.MergePatchType, patch))
}
