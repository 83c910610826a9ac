//go:build go1.24

package engine

import (
	"context"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
)

// Clientset is the part of a client-go client for one resource that a Writer uses.
type Clientset[T any] interface {
	Get(ctx context.Context, name string, opts metav1.GetOptions) (*T, error)
	Patch(ctx context.Context, name string, pt types.PatchType, data []byte, opts metav1.PatchOptions, subresources ...string) (*T, error)
}

// Typed adapts a client-go client.
func Typed[T any](c Clientset[T]) Client[T] { return typed[T]{c} }

type typed[T any] struct{ client Clientset[T] }

func (t typed[T]) PatchStatus(ctx context.Context, key *metav1.ObjectMeta, patch types.PatchType, body []byte, opts *metav1.PatchOptions) (*T, error) {
	return t.client.Patch(ctx, key.Name, patch, body, *opts, "status")
}

func (t typed[T]) GetStatus(ctx context.Context, key *metav1.ObjectMeta) (*T, error) {
	return t.Get(ctx, key)
}

func (t typed[T]) Get(ctx context.Context, key *metav1.ObjectMeta) (*T, error) {
	return t.client.Get(ctx, key.Name, metav1.GetOptions{})
}
