//go:build go1.24

package engine

import (
	"context"
	"crypto/sha256"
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

	// BuiltIn is true for a kind that the server holds in this Go type, not as JSON.
	BuiltIn bool

	// Root is the shape of the status field. Schema holds the structs in it.
	Root   Shape
	Schema Schema

	// SetObservedGeneration is nil if the status has no such field.
	SetObservedGeneration func(obj *T, generation int64)

	// Conditions is nil unless markers declare some.
	//statusgen:if Conditions
	Conditions *Conditions[T]
}

// Client makes requests about the object that key names. It leaves key alone.
type Client[T any] interface {
	// PatchStatus patches the status subresource. It sets opts.DryRun if it finds that the request was a dry run.
	PatchStatus(ctx context.Context, key *metav1.ObjectMeta, patch types.PatchType, body []byte, opts *metav1.PatchOptions) (*T, error)
	// GetStatus reads the object from the server, by any route.
	GetStatus(ctx context.Context, key *metav1.ObjectMeta) (*T, error)
	// Get reads the object from the server, not through the status subresource.
	Get(ctx context.Context, key *metav1.ObjectMeta) (*T, error)
}

// A revision is one stored version of an object.
type revision struct {
	version    string
	generation int64
	digest     digest // zero if it was not worked out
}

// A digest stands for all of an object that a write to its status leaves alone.
type digest [sha256.Size]byte

// A snapshot is the status at a revision. Snapshots share memory with each
// other, never with a caller's object, and never change.
type snapshot[S any] struct {
	revision
	status S
}

func (k *Kind[T, S]) snapshot(obj *T) snapshot[S] {
	meta := k.Meta(obj)
	return snapshot[S]{revision{meta.ResourceVersion, meta.Generation, k.digest(obj)}, k.clone(k.Status(obj))}
}

func (k *Kind[T, S]) digest(obj *T) digest {
	rest := *obj
	meta := k.Meta(&rest)
	*k.Status(&rest), meta.ResourceVersion, meta.ManagedFields = *new(S), "", nil
	if typed, ok := any(&rest).(runtime.Object); ok {
		typed.GetObjectKind().SetGroupVersionKind(schema.GroupVersionKind{}) // only some clients fill it in
	}
	return sha256.Sum256(marshal(&rest))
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

// marshal encodes a value that came from JSON, so it cannot fail.
func marshal(value any) []byte {
	data, _ := json.Marshal(value)
	return data
}
