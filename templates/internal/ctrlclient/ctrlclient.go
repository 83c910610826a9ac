//go:build go1.24

// Package ctrlclient lets the engine use controller-runtime's client.
package ctrlclient

import (
	"context"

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
func (c Client[T, P]) PatchStatus(ctx context.Context, key *metav1.ObjectMeta, patch types.PatchType, body []byte, opts metav1.PatchOptions) (*T, error) {
	result := c.named(key)
	options := &client.SubResourcePatchOptions{PatchOptions: client.PatchOptions{FieldManager: opts.FieldManager, Force: opts.Force, Raw: &opts}}
	return result, c.Client.Status().Patch(ctx, result, client.RawPatch(patch, body), options)
}

// GetStatus reads the status subresource.
func (c Client[T, P]) GetStatus(ctx context.Context, key *metav1.ObjectMeta) (*T, error) {
	return c.get(ctx, key, "status")
}

// Get reads the object itself.
func (c Client[T, P]) Get(ctx context.Context, key *metav1.ObjectMeta) (*T, error) {
	return c.get(ctx, key, "")
}

func (c Client[T, P]) get(ctx context.Context, key *metav1.ObjectMeta, subresource string) (*T, error) {
	result := c.named(key)
	return result, GetLive(ctx, c.Client, subresource, result)
}

// named returns an empty object for the client to decode its answer over.
func (Client[T, P]) named(key *metav1.ObjectMeta) P {
	obj := P(new(T))
	obj.SetNamespace(key.Namespace)
	obj.SetName(key.Name)
	return obj
}
