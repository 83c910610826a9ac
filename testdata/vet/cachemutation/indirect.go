package cachemutation

import "example.com/vet/api"

func apply(w *api.Widget, change func(*api.Widget)) { change(w) }

// Each callback gets the object of its own call.
func (c *controller) callbacks() {
	cached, _ := c.lister.Get("a")
	apply(cached, func(*api.Widget) {})
	apply(&api.Widget{}, func(w *api.Widget) { w.Spec.Image = "b" })
}

type (
	fromCache interface{ Load(name string) *api.Widget }
	fromFile  interface{ Load(path string) *api.Widget }

	cacheLoader struct{ lister api.WidgetLister }
	fileLoader  struct{}

	loaders struct {
		cache fromCache
		files fromFile
	}
)

func (l cacheLoader) Load(name string) *api.Widget {
	w, _ := l.lister.Get(name)
	return w
}

func (fileLoader) Load(string) *api.Widget { return &api.Widget{} }

func newLoaders(lister api.WidgetLister) loaders { return loaders{cacheLoader{lister}, fileLoader{}} }

func (l loaders) sameShape() {
	l.files.Load("a").Spec.Image = "b"
	l.cache.Load("a").Spec.Image = "b" // want "informer cache"
}

func (c *controller) copyIfFound(name string) (*api.Widget, error) {
	w, err := c.lister.Get(name)
	if err == nil && w != nil {
		return w.DeepCopy(), nil
	}
	return w, err
}

func (c *controller) copiedUnlessMissing() {
	w, _ := c.copyIfFound("a")
	w.Spec.Image = "b" // strict "informer cache"
}
