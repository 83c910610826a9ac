//go:build go1.24

package quiet

import (
	"cmp"
	"context"

	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// Apply came to subresources in controller-runtime v0.23.
func (s subResourceWriter) Apply(ctx context.Context, config runtime.ApplyConfiguration, opts ...client.SubResourceApplyOption) error {
	options := new(client.SubResourceApplyOptions).ApplyOpts(opts)
	body := cmp.Or(options.SubResourceBody, config)
	return s.client.apply(ctx, s.name, config, body, options.AsPatchOptions(), func(config runtime.ApplyConfiguration) error {
		return s.wrapped.Apply(ctx, config, opts...)
	})
}
