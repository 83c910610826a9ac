package cachemutation

import (
	"context"
	"maps"
	"sort"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/client-go/tools/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/event"

	"example.com/vet/api"
	"example.com/vet/cachemutation/helper"
)

type controller struct {
	lister api.WidgetLister
	store  cache.Store
	client client.Client
}

func (c *controller) direct() error {
	w, err := c.lister.Get("a")
	if err != nil {
		return err
	}
	// One finding, and one copy, for both.
	w.Status.Phase = "Ready" // want `^the assignment to w.Status.Phase changes an object read from an informer cache at mutation.go:27, which all`
	w.Status.ReadyReplicas++
	return nil
}

func (c *controller) aliasedMap() {
	w, _ := c.lister.Get("a")
	selector := w.Spec.Selector
	selector["a"] = "b" // want "the assignment to selector"
}

func (c *controller) deleted() {
	w, _ := c.lister.Get("a")
	delete(w.Labels, "a") // want "delete changes w.Labels"
}

func (c *controller) structCopy() {
	w, _ := c.lister.Get("a")
	shallow := *w
	shallow.Spec.Image = "b"
	shallow.Labels = map[string]string{}
	shallow.Labels["a"] = "b"
	*shallow.Spec.Replicas = 1 // want "the assignment to .shallow.Spec.Replicas"
}

func (c *controller) statusCopy() {
	w, _ := c.lister.Get("a")
	status := w.Status
	status.Phase = "Ready"
	meta.SetStatusCondition(&status.Conditions, metav1.Condition{}) // want "SetStatusCondition changes status.Conditions"
}

func (c *controller) listed() {
	all, _ := c.lister.List(labels.Everything())
	sort.Slice(all, func(i, j int) bool { return all[i].Name < all[j].Name })
	all[0] = nil
	for _, w := range all {
		sort.Strings(w.Finalizers) // want "Strings changes w.Finalizers"
	}
}

func (c *controller) inOtherPackage() {
	a, _ := c.lister.Get("a")
	helper.Default(a) // want `Default changes a at cachemutation/helper/helper.go:11`
	b, _ := c.lister.Get("b")
	shallow := *b
	helper.Default(&shallow)
	helper.Label(&shallow) // want `Label changes shallow at cachemutation/helper/helper.go:15`
}

func (c *controller) decoded(ctx context.Context) error {
	w, _ := c.lister.Get("a")
	return c.client.Status().Update(ctx, w) // want "decodes its response into w"
}

func (c *controller) captured() func() {
	w, _ := c.lister.Get("a")
	return func() {
		w.SetLabels(nil) // want "SetLabels changes w"
	}
}

func alwaysCached(w *api.Widget) {
	w.Status.Phase = "Seen" // want "informer cache at mutation.go:102"
}

func sometimesCached(w *api.Widget) { w.Status.Phase = "Seen" }

func (c *controller) callers() {
	sometimesCached(&api.Widget{})
	a, _ := c.lister.Get("a")
	alwaysCached(a)
	b, _ := c.lister.Get("b")
	sometimesCached(b) // want "sometimesCached changes b at mutation.go:98"
}

func (c *controller) copies(ctx context.Context) {
	cached, _ := c.lister.Get("a")
	cached.DeepCopy().Labels["a"] = "b"
	helper.Defaulted(cached).Spec.Image = "b"
	maps.Clone(cached.Labels)["a"] = "b"

	var into api.Widget
	cached.DeepCopyInto(&into)
	into.Labels["a"] = "b"

	var read api.Widget
	_ = c.client.Get(ctx, client.ObjectKey{}, &read)
	read.Labels["a"] = "b"

	cached = cached.DeepCopy()
	func() { cached.Spec.Image = "b" }()
}

func (c *controller) copiedOnSomePaths(copied bool) {
	w, _ := c.lister.Get("a")
	if !copied {
		w = w.DeepCopy()
	}
	w.Spec.Image = "b" // strict "informer cache"
}

func (c *controller) withoutCopy(ctx context.Context) {
	var list api.WidgetList
	_ = c.client.List(ctx, &list, client.UnsafeDisableDeepCopy)
	list.Items[0].Labels["a"] = "b" // want "informer cache"
}

type bookkeeping struct{ count int }

func (c *controller) ownTypesAndUnstructured() {
	item, _, _ := c.store.GetByKey("a")
	item.(*bookkeeping).count++
	item.(*unstructured.Unstructured).GetLabels()["a"] = "b"
}

func (c *controller) watch(informer cache.SharedInformer) {
	_, _ = informer.AddEventHandler(cache.ResourceEventHandlerFuncs{
		UpdateFunc: func(_, obj any) {
			w := obj.(*api.Widget)
			w.Annotations["seen"] = "true" // want "given to an event handler"
		},
	})
	_ = informer.SetTransform(func(obj any) (any, error) {
		obj.(*api.Widget).ManagedFields = nil
		return obj, nil
	})
}

func predicate(e event.UpdateEvent) bool {
	e.ObjectOld.SetResourceVersion("") // want "given to an event handler"
	return true
}

type holder struct{ finalizers []string }

func (h *holder) remember(w *api.Widget) { h.finalizers = append([]string(nil), w.Finalizers...) }

// Replacing a field that held the cache's slice leaves that slice alone.
func (c *controller) replacedField(h *holder) {
	w, _ := c.lister.Get("a")
	h.finalizers = w.Finalizers
	h.remember(w)
}

// A Wrapper holds the cache's object or a copy, depending on who made it.
type Wrapper struct{ widget *api.Widget }

func (c *controller) Wrapped() *Wrapper {
	w, _ := c.lister.Get("a")
	return &Wrapper{w}
}

func (w *Wrapper) Clone() *Wrapper { return &Wrapper{w.widget.DeepCopy()} }

func (w *Wrapper) SetImage(image string) { w.widget.Spec.Image = image }

func (c *controller) acceptedInHelper() {
	w, _ := c.lister.Get("a")
	helper.Accepted(w)
}

func (c *controller) filteredInPlace() []string {
	w, _ := c.lister.Get("a")
	kept := w.Finalizers[:0]
	for _, name := range w.Finalizers {
		kept = append(kept, name) // want "append changes"
	}
	return append(w.Finalizers[:0:0], kept...)
}
