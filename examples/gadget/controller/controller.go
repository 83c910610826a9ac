// Package controller is the Gadget controller: plain client-go, with informers,
// a work queue and the generated status writer.
package controller

import (
	"context"
	"errors"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	coreinformers "k8s.io/client-go/informers/core/v1"
	"k8s.io/client-go/kubernetes"
	corelisters "k8s.io/client-go/listers/core/v1"
	"k8s.io/client-go/tools/cache"
	"k8s.io/client-go/util/workqueue"

	"github.com/statuskit/statuskit/examples/gadget/client/clientset"
	"github.com/statuskit/statuskit/examples/gadget/client/informers"
	listers "github.com/statuskit/statuskit/examples/gadget/client/listers/gadgets/v1"
	"github.com/statuskit/statuskit/examples/gadget/controller/status/gadgetstatus"
)

//go:generate statusgen -client client-go -out ./status ../apis/gadgets/v1

type controller struct {
	client     clientset.Interface
	gadgets    listers.GadgetLister
	configMaps corelisters.ConfigMapLister
	queue      workqueue.TypedRateLimitingInterface[cache.ObjectName]
	status     *gadgetstatus.Writer
}

// Run keeps the status of the Gadgets in namespace up to date until ctx ends.
// An empty namespace means all of them.
func Run(ctx context.Context, kube kubernetes.Interface, client clientset.Interface, namespace string) error {
	gadgets := informers.NewSharedInformerFactoryWithOptions(client, 0, informers.WithNamespace(namespace)).Gadgets().V1().Gadgets()
	configMaps := coreinformers.NewConfigMapInformer(kube, namespace, 0, cache.Indexers{})
	c := &controller{
		client:     client,
		gadgets:    gadgets.Lister(),
		configMaps: corelisters.NewConfigMapLister(configMaps.GetIndexer()),
		queue:      workqueue.NewTypedRateLimitingQueue(workqueue.DefaultTypedControllerRateLimiter[cache.ObjectName]()),
		status:     gadgetstatus.NewWriter("gadget-controller"),
	}
	context.AfterFunc(ctx, c.queue.ShutDown)

	_, gadgetErr := gadgets.Informer().AddEventHandler(onAnyChange(c.queue.Add))
	_, configMapErr := configMaps.AddEventHandler(onAnyChange(c.enqueueNeighbours))
	if err := errors.Join(gadgetErr, configMapErr); err != nil {
		return err
	}
	go gadgets.Informer().RunWithContext(ctx)
	go configMaps.RunWithContext(ctx)
	if !cache.WaitForCacheSync(ctx.Done(), gadgets.Informer().HasSynced, configMaps.HasSynced) {
		return ctx.Err()
	}
	for c.processNext(ctx) {
	}
	return nil
}

func onAnyChange(handle func(cache.ObjectName)) cache.ResourceEventHandler {
	changed := func(obj any) {
		name, err := cache.DeletionHandlingObjectToName(obj)
		if err != nil {
			utilruntime.HandleError(err)
			return
		}
		handle(name)
	}
	return cache.ResourceEventHandlerFuncs{AddFunc: changed, UpdateFunc: func(_, obj any) { changed(obj) }, DeleteFunc: changed}
}

// enqueueNeighbours queues every Gadget in a ConfigMap's namespace. Those that
// do not need it cost no request, because the writer skips an unchanged status.
func (c *controller) enqueueNeighbours(configMap cache.ObjectName) {
	gadgets, err := c.gadgets.Gadgets(configMap.Namespace).List(labels.Everything())
	if err != nil {
		utilruntime.HandleError(err)
	}
	for _, gadget := range gadgets {
		c.queue.Add(cache.MetaObjectToName(gadget))
	}
}

func (c *controller) processNext(ctx context.Context) bool {
	name, shutDown := c.queue.Get()
	if shutDown {
		return false
	}
	defer c.queue.Done(name)
	if err := c.sync(ctx, name); err != nil && !apierrors.IsNotFound(err) {
		utilruntime.HandleErrorWithContext(ctx, err, "Syncing a Gadget failed", "gadget", name)
		c.queue.AddRateLimited(name)
		return true
	}
	c.queue.Forget(name)
	return true
}

func (c *controller) sync(ctx context.Context, name cache.ObjectName) error {
	cached, err := c.gadgets.Gadgets(name.Namespace).Get(name.Name)
	if err != nil {
		return err
	}
	gadget := cached.DeepCopy() // Begin changes its argument
	c.status.Begin(gadget)

	gadget.Status.Missing = nil
	for _, needed := range gadget.Spec.ConfigMaps {
		if _, err := c.configMaps.ConfigMaps(name.Namespace).Get(needed); apierrors.IsNotFound(err) {
			gadget.Status.Missing = append(gadget.Status.Missing, needed)
		} else if err != nil {
			return err
		}
	}
	if missing := gadget.Status.Missing; len(missing) > 0 {
		gadgetstatus.SetCondition(gadget, "Ready", metav1.ConditionFalse, "ConfigMapsMissing", "waiting for "+strings.Join(missing, ", "))
	} else {
		gadgetstatus.SetCondition(gadget, "Ready", metav1.ConditionTrue, "ConfigMapsFound", "")
	}
	return c.status.ApplyTyped(ctx, c.client.GadgetsV1().Gadgets(name.Namespace), gadget)
}
