// Package queue has a controller in the style of client-go.
package queue

import (
	"context"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/tools/cache"
	"k8s.io/client-go/util/workqueue"

	"example.com/vet/api"
)

type controller struct {
	queue   workqueue.TypedInterface[string]
	lister  api.WidgetLister
	widgets api.WidgetInterface
}

func (c *controller) work(ctx context.Context) error {
	key, _ := c.queue.Get()
	defer c.queue.Done(key)
	return c.sync(ctx, key)
}

func (c *controller) sync(ctx context.Context, key string) error {
	_, name, err := cache.SplitMetaNamespaceKey(key)
	if err != nil {
		return err
	}
	w, err := c.lister.Get(name)
	if err != nil {
		return err
	}
	w = w.DeepCopy()
	w.Status.Phase = "Ready"
	_, err = c.widgets.UpdateStatus(ctx, w, metav1.UpdateOptions{}) // want "nothing assigns its observedGeneration"
	return err
}
