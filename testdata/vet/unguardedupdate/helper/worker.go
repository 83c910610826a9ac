package helper

import (
	"context"

	"k8s.io/client-go/util/workqueue"
)

type Syncer interface {
	Sync(ctx context.Context, key string) error
}

func Work(ctx context.Context, queue workqueue.TypedInterface[string], syncer Syncer) {
	for key, quit := queue.Get(); !quit; key, quit = queue.Get() {
		_ = syncer.Sync(ctx, key)
		queue.Done(key)
	}
}
