//go:build go1.24

package engine

import (
	"context"
	"encoding/json"
	"fmt"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	utiljson "k8s.io/apimachinery/pkg/util/json"
)

// Kind is what statusgen found out about objects of type T with a status of type S.
type Kind[T, S any] struct {
	GVK    schema.GroupVersionKind
	Meta   func(*T) *metav1.ObjectMeta
	Status func(*T) *S

	// Root is the shape of the status field. Schema holds the structs in it.
	Root   Shape
	Schema Schema

	// SetObservedGeneration is nil if the status has no such field.
	SetObservedGeneration func(obj *T, generation int64)

	// Conditions is nil unless markers declare some.
	Conditions *Conditions[T]
}

// Client makes requests about the object that key names. It leaves key alone.
type Client[T any] interface {
	// PatchStatus patches the status subresource.
	PatchStatus(ctx context.Context, key *metav1.ObjectMeta, patch types.PatchType, body []byte, opts metav1.PatchOptions) (*T, error)
	// GetStatus reads the object from the server, by any route.
	GetStatus(ctx context.Context, key *metav1.ObjectMeta) (*T, error)
	// Get reads the object from the server, not through the status subresource.
	Get(ctx context.Context, key *metav1.ObjectMeta) (*T, error)
}

// A snapshot is the status that an object had at a resourceVersion. Snapshots
// share memory with each other, never with a caller's object, and never change.
type snapshot[S any] struct {
	version string
	status  S
}

func (k *Kind[T, S]) snapshot(obj *T) snapshot[S] {
	return snapshot[S]{version: k.Meta(obj).ResourceVersion, status: k.clone(k.Status(obj))}
}

func (k *Kind[T, S]) clone(status *S) S {
	if value, ok := any(status).(interface{ DeepCopy() *S }); ok {
		return *value.DeepCopy()
	}
	if pointer, ok := any(*status).(interface{ DeepCopy() S }); ok {
		return pointer.DeepCopy()
	}
	holder := new(T)
	*k.Status(holder) = *status
	return *k.Status(any(any(holder).(runtime.Object).DeepCopyObject()).(*T))
}

// encode returns the wire form of a status, or nil for a nil pointer. Statuses
// are compared in this form, as the server rounds times and rewrites quantities.
func (k *Kind[T, S]) encode(status *S) (object, error) {
	var wire object
	if err := convert(status, &wire); err != nil {
		return nil, fmt.Errorf("encoding the status: %w", err)
	}
	k.Schema.prune(k.Root, wire)
	return wire, nil
}

// convert copies between Go values by way of JSON, keeping int64 exact.
func convert(from, to any) error {
	data, err := json.Marshal(from)
	if err != nil {
		return err
	}
	return utiljson.Unmarshal(data, to)
}
