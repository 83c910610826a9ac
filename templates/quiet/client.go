//go:build go1.24

package quiet

import (
	"context"
	"reflect"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/statuskit/statuskit/templates/internal/hash"
)

// NewClient is client.New, wrapped. It suits the manager's NewClient option.
func NewClient(config *rest.Config, options client.Options) (client.Client, error) {
	return WrapNewClient(nil)(config, options)
}

// WrapNewClient is for a manager that may have a NewClient option already. It
// wraps the clients that newClient makes, or if that is nil, those of client.New.
func WrapNewClient(newClient client.NewClientFunc, opts ...Option) client.NewClientFunc {
	if newClient == nil {
		newClient = client.New
	}
	return func(config *rest.Config, options client.Options) (client.Client, error) {
		c, err := newClient(config, options)
		if err != nil || options.DryRun != nil && *options.DryRun {
			return c, err
		}
		return Wrap(c, opts...), nil
	}
}

// Wrap returns a quiet client, which is a client.WithWatch if c is. Make one and
// keep it, as it remembers its reads and writes. It is safe for concurrent use.
//
// A dry-run client goes outside it: from inside, its answers would pass for
// stored objects.
func Wrap(c client.Client, opts ...Option) client.Client {
	if reflect.TypeOf(c) == reflect.TypeOf(client.NewDryRunClient(c)) {
		return c
	}
	q := &quietClient{
		wrapped:       c,
		retriesStatus: true,
		history:       newHistory(),
		answers:       newAnswers(),
		served:        newServed(),
		lessons:       newStore[hash.Digest, lesson](lessonBytes),
	}
	for _, opt := range opts {
		opt(q)
	}
	if watcher, ok := c.(client.WithWatch); ok {
		return watchingClient{q, watcher}
	}
	return q
}

// If these do not compile, controller-runtime has changed: run statusgen again.
// Nothing here embeds its interfaces, so that no new verb can pass by unseen.
var (
	_ client.WithWatch         = watchingClient{}
	_ client.SubResourceClient = subResourceClient{}
)

type quietClient struct {
	wrapped       client.Client
	hooks         []func(context.Context, Event)
	retriesStatus bool

	history *history
	answers *answers
	served  *served
	lessons *store[hash.Digest, lesson] // by the key of the request
}

func (c *quietClient) Create(ctx context.Context, obj client.Object, opts ...client.CreateOption) error {
	w := c.newWrite("create", "", obj, new(client.CreateOptions).ApplyOptions(opts).DryRun)
	return w.send(ctx, func() error { return c.wrapped.Create(ctx, obj, opts...) })
}

func (c *quietClient) Update(ctx context.Context, obj client.Object, opts ...client.UpdateOption) error {
	options := new(client.UpdateOptions).ApplyOptions(opts).AsUpdateOptions()
	return c.newWrite("update", "", obj, options.DryRun).update(ctx, options, func(obj client.Object) error {
		return c.wrapped.Update(ctx, obj, opts...)
	})
}

func (c *quietClient) Patch(ctx context.Context, obj client.Object, patch client.Patch, opts ...client.PatchOption) error {
	options := new(client.PatchOptions).ApplyOptions(opts).AsPatchOptions()
	return c.newWrite(patchVerb(patch), "", obj, options.DryRun).patch(ctx, patch, options, func() error {
		return c.wrapped.Patch(ctx, obj, patch, opts...)
	})
}

func (c *quietClient) Delete(ctx context.Context, obj client.Object, opts ...client.DeleteOption) error {
	w := c.newWrite("delete", "", obj, new(client.DeleteOptions).ApplyOptions(opts).DryRun)
	w.answered = false
	return w.send(ctx, func() error { return c.wrapped.Delete(ctx, obj, opts...) })
}

func (c *quietClient) DeleteAllOf(ctx context.Context, obj client.Object, opts ...client.DeleteAllOfOption) error {
	options := new(client.DeleteAllOfOptions).ApplyOptions(opts)
	w := c.newWrite("deletecollection", "", obj, options.DryRun)
	w.answered = false
	w.target.ObjectKey = client.ObjectKey{Namespace: c.scope(obj, options.Namespace)}
	w.target.collection = true
	return w.send(ctx, func() error { return c.wrapped.DeleteAllOf(ctx, obj, opts...) })
}

func (c *quietClient) Status() client.SubResourceWriter {
	return subResourceWriter{c, "status", c.wrapped.Status()}
}

func (c *quietClient) SubResource(name string) client.SubResourceClient {
	wrapped := c.wrapped.SubResource(name)
	return subResourceClient{subResourceWriter{c, name, wrapped}, wrapped}
}

func (c *quietClient) Scheme() *runtime.Scheme { return c.wrapped.Scheme() }

func (c *quietClient) RESTMapper() meta.RESTMapper { return c.wrapped.RESTMapper() }

func (c *quietClient) GroupVersionKindFor(obj runtime.Object) (schema.GroupVersionKind, error) {
	return c.wrapped.GroupVersionKindFor(obj)
}

func (c *quietClient) IsObjectNamespaced(obj runtime.Object) (bool, error) {
	return c.wrapped.IsObjectNamespaced(obj)
}

type watchingClient struct {
	*quietClient
	watcher client.WithWatch
}

func (c watchingClient) Watch(ctx context.Context, list client.ObjectList, opts ...client.ListOption) (watch.Interface, error) {
	return c.watcher.Watch(ctx, list, opts...)
}
