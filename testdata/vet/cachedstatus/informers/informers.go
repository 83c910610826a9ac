// Package informers hides listers behind types of its own.
package informers

import (
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/tools/cache"
)

type Source interface{ Lister() cache.GenericLister }

type Set struct{ sources []Source }

func (s *Set) Get(name string) (runtime.Object, error) {
	var err error
	for _, source := range s.sources {
		var found runtime.Object
		if found, err = source.Lister().Get(name); err == nil {
			return found, nil
		}
	}
	return nil, err
}

// Getter is implemented by an unexported type alone.
type Getter interface {
	ByKey(key string) (runtime.Object, bool)
}

type stored struct{ store cache.Store }

func (s stored) ByKey(key string) (runtime.Object, bool) {
	item, ok, _ := s.store.GetByKey(key)
	if !ok {
		return nil, false
	}
	return item.(runtime.Object), true
}

func NewGetter(store cache.Store) Getter { return stored{store} }

func Copy[T runtime.Object](s *Set, name string) (T, error) {
	found, err := s.Get(name)
	if err != nil {
		var none T
		return none, err
	}
	return found.DeepCopyObject().(T), nil
}
