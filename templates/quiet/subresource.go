//go:build go1.24

package quiet

import (
	"context"

	"sigs.k8s.io/controller-runtime/pkg/client"
)

type subResourceWriter struct {
	client  *quietClient
	name    string
	wrapped client.SubResourceWriter
}

func (s subResourceWriter) Create(ctx context.Context, obj, body client.Object, opts ...client.SubResourceCreateOption) error {
	w := s.client.newWrite("create", s.name, obj, new(client.SubResourceCreateOptions).ApplyOptions(opts).DryRun)
	w.answered = false
	return w.send(ctx, func() error { return s.wrapped.Create(ctx, obj, body, opts...) })
}

func (s subResourceWriter) Update(ctx context.Context, obj client.Object, opts ...client.SubResourceUpdateOption) error {
	options := new(client.SubResourceUpdateOptions).ApplyOptions(opts)
	w := s.client.newWrite("update", s.name, obj, options.DryRun)
	update := func(obj client.Object) error { return s.wrapped.Update(ctx, obj, opts...) }
	if options.SubResourceBody != nil {
		return w.answeredIn(options.SubResourceBody).send(ctx, func() error { return update(obj) })
	}
	return w.update(ctx, options.AsUpdateOptions(), update)
}

func (s subResourceWriter) Patch(ctx context.Context, obj client.Object, patch client.Patch, opts ...client.SubResourcePatchOption) error {
	options := new(client.SubResourcePatchOptions).ApplyOptions(opts)
	w := s.client.newWrite(patchVerb(patch), s.name, obj, options.AsPatchOptions().DryRun)
	call := func() error { return s.wrapped.Patch(ctx, obj, patch, opts...) }
	if options.SubResourceBody != nil {
		return w.answeredIn(options.SubResourceBody).send(ctx, call)
	}
	return w.patch(ctx, patch, options.AsPatchOptions(), call)
}

type subResourceClient struct {
	subResourceWriter
	reader client.SubResourceReader
}

func (s subResourceClient) Get(ctx context.Context, obj, into client.Object, opts ...client.SubResourceGetOption) error {
	err := s.reader.Get(ctx, obj, into, opts...)
	if err == nil && isWholeObject(s.name) {
		if f, ok := s.client.formOf(into); ok {
			s.client.served.note(f, into, fromServer)
		}
	}
	return err
}

// isWholeObject reports whether a subresource answers with the object itself.
func isWholeObject(subresource string) bool {
	return subresource == "" || subresource == "status"
}
