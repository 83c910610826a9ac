package cachedstatus

import (
	"context"
	"fmt"
	"log"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/kubernetes"
	corelisters "k8s.io/client-go/listers/core/v1"
	"k8s.io/client-go/tools/cache"
	"k8s.io/client-go/util/retry"

	"example.com/vet/api"
	"example.com/vet/cachedstatus/informers"
)

var opts metav1.UpdateOptions

type controller struct {
	widgets api.WidgetInterface
	lister  api.WidgetLister
	set     *informers.Set
	getter  informers.Getter
	write   func(context.Context, *api.Widget) error
}

func (c *controller) copied(ctx context.Context) error {
	cached, err := c.lister.Get("a")
	if err != nil {
		return err
	}
	w := cached.DeepCopy()
	_, err = c.widgets.UpdateStatus(ctx, w, opts) // want `^UpdateStatus sends w, read from an informer cache at clientgo.go:32, so it conflicts whenever the cache lags; apply the status, as statusvet -fix does$`
	return err
}

func builtIn(ctx context.Context, pods corelisters.PodLister, cs kubernetes.Interface) {
	pod, _ := pods.Pods("ns").Get("a")
	if _, err := cs.CoreV1().Pods("ns").UpdateStatus(ctx, pod.DeepCopy(), opts); err != nil { // want "informer cache"
		log.Print(err)
	}
}

func untyped(ctx context.Context, lister cache.GenericLister, resource dynamic.ResourceInterface) {
	found, _ := lister.Get("a")
	u := found.(*unstructured.Unstructured).DeepCopy()
	_, _ = resource.UpdateStatus(ctx, u, opts) // strict `informer cache`
	_, _ = resource.Update(ctx, u, opts, "status") // want "informer cache"
	_, _ = resource.Update(ctx, u, opts)
}

func (c *controller) fromKey(key string) (*api.Widget, error) {
	found, err := c.set.Get(key)
	if err != nil {
		return nil, fmt.Errorf("get: %w", err)
	}
	return found.(*api.Widget).DeepCopy(), nil
}

func (c *controller) throughWrappers(ctx context.Context) {
	a, _ := c.fromKey("a")
	_, _ = c.widgets.UpdateStatus(ctx, a, opts) // want "sends a, read from an informer cache at clientgo.go:57"

	b, _ := informers.Copy[*api.Widget](c.set, "b")
	_, _ = c.widgets.UpdateStatus(ctx, b, opts) // want "sends b"

	if found, ok := c.getter.ByKey("c"); ok {
		_, _ = c.widgets.UpdateStatus(ctx, found.(*api.Widget), opts) // want "informer cache"
	}
}

func (c *controller) versionCarriedOver(ctx context.Context) {
	cached, _ := c.lister.Get("a")
	w := &api.Widget{}
	w.SetResourceVersion(cached.ResourceVersion)
	_, _ = c.widgets.UpdateStatus(ctx, w, opts) // want "informer cache"
}

func (c *controller) live(ctx context.Context) {
	cached, _ := c.lister.Get("a")
	w, _ := c.widgets.Get(ctx, cached.Name, metav1.GetOptions{})
	_, _ = c.widgets.UpdateStatus(ctx, w, opts)

	answer, _ := c.widgets.Update(ctx, cached.DeepCopy(), opts)
	_, _ = c.widgets.UpdateStatus(ctx, answer, opts)

	renewed := cached.DeepCopy()
	renewed.ResourceVersion = w.ResourceVersion
	_, _ = c.widgets.UpdateStatus(ctx, renewed, opts)
}

func (c *controller) retried(ctx context.Context) error {
	return retry.RetryOnConflict(retry.DefaultRetry, func() error {
		w, _ := c.lister.Get("a")
		_, err := c.widgets.UpdateStatus(ctx, w, opts) // strict "has a conflict to handle"
		return err
	})
}

func (c *controller) save(ctx context.Context, w *api.Widget) error {
	_, err := c.widgets.UpdateStatus(ctx, w, opts) // strict "has a conflict to handle"
	return err
}

// The caller that ignores conflicts is not the one that passes a cached object.
func (c *controller) callers(ctx context.Context) {
	cached, _ := c.lister.Get("a")
	if err := c.save(ctx, cached); apierrors.IsConflict(err) {
		log.Print("later")
	}
	w, _ := c.widgets.Get(ctx, "a", metav1.GetOptions{})
	_ = c.save(ctx, w)
}

func (c *controller) wire(informer cache.SharedInformer) {
	c.write = c.doWrite
	_, _ = informer.AddEventHandler(cache.ResourceEventHandlerFuncs{AddFunc: c.added})
}

func (c *controller) added(obj any) { _ = c.write(context.Background(), obj.(*api.Widget).DeepCopy()) }

func (c *controller) doWrite(ctx context.Context, w *api.Widget) error {
	_, err := c.widgets.UpdateStatus(ctx, w, opts) // want "given to an event handler at clientgo.go:124"
	return err
}

type ledger struct{}

func (ledger) UpdateStatus(_ context.Context, w *api.Widget, _ metav1.UpdateOptions) (*api.Widget, error) {
	return w, nil
}

func (c *controller) noClient(ctx context.Context) {
	w, _ := c.lister.Get("a")
	_, _ = ledger{}.UpdateStatus(ctx, w, opts)
}

type node struct {
	next   *node
	widget *api.Widget
}

func (c *controller) recursive(ctx context.Context, n *node) {
	for ; n.next != nil; n = n.next {
		c.recursive(ctx, n.next)
	}
	_, _ = c.widgets.UpdateStatus(ctx, n.widget, opts)
}

func (c *controller) throughMetadataAccessor(ctx context.Context) {
	cached, _ := c.lister.Get("a")
	w := &api.Widget{}
	w.GetObjectMeta().SetResourceVersion(metav1.ObjectMetaAccessor(cached).GetObjectMeta().GetResourceVersion())
	_, _ = c.widgets.UpdateStatus(ctx, w, opts) // want "informer cache"
}
