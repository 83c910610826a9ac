//go:build go1.24

// Package ctrlclient lets the engine use controller-runtime's client.
package ctrlclient

import (
	"context"
	"errors"
	"fmt"
	"strings"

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
func (c Client[T]) PatchStatus(ctx context.Context, key *metav1.ObjectMeta, patch types.PatchType, body []byte, opts metav1.PatchOptions) (*T, error) {
	result, obj, err := c.named(key)
	if err != nil {
		return nil, err
	}
	options := &client.SubResourcePatchOptions{PatchOptions: client.PatchOptions{FieldManager: opts.FieldManager, Force: opts.Force, Raw: &opts}}
	return result, c.Client.Status().Patch(ctx, obj, client.RawPatch(patch, body), options)
}

// GetStatus reads the status subresource.
func (c Client[T]) GetStatus(ctx context.Context, key *metav1.ObjectMeta) (*T, error) {
	return c.get(ctx, key, "status")
}

// Get reads the object itself.
func (c Client[T]) Get(ctx context.Context, key *metav1.ObjectMeta) (*T, error) {
	return c.get(ctx, key, "")
}

// get goes through SubResource, even for none, because that never asks a cache.
func (c Client[T]) get(ctx context.Context, key *metav1.ObjectMeta, subresource string) (*T, error) {
	result, obj, err := c.named(key)
	if err != nil {
		return nil, err
	}
	_, parent, _ := c.named(key)
	err = withoutFakePanic(func() error { return c.Client.SubResource(subresource).Get(ctx, parent, obj) })
	if err != nil && strings.Contains(err.Error(), fakeCannotGet) {
		err = c.Client.Get(ctx, client.ObjectKeyFromObject(obj), obj)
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
