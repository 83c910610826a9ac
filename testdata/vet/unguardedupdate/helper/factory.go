package helper

import (
	"context"

	"k8s.io/client-go/util/workqueue"
)

// A Factory hands a function from field to field, to the loop that calls it.
type Factory struct{ sync SyncFunc }

type SyncFunc func(ctx context.Context, key string) error

func (f *Factory) WithSync(sync SyncFunc) *Factory {
	f.sync = sync
	return f
}

type Loop struct{ sync SyncFunc }

func (f *Factory) Build() *Loop { return &Loop{sync: f.sync} }

func (l *Loop) Run(ctx context.Context, queue workqueue.TypedInterface[string]) {
	for key, quit := queue.Get(); !quit; key, quit = queue.Get() {
		_ = l.sync(ctx, key)
		queue.Done(key)
	}
}
