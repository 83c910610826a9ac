// Package indexer takes its subject out of an untyped store.
package indexer

import (
	"context"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/tools/cache"
	"k8s.io/client-go/util/workqueue"

	"example.com/vet/api"
)

type Controller struct {
	client  api.WidgetInterface
	indexer cache.Indexer
	queue   workqueue.TypedInterface[string]
}

func (c *Controller) Work(ctx context.Context) {
	for {
		key, _ := c.queue.Get()
		if item, exists, _ := c.indexer.GetByKey(key); exists {
			w := item.(*api.Widget).DeepCopy()
			w.Status.Phase = "Ready"
			_, _ = c.client.UpdateStatus(ctx, w, metav1.UpdateOptions{}) // want "nothing assigns its observedGeneration"
		}
	}
}

// A copy that is written by hand is no stamp.
func DeepCopyStatus(in, out *api.WidgetStatus) {
	from, to := &in.ObservedGeneration, &out.ObservedGeneration
	*to = max(*from, 0)
}
