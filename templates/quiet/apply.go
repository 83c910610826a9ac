//go:build go1.24

package quiet

import (
	"context"
	"encoding/json"
	"reflect"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// Apply came in controller-runtime v0.22.
func (c *quietClient) Apply(ctx context.Context, config runtime.ApplyConfiguration, opts ...client.ApplyOption) error {
	options := new(client.ApplyOptions).ApplyOptions(opts).AsPatchOptions()
	return c.apply(ctx, "", config, config, options, func(config runtime.ApplyConfiguration) error {
		return c.wrapped.Apply(ctx, config, opts...)
	})
}

// apply sends body to the object that config names, and leaves the answer in config.
func (c *quietClient) apply(ctx context.Context, subresource string, config, body runtime.ApplyConfiguration,
	options *metav1.PatchOptions, call func(runtime.ApplyConfiguration) error,
) error {
	data, err := json.Marshal(body)
	if err != nil {
		return call(config) // which fails in its own words
	}
	patch := client.RawPatch(types.ApplyPatchType, data)
	if obj, ok := config.(client.Object); ok && levelOf(obj) == levelUnstructured {
		w := c.newWrite("apply", subresource, obj, options.DryRun)
		return w.patch(ctx, patch, options, func() error { return call(config) })
	}

	obj := &unstructured.Unstructured{}
	if recode(config, obj) != nil {
		return call(config)
	}
	w := c.newWrite("apply", subresource, obj, options.DryRun)
	if !w.answered {
		return w.send(ctx, func() error { return call(config) })
	}
	if isClientGo(config) && c.Scheme().Recognizes(w.form.GroupVersionKind) {
		// The server has the same Go type, so a typed read holds all that config can.
		w.wanted.level = levelTyped
	}
	// The wrapped client decodes an answer over a typed request without clearing
	// it, which hides what was stored. So the same JSON goes unstructured.
	if err := w.patch(ctx, patch, options, func() error { return call(client.ApplyConfigurationFromUnstructured(obj)) }); err != nil {
		return err
	}
	return recode(obj, config)
}

func isClientGo(config runtime.ApplyConfiguration) bool {
	return strings.HasPrefix(reflect.Indirect(reflect.ValueOf(config)).Type().PkgPath(), "k8s.io/client-go/")
}

func recode[From, To any](from From, to To) error {
	data, err := json.Marshal(from)
	if err != nil {
		return err
	}
	return json.Unmarshal(data, to)
}
