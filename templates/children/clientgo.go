//go:build go1.24

package children

import (
	"context"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/kubernetes/scheme"
)

// TypedClient is the part of a clientset's client for one resource that a Writer
// uses, such as kube.AppsV1().Deployments(namespace).
type TypedClient[T Object] interface {
	Get(ctx context.Context, name string, opts metav1.GetOptions) (T, error)
	Create(ctx context.Context, obj T, opts metav1.CreateOptions) (T, error)
	Patch(ctx context.Context, name string, pt types.PatchType, data []byte, opts metav1.PatchOptions, subresources ...string) (T, error)
	Delete(ctx context.Context, name string, opts metav1.DeleteOptions) error
}

// Lister is the part of a lister that a Writer uses, such as lister.Deployments(namespace).
type Lister[T Object] interface {
	Get(name string) (T, error)
}

// ApplyTyped creates child, or makes the live object agree with the fields that
// child sets, with owner as its controller. A nil owner means none. The client and
// the lister must be those for the child's namespace. Custom kinds need [WithScheme].
//
// On success child holds the live object, so build it anew for each call. After
// an error it is as it was.
func ApplyTyped[T Object](ctx context.Context, w *Writer, c TypedClient[T], lister Lister[T], owner Object, child T, opts ...ApplyOption) (Result, error) {
	return w.apply(ctx, clientGo(c, lister), owner, child, opts)
}

// DeleteTyped deletes the object that child names, if owner is its controller.
// Its dependents go in the background.
func DeleteTyped[T Object](ctx context.Context, w *Writer, c TypedClient[T], lister Lister[T], owner Object, child T) (Result, error) {
	return w.delete(ctx, clientGo(c, lister), owner, child)
}

func clientGo[T Object](c TypedClient[T], lister Lister[T]) library {
	return library{
		scheme:        scheme.Scheme,
		clusterScoped: func(schema.GroupVersionKind) bool { return false },
		endpoint:      func(t *target) endpoint { return typedEndpoint[T]{t, c, lister} },
	}
}

type typedEndpoint[T Object] struct {
	*target
	client TypedClient[T]
	lister Lister[T]
}

func (e typedEndpoint[T]) cached(context.Context) (Object, error) { return e.lister.Get(e.Name) }

func (e typedEndpoint[T]) get(ctx context.Context) (Object, error) {
	return e.client.Get(ctx, e.Name, metav1.GetOptions{})
}

func (e typedEndpoint[T]) patch(ctx context.Context, kind types.PatchType, body []byte, opts metav1.PatchOptions) (Object, error) {
	return e.client.Patch(ctx, e.Name, kind, body, opts)
}

func (e typedEndpoint[T]) dryRunCreate(ctx context.Context, body []byte) error {
	obj, err := e.decode(body)
	if err == nil {
		_, err = e.client.Create(ctx, obj.(T), metav1.CreateOptions{DryRun: []string{metav1.DryRunAll}})
	}
	return err
}

func (e typedEndpoint[T]) delete(ctx context.Context, opts metav1.DeleteOptions) error {
	return e.client.Delete(ctx, e.Name, opts)
}
