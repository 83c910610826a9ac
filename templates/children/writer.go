//go:build go1.24

package children

import (
	"context"
	"fmt"
	"reflect"
	"strings"
	"unicode"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// Object is an API object, typed or unstructured. Every client.Object is one.
type Object interface {
	metav1.Object
	runtime.Object
}

// A Writer applies and deletes child objects in one cluster. Make one and keep
// it, since it remembers its writes until the cache shows them. It is safe for
// concurrent use.
type Writer struct {
	fieldManager string
	recordKey    string
	scheme       *runtime.Scheme // nil for that of the client
	memory       *memory
}

// NewWriter returns a Writer that writes as the given field manager. The name
// must stay the same across releases, or fields that are dropped later stay.
func NewWriter(fieldManager string, opts ...Option) *Writer {
	w := &Writer{fieldManager: fieldManager, recordKey: recordKey(fieldManager), memory: newMemory()}
	for _, opt := range opts {
		opt(w)
	}
	return w
}

// Option configures [NewWriter].
type Option func(*Writer)

// WithScheme gives the scheme that knows the kinds of owners and children. The
// default is that of a controller-runtime client, or else client-go's own.
func WithScheme(scheme *runtime.Scheme) Option {
	return func(w *Writer) { w.scheme = scheme }
}

// ApplyOption configures one Apply.
type ApplyOption func(*applyOptions)

type applyOptions struct {
	createOnly      []string
	adopt, recreate bool
}

// CreateOnly names fields that are set at creation and then left to others, such
// as spec.replicas or spec.template.spec.containers[name="app"].image.
func CreateOnly(paths ...string) ApplyOption {
	return func(o *applyOptions) { o.createOnly = append(o.createOnly, paths...) }
}

// Adopt lets Apply take an existing object that has no controller.
func Adopt() ApplyOption {
	return func(o *applyOptions) { o.adopt = true }
}

// Recreate lets Apply delete the child and create it again when an immutable
// field must change. What others had added to it is lost.
func Recreate() ApplyOption {
	return func(o *applyOptions) { o.recreate = true }
}

// Result says what a call did. With an error, it says what was done before that.
type Result struct {
	Outcome  Outcome
	Reverted []Revert // other parties' edits that this write undid, sorted by path
}

// A Revert is an edit that was undone.
type Revert struct {
	Path    string // as in spec.template.spec.containers[name="app"].image
	Manager string // who made the edit; empty if it removed the field or reordered a list
}

// Outcome says what became of the child.
type Outcome string

// Apply gives Deleted if it began a [Recreate] and a finalizer holds the old child.
const (
	Unchanged Outcome = "Unchanged"
	Created   Outcome = "Created"
	Updated   Outcome = "Updated"
	Recreated Outcome = "Recreated"
	Deleted   Outcome = "Deleted"
)

// A library adapts one of the client libraries for one call.
type library struct {
	scheme        *runtime.Scheme
	clusterScoped func(schema.GroupVersionKind) bool
	endpoint      func(*target) endpoint
}

func (w *Writer) newCall(lib library, owner, child Object) (call, error) {
	c := call{result: Result{Outcome: Unchanged}}
	if name := w.fieldManager; name == "" || len(name) > 128 || strings.ContainsFunc(name, func(r rune) bool { return !unicode.IsPrint(r) }) {
		return c, fmt.Errorf("the field manager %q is not 1 to 128 bytes of printable text", name)
	}
	if w.scheme != nil {
		lib.scheme = w.scheme
	}
	var err error
	if c.target, err = newTarget(lib.scheme, owner, child, lib.clusterScoped); err == nil {
		c.api = lib.endpoint(c.target)
	}
	return c, err
}

func (w *Writer) apply(ctx context.Context, lib library, owner, child Object, opts []ApplyOption) (Result, error) {
	c, err := w.newCall(lib, owner, child)
	if err != nil {
		return c.result, fmt.Errorf("applying a child: %w", err)
	}
	a := &apply{call: c, child: child, fieldManager: w.fieldManager, recordKey: w.recordKey}
	for _, opt := range opts {
		opt(&a.applyOptions)
	}
	if err = a.withMemo(ctx, w.memory, a.run); err != nil {
		if a.gvk.GroupKind() == secretKind && a.desired != nil { // else nothing was sent
			err = withoutValues(err, a.desired.fields, a.lastRead)
		}
		return a.result, fmt.Errorf("applying %s: %w", a.target, err)
	}
	reflect.ValueOf(child).Elem().Set(reflect.ValueOf(a.live.DeepCopyObject()).Elem())
	return a.result, nil
}

func (w *Writer) delete(ctx context.Context, lib library, owner, child Object) (Result, error) {
	c, err := w.newCall(lib, owner, child)
	if err != nil {
		return c.result, fmt.Errorf("deleting a child: %w", err)
	}
	if err = c.withMemo(ctx, w.memory, c.delete); err != nil {
		if c.gvk.GroupKind() == secretKind {
			err = withoutValues(err)
		}
		return c.result, fmt.Errorf("deleting %s: %w", c.target, err)
	}
	return c.result, nil
}
