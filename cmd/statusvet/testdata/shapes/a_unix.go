//go:build unix

package shapes

import (
	"context"

	"sigs.k8s.io/controller-runtime/pkg/client"

	v1 "github.com/statuskit/statuskit/examples/widget/api/v1"
)

func (r *Reconciler) onPlatform(ctx context.Context, key client.ObjectKey) error {
	w := &v1.Widget{}
	read := func() error { return r.Get(ctx, key, w) }
	if err := read(); err != nil {
		return err
	}
	w.Status.ReadyReplicas += 5
	return r.Status().Update(ctx, w)
}
