package cachemutation

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/tools/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
	filter "sigs.k8s.io/controller-runtime/pkg/predicate"

	"example.com/vet/api"
)

func byTypedIndex(indexer cache.TypedIndexer[*corev1.Secret]) {
	secrets, _ := indexer.ByTypedIndex("owner", "a")
	secrets[0].Data = nil // want "informer cache"
}

var byType = cache.TypedIndexers[*corev1.Secret]{"type": func(s *corev1.Secret) ([]string, error) {
	s.Data = nil // want "event handler"
	return []string{string(s.Type)}, nil
}}

var typedFuncs = cache.TypedResourceEventHandlerFuncs[*corev1.Secret]{AddFunc: func(s *corev1.Secret) {
	s.Data = nil // want "event handler"
}}

type typedHandler struct{}

func (typedHandler) OnAdd(*corev1.Secret, bool)                   {}
func (typedHandler) OnDelete(cache.DeletedObject[*corev1.Secret]) {}
func (typedHandler) OnUpdate(_, s *corev1.Secret) {
	s.Data = nil // want "event handler"
}

var unlabelled = filter.NewPredicateFuncs(func(o client.Object) bool {
	delete(o.GetLabels(), "app") // want "event handler"
	return true
})

func uncopied(ctx context.Context, c client.Client, owner client.Object, list *corev1.SecretList) error {
	if err := c.List(ctx, list, &client.ListOptions{UnsafeDisableDeepCopy: new(true)}); err != nil {
		return err
	}
	list.Items[0].Data["key"] = nil // want "informer cache"
	return nil
}

func disowned(lister api.WidgetLister, owner client.Object) error {
	w, _ := lister.Get("a")
	return controllerutil.RemoveControllerReference(owner, w, nil) // want "RemoveControllerReference changes w"
}
