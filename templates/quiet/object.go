//go:build go1.24

package quiet

import (
	"encoding/json"
	"maps"
	"reflect"
	"strings"
	"sync"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	utiljson "k8s.io/apimachinery/pkg/util/json"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/statuskit/statuskit/templates/internal/hash"
)

// A target is what a write goes to: an object, in whatever API version, or all
// the objects of a kind in a namespace.
type target struct {
	schema.GroupKind
	client.ObjectKey
	collection bool
}

func (t target) id() hash.Digest {
	if t.collection {
		return hash.Digest(1).With(t.Group, t.Kind, t.Namespace)
	}
	return hash.Digest(0).With(t.Group, t.Kind, t.Namespace, t.Name)
}

// A revision is one stored state of one object.
type revision struct {
	uid     types.UID
	version string
}

func revisionOf(obj client.Object) revision {
	return revision{obj.GetUID(), obj.GetResourceVersion()}
}

// A level says how much of an object a Go value can hold.
type level int

const (
	levelMetadata level = iota
	levelTyped          // no unknown fields, and no telling a zero from an absent value
	levelUnstructured
)

func levelOf(obj runtime.Object) level {
	switch obj.(type) {
	case *metav1.PartialObjectMetadata, *metav1.PartialObjectMetadataList:
		return levelMetadata
	case runtime.Unstructured:
		return levelUnstructured
	}
	return levelTyped
}

// A form is one way to see the objects of a kind. A cache has an informer for each.
type form struct {
	schema.GroupVersionKind
	level level
}

// formOf fails for what the wrapped client will refuse, such as a type that is
// not in the scheme.
func (c *quietClient) formOf(obj runtime.Object) (form, bool) {
	gvk, err := c.wrapped.GroupVersionKindFor(obj)
	return form{gvk, levelOf(obj)}, err == nil
}

// holds reports whether an object in form f gives the same object in form g.
func (f form) holds(g form) bool {
	return g.level == levelMetadata || f.Version == g.Version && f.level >= g.level
}

func (f form) target(obj client.Object) target {
	return target{GroupKind: f.GroupKind(), ObjectKey: client.ObjectKeyFromObject(obj)}
}

// isBuiltIn reports whether an API group is in Kubernetes' own domain.
func isBuiltIn(group string) bool {
	return !strings.Contains(group, ".") || strings.HasSuffix(group, ".k8s.io")
}

// newObject returns an object that has only a kind and a name. A typed form
// comes from an object in the scheme.
func (c *quietClient) newObject(f form, key client.ObjectKey) client.Object {
	var obj client.Object = &unstructured.Unstructured{}
	switch f.level {
	case levelMetadata:
		obj = &metav1.PartialObjectMetadata{}
	case levelTyped:
		typed, _ := c.Scheme().New(f.GroupVersionKind)
		obj = typed.(client.Object)
	}
	obj.GetObjectKind().SetGroupVersionKind(f.GroupVersionKind)
	obj.SetNamespace(key.Namespace)
	obj.SetName(key.Name)
	return obj
}

// decode returns a new object in form f, or nil if data does not fit it.
func (c *quietClient) decode(data []byte, f form) client.Object {
	obj := c.newObject(f, client.ObjectKey{})
	var err error
	if u, ok := obj.(*unstructured.Unstructured); ok {
		err = utiljson.Unmarshal(data, &u.Object) // a typed object's JSON may lack a kind
	} else {
		err = utiljson.Unmarshal(data, obj)
	}
	if err != nil {
		return nil
	}
	obj.GetObjectKind().SetGroupVersionKind(f.GroupVersionKind)
	return obj
}

// convert returns obj in form f, or nil. That is obj itself if it has the form.
func (c *quietClient) convert(obj client.Object, f form) client.Object {
	if levelOf(obj) == f.level {
		return obj
	}
	data, err := json.Marshal(obj)
	if err != nil {
		return nil
	}
	return c.decode(data, f)
}

// overwrite makes dst what src is, but for its kind, which the wrapped client
// sets or clears in its own way. It does not decode into dst, whose maps and
// slices may be a cache's.
func overwrite(dst, src client.Object) {
	gvk := dst.GetObjectKind().GroupVersionKind()
	if u, ok := dst.(runtime.Unstructured); ok {
		u.SetUnstructuredContent(src.(runtime.Unstructured).UnstructuredContent())
	} else {
		reflect.ValueOf(dst).Elem().Set(reflect.ValueOf(src).Elem())
	}
	dst.GetObjectKind().SetGroupVersionKind(gvk)
}

// shallowCopy returns an object whose kind, status and fields of metadata can be
// replaced without changing obj.
func shallowCopy(obj client.Object) client.Object {
	if u, ok := obj.(runtime.Unstructured); ok {
		content := maps.Clone(u.UnstructuredContent())
		if metadata, ok := content["metadata"].(map[string]any); ok {
			content["metadata"] = maps.Clone(metadata)
		}
		return &unstructured.Unstructured{Object: content}
	}
	copied := reflect.New(reflect.TypeOf(obj).Elem())
	copied.Elem().Set(reflect.ValueOf(obj).Elem())
	return copied.Interface().(client.Object)
}

// setStatus gives dst the status of src, which has the same form.
func setStatus(dst, src client.Object) {
	u, ok := dst.(runtime.Unstructured)
	if !ok {
		_, to := fieldsOf(dst)
		_, from := fieldsOf(src)
		to.Set(from)
	} else if status, ok := src.(runtime.Unstructured).UnstructuredContent()["status"]; ok {
		u.UnstructuredContent()["status"] = status
	} else {
		delete(u.UnstructuredContent(), "status")
	}
}

// layouts holds the indexes of the metadata and status fields of each Go type.
var layouts sync.Map // reflect.Type → [2][]int

// fieldsOf returns two fields of a typed object. One that it lacks is not valid.
func fieldsOf(obj client.Object) (metadata, status reflect.Value) {
	v := reflect.Indirect(reflect.ValueOf(obj))
	layout, ok := layouts.Load(v.Type())
	if !ok {
		layout, _ = layouts.LoadOrStore(v.Type(), [2][]int{fieldIndex(v.Type(), "metadata"), fieldIndex(v.Type(), "status")})
	}
	var fields [2]reflect.Value
	for i, index := range layout.([2][]int) {
		if index != nil {
			fields[i] = v.FieldByIndex(index)
		}
	}
	return fields[0], fields[1]
}

// fieldIndex finds a field by its name in JSON, also in inlined structs.
func fieldIndex(t reflect.Type, name string) (index []int) {
	if t.Kind() != reflect.Struct {
		return nil
	}
	for i := range t.NumField() {
		field := t.Field(i)
		switch tag, _, _ := strings.Cut(field.Tag.Get("json"), ","); {
		case tag == name && field.IsExported():
			return []int{i}
		case tag == "" && field.Anonymous && index == nil:
			if inner := fieldIndex(field.Type, name); inner != nil {
				index = append([]int{i}, inner...)
			}
		}
	}
	return index
}
