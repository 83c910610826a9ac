// Package worker runs the handlers of other packages, and knows about conflicts.
package worker

import (
	"context"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/client-go/util/workqueue"
)

type Handler interface {
	Sync(ctx context.Context, key string) error
	Audit(ctx context.Context, key string) error
}

func Work(ctx context.Context, queue workqueue.TypedRateLimitingInterface[string], handler Handler) {
	key, _ := queue.Get()
	defer queue.Done(key)
	if apierrors.IsConflict(handler.Sync(ctx, key)) {
		queue.Add(key)
	}
	if handler.Audit(ctx, key) != nil {
		queue.AddRateLimited(key)
	}
}
