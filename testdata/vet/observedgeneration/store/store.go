// Package store writes a status for its callers.
package store

import (
	"context"

	"sigs.k8s.io/controller-runtime/pkg/client"
)

func Save(ctx context.Context, c client.Client, o client.Object) error {
	return c.Status().Update(ctx, o)
}
