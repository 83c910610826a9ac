//go:build go1.24

// Package ctrlclient lets the engine use controller-runtime's client.
package ctrlclient

import (
	"context"
	"errors"
	"reflect"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// Client implements the engine's Client for objects of type T.
type Client[T any, P interface {
	*T
	client.Object
}] struct {
	Client client.Client
}

// PatchStatus patches the status subresource.
func (c Client[T, P]) PatchStatus(ctx context.Context, key *metav1.ObjectMeta, patch types.PatchType, body []byte, opts *metav1.PatchOptions) (*T, error) {
	result, options := c.named(key), &patchOptions{raw: *opts}
	err := c.Client.Status().Patch(ctx, result, client.RawPatch(patch, body), options)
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
func (c Client[T, P]) GetStatus(ctx context.Context, key *metav1.ObjectMeta) (*T, error) {
	return c.get(ctx, key, "status")
}

// Get reads the object itself.
func (c Client[T, P]) Get(ctx context.Context, key *metav1.ObjectMeta) (*T, error) {
	return c.get(ctx, key, "")
}

// get goes through SubResource, even for none, because that never asks a cache.
func (c Client[T, P]) get(ctx context.Context, key *metav1.ObjectMeta, subresource string) (*T, error) {
	result := c.named(key)
	err := withoutFakePanic(func() error { return c.Client.SubResource(subresource).Get(ctx, c.named(key), result) })
	if err != nil && strings.Contains(err.Error(), fakeCannotGet) {
		err = c.Client.Get(ctx, client.ObjectKeyFromObject(result), result)
	}
	return result, err
}

// fakeCannotGet is what the fake client says to a read of a subresource.
const fakeCannotGet = "fakeSubResourceClient does not support get"

// withoutFakePanic makes older fake clients say it in an error, as newer ones do.
func withoutFakePanic(get func() error) (err error) {
	defer func() {
		if cause := recover(); cause == fakeCannotGet {
			err = errors.New(fakeCannotGet)
		} else if cause != nil {
			panic(cause)
		}
	}()
	return get()
}

// named returns an empty object for the client to decode its answer over.
func (Client[T, P]) named(key *metav1.ObjectMeta) P {
	obj := P(new(T))
	obj.SetNamespace(key.Namespace)
	obj.SetName(key.Name)
	return obj
}
