//go:build go1.24

package children

import (
	"context"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/statuskit/statuskit/templates/internal/ctrlclient"
)

// Apply creates child, or makes the live object agree with the fields that child
// sets, with owner as its controller. A nil owner means none.
//
// On success child holds the live object, so build it anew for each call. After
// an error it is as it was.
func (w *Writer) Apply(ctx context.Context, c client.Client, owner, child client.Object, opts ...ApplyOption) (Result, error) {
	return w.apply(ctx, controllerRuntime(c), owner, child, opts)
}

// Delete deletes the object that child names, if owner is its controller. Its
// dependents go in the background.
func (w *Writer) Delete(ctx context.Context, c client.Client, owner, child client.Object) (Result, error) {
	return w.delete(ctx, controllerRuntime(c), owner, child)
}

func controllerRuntime(c client.Client) library {
	return library{
		scheme: c.Scheme(),
		clusterScoped: func(gvk schema.GroupVersionKind) bool {
			mapping, err := c.RESTMapper().RESTMapping(gvk.GroupKind(), gvk.Version)
			return err == nil && mapping.Scope.Name() == meta.RESTScopeNameRoot // a fake client knows no scopes
		},
		endpoint: func(t *target) endpoint { return ctrlEndpoint{t, c} },
	}
}

type ctrlEndpoint struct {
	*target
	client client.Client
}

func (e ctrlEndpoint) cached(ctx context.Context) (Object, error) {
	obj := e.blank()
	return obj, e.client.Get(ctx, e.NamespacedName, obj)
}

func (e ctrlEndpoint) get(ctx context.Context) (Object, error) {
	obj := e.blank()
	return obj, ctrlclient.GetLive(ctx, e.client, "", obj)
}

func (e ctrlEndpoint) patch(ctx context.Context, kind types.PatchType, body []byte, opts metav1.PatchOptions) (Object, error) {
	obj := e.blank()
	return obj, e.client.Patch(ctx, obj, client.RawPatch(kind, body), &client.PatchOptions{FieldManager: opts.FieldManager, Force: opts.Force})
}

func (e ctrlEndpoint) dryRunCreate(ctx context.Context, body []byte) error {
	obj, err := e.decode(body)
	if err != nil {
		return err
	}
	return e.client.Create(ctx, obj, client.DryRunAll)
}

func (e ctrlEndpoint) delete(ctx context.Context, opts metav1.DeleteOptions) error {
	return e.client.Delete(ctx, e.blank(), &client.DeleteOptions{PropagationPolicy: opts.PropagationPolicy, Preconditions: opts.Preconditions})
}
