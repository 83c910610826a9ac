//go:build go1.24

// Package ctrlclient lets the engine use controller-runtime's client.
package ctrlclient

import (
	"context"
	"fmt"
	"reflect"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// Client implements the engine's Client for objects of type T. It learns only at
// run time whether *T is a client.Object, so that the output compiles for a kind
// that is not one, or whose DeepCopyObject has yet to be generated.
type Client[T any] struct {
	Client client.Client
}

// PatchStatus patches the status subresource.
func (c Client[T]) PatchStatus(ctx context.Context, key *metav1.ObjectMeta, patch types.PatchType, body []byte, opts *metav1.PatchOptions) (*T, error) {
	result, obj, err := c.named(key)
	if err != nil {
		return nil, err
	}
	options := &patchOptions{raw: *opts}
	err = c.Client.Status().Patch(ctx, obj, client.RawPatch(patch, body), options)
	if options.final != nil {
		opts.DryRun = options.final.DryRun
	}
	return result, err
}

// patchOptions passes the engine's options on, and sees what wrappers of the client add to them.
type patchOptions struct {
	raw   metav1.PatchOptions
	final *client.SubResourcePatchOptions
}

func (o *patchOptions) ApplyToSubResourcePatch(target *client.SubResourcePatchOptions) {
	o.final = target
	target.FieldManager, target.Force, target.Raw = o.raw.FieldManager, o.raw.Force, &o.raw
	// From v0.19 to v0.21 this field, which earlier versions lack, overrides Raw even when it is empty.
	if field := reflect.ValueOf(&target.PatchOptions).Elem().FieldByName("FieldValidation"); field.IsValid() && o.raw.FieldValidation != "" {
		field.SetString(o.raw.FieldValidation)
	}
}

// GetStatus reads the status subresource.
func (c Client[T]) GetStatus(ctx context.Context, key *metav1.ObjectMeta) (*T, error) {
	return c.get(ctx, key, "status")
}

// Get reads the object itself.
func (c Client[T]) Get(ctx context.Context, key *metav1.ObjectMeta) (*T, error) {
	return c.get(ctx, key, "")
}

func (c Client[T]) get(ctx context.Context, key *metav1.ObjectMeta, subresource string) (*T, error) {
	result, obj, err := c.named(key)
	if err != nil {
		return nil, err
	}
	return result, GetLive(ctx, c.Client, subresource, obj)
}

// named returns an empty object for the client to decode its answer over.
func (Client[T]) named(key *metav1.ObjectMeta) (*T, client.Object, error) {
	result := new(T)
	obj, ok := any(result).(client.Object)
	if !ok {
		return nil, nil, fmt.Errorf("%T is not a client.Object; it must embed TypeMeta and ObjectMeta, and have DeepCopyObject", result)
	}
	obj.SetNamespace(key.Namespace)
	obj.SetName(key.Name)
	return result, obj, nil
}
