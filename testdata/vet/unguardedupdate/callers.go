package unguardedupdate

import (
	"context"
	"maps"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/tools/cache"
	"k8s.io/client-go/util/retry"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"example.com/vet/unguardedupdate/helper"
)

type Controller struct {
	clientset kubernetes.Interface
	client    client.Client
	queue     workqueue.TypedRateLimitingInterface[string]
	notes     notebook
}

// notebook is no Kubernetes client.
type notebook struct{}

func (notebook) Update(context.Context, *corev1.ConfigMap) error { return nil }

func (c *Controller) Run(ctx context.Context, informer cache.SharedInformer) {
	c.migrate(ctx)
	_, _ = informer.AddEventHandler(cache.ResourceEventHandlerFuncs{UpdateFunc: func(_, object any) {
		node := object.(*corev1.Node).DeepCopy()
		node.Labels["seen"] = "true"
		_, _ = c.clientset.CoreV1().Nodes().Update(ctx, node, metav1.UpdateOptions{}) // want `sends node`
	}})
	go wait.UntilWithContext(ctx, c.publish, time.Minute)
	for c.work(ctx) {
	}
}

// migrate runs once.
func (c *Controller) migrate(ctx context.Context) {
	_, _ = c.clientset.CoreV1().Secrets("a").Update(ctx, &corev1.Secret{}, metav1.UpdateOptions{})
	_ = helper.PutSecret(ctx, c.clientset, &corev1.Secret{})
}

func (c *Controller) publish(ctx context.Context) {
	_, _ = c.clientset.CoreV1().Nodes().UpdateStatus(ctx, &corev1.Node{}, metav1.UpdateOptions{}) // want `UpdateStatus sends`
}

func (c *Controller) work(ctx context.Context) bool {
	key, quit := c.queue.Get()
	if quit {
		return false
	}
	defer c.queue.Done(key)
	c.sync(ctx, key)
	return true
}

func (c *Controller) sync(ctx context.Context, key string) {
	live, err := c.clientset.CoreV1().ConfigMaps("a").Get(ctx, key, metav1.GetOptions{})
	if err != nil {
		return
	}
	desired := &corev1.ConfigMap{Data: map[string]string{"key": key}}
	changed := !maps.Equal(live.Data, desired.Data)
	if changed {
		c.guardedByAll(ctx, desired)
		c.guardedBySome(ctx, desired)
		_ = helper.PutConfigMap(ctx, c.clientset, desired)
	}
	c.guardedBySome(ctx, desired)
	c.guardedByArgument(ctx, desired, changed)
	_ = c.notes.Update(ctx, desired)
	_ = save(ctx, c.client, desired)

	_ = helper.PutService(ctx, c.clientset, &corev1.Service{}) // want `PutService .*helper.go:\d+`
	_ = helper.PutService(ctx, c.clientset, &corev1.Service{})
	_ = helper.EnsureSecret(ctx, c.clientset, &corev1.Secret{})
	_ = helper.Heartbeat(ctx, c.clientset, &corev1.Node{})
	if helper.Differs(live, desired) {
		_ = c.client.Update(ctx, desired)
	}
	if !helper.Paused(live) {
		live.Data = desired.Data
		_ = c.client.Update(ctx, live) // want `sends live`
	}
}

func (c *Controller) guardedByAll(ctx context.Context, config *corev1.ConfigMap) {
	_ = retry.RetryOnConflict(retry.DefaultRetry, func() error { return c.client.Update(ctx, config) })
}

func (c *Controller) guardedBySome(ctx context.Context, config *corev1.ConfigMap) {
	_ = retry.RetryOnConflict(retry.DefaultRetry, func() error {
		return c.client.Update(ctx, config) // want `sends config`
	})
}

func (c *Controller) guardedByArgument(ctx context.Context, config *corev1.ConfigMap, changed bool) {
	if changed {
		_ = c.client.Update(ctx, config)
	}
}

func save[T client.Object](ctx context.Context, c client.Writer, object T) error {
	return c.Update(ctx, object) // want `sends object`
}
