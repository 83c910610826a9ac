//go:build go1.24

package ctrlclient

import (
	"context"
	"errors"
	"strings"

	"sigs.k8s.io/controller-runtime/pkg/client"
)

// GetLive reads the object that obj names, or its status subresource, over obj.
// It goes through SubResource, even for none, because that never asks a cache.
func GetLive(ctx context.Context, c client.Client, subresource string, obj client.Object) error {
	err := withoutFakePanic(func() error { return c.SubResource(subresource).Get(ctx, obj, obj) })
	if err != nil && strings.Contains(err.Error(), fakeCannotGet) {
		return c.Get(ctx, client.ObjectKeyFromObject(obj), obj)
	}
	return err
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
