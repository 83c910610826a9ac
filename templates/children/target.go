//go:build go1.24

package children

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
)

// An endpoint reaches one child through either library. It returns objects of the caller's Go type.
type endpoint interface {
	cached(ctx context.Context) (Object, error) // the result must not be changed
	get(ctx context.Context) (Object, error)
	patch(ctx context.Context, kind types.PatchType, body []byte, opts metav1.PatchOptions) (Object, error)
	dryRunCreate(ctx context.Context, body []byte) error
	delete(ctx context.Context, opts metav1.DeleteOptions) error
}

// A target says which child a call is about, and whose it is.
type target struct {
	types.NamespacedName
	gvk        schema.GroupVersionKind
	goType     reflect.Type
	shape      shape
	controller *metav1.OwnerReference // nil for none
}

// newTarget checks the arguments of a call. A kind is namespaced unless clusterScoped says otherwise.
func newTarget(scheme *runtime.Scheme, owner, child Object, clusterScoped func(schema.GroupVersionKind) bool) (*target, error) {
	if isNil(child) {
		return nil, errors.New("the child is nil")
	}
	gvk, err := kindOf(scheme, child)
	if err != nil {
		return nil, fmt.Errorf("the child %q: %w", child.GetName(), err)
	}
	if child.GetName() == "" {
		return nil, fmt.Errorf("the %s has no name; generateName would make another on every call", gvk.Kind)
	}
	t := &target{gvk: gvk, goType: reflect.TypeOf(child)}
	if t.Name = child.GetName(); child.GetNamespace() != "" && !clusterScoped(gvk) {
		t.Namespace = child.GetNamespace()
	}
	if _, isUnstructured := child.(runtime.Unstructured); !isUnstructured {
		t.shape = rootShape(t.goType)
	} else if typed, err := scheme.New(gvk); err == nil && !infoOf(reflect.TypeOf(typed).Elem()).marshals {
		t.shape = rootShape(reflect.TypeOf(typed))
	} else {
		t.shape = rootShape(nil)
	}

	if isNil(owner) {
		t.controller = metav1.GetControllerOf(child)
		return t, nil
	}
	ownerKind, err := kindOf(scheme, owner)
	switch {
	case err != nil:
		return nil, fmt.Errorf("the owner of %s: %w", t, err)
	case owner.GetName() == "":
		return nil, fmt.Errorf("the owner of %s has no name", t)
	case owner.GetNamespace() != "" && t.Namespace == "":
		return nil, fmt.Errorf("%s has no namespace, so an owner in the namespace %s cannot own it", t, owner.GetNamespace())
	case owner.GetNamespace() != "" && owner.GetNamespace() != t.Namespace:
		return nil, fmt.Errorf("the owner of %s is in the namespace %s, and can own nothing outside it", t, owner.GetNamespace())
	}
	t.controller = metav1.NewControllerRef(owner, ownerKind)
	if other := metav1.GetControllerOfNoCopy(child); other != nil && !t.isController(*other) {
		return nil, fmt.Errorf("%s is given both an owner and another controller, %s %s", t, other.Kind, other.Name)
	}
	return t, nil
}

func (t *target) String() string {
	if t.Namespace == "" {
		return t.gvk.Kind + " " + t.Name
	}
	return t.gvk.Kind + " " + t.Namespace + "/" + t.Name
}

func isNil(obj Object) bool {
	v := reflect.ValueOf(obj)
	return !v.IsValid() || v.Kind() == reflect.Pointer && v.IsNil()
}

func kindOf(scheme *runtime.Scheme, obj Object) (schema.GroupVersionKind, error) {
	stated := obj.GetObjectKind().GroupVersionKind()
	kinds, _, err := scheme.ObjectKinds(obj)
	_, isMetadata := obj.(*metav1.PartialObjectMetadata)
	switch {
	case len(kinds) == 1 && !isMetadata:
		return kinds[0], nil
	case stated.Kind != "" && stated.Version != "":
		return stated, nil
	case runtime.IsNotRegisteredError(err) && !isMetadata:
		return stated, fmt.Errorf("%T is not in the scheme", obj)
	}
	return stated, fmt.Errorf("a %T needs its apiVersion and kind set", obj)
}

func (t *target) isController(ref metav1.OwnerReference) bool {
	// Only a fake client has objects without UIDs.
	return t.controller != nil && ref.UID == t.controller.UID &&
		(ref.UID != "" || ref.Kind == t.controller.Kind && ref.Name == t.controller.Name)
}

// checkOwner returns an error unless live is ours to write.
func (t *target) checkOwner(live Object, adopt bool) error {
	switch ref := metav1.GetControllerOfNoCopy(live); {
	case ref != nil && !t.isController(*ref):
		return fmt.Errorf("%w: its controller is %s %s, with the UID %q", errNotOwned, ref.Kind, ref.Name, ref.UID)
	case ref == nil && t.controller != nil && !adopt:
		return fmt.Errorf("%w: it exists and has no controller; Apply takes it only with Adopt", errNotOwned)
	}
	return nil
}

var ownerReferences = fieldPath("metadata", "ownerReferences")

// withController returns fields with the reference to the controller.
func (t *target) withController(fields object) (object, error) {
	if t.controller == nil {
		return fields, nil
	}
	ref, err := encodeValue(reflect.ValueOf(t.controller))
	refs, _ := ownerReferences.in(fields).([]any)
	refs = slices.DeleteFunc(slices.Clone(refs), func(other any) bool { return keyValue(other, "uid") == string(t.controller.UID) })
	return ownerReferences.put(fields, append(refs, ref)), err
}

// blank returns an object of the caller's Go type, with only the child's kind and name.
func (t *target) blank() Object {
	obj := reflect.New(t.goType.Elem()).Interface().(Object)
	obj.GetObjectKind().SetGroupVersionKind(t.gvk)
	obj.SetNamespace(t.Namespace)
	obj.SetName(t.Name)
	return obj
}

// decode returns body as an object of the caller's Go type.
func (t *target) decode(body []byte) (Object, error) {
	obj := t.blank()
	return obj, json.Unmarshal(body, obj)
}
