package quiet

import (
	"context"
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strings"
	"sync"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// A laggingCache is a client.Reader that shows what a test puts in it. Its one
// index is status.phase.
type laggingCache struct {
	mu        sync.Mutex
	objects   map[string]*unstructured.Unstructured // by cacheKey
	transform func(*unstructured.Unstructured)
}

func cacheKey(kind string, key client.ObjectKey) string {
	if strings.HasPrefix(kind, "Cluster") {
		key.Namespace = ""
	}
	return kind + "/" + key.String()
}

// put stores obj, or removes the key if obj is nil.
func (c *laggingCache) put(key string, obj *unstructured.Unstructured) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if obj == nil {
		delete(c.objects, key)
		return
	}
	if c.objects[key] = obj.DeepCopy(); c.transform != nil {
		c.transform(c.objects[key])
	}
}

func (c *laggingCache) Get(_ context.Context, key client.ObjectKey, obj client.Object, _ ...client.GetOption) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	gvk := kindOf(obj)
	stored := c.objects[cacheKey(gvk.Kind, key)]
	if stored == nil {
		return apierrors.NewNotFound(schema.GroupResource{Resource: gvk.Kind}, key.Name)
	}
	return decode(stored, obj, gvk)
}

func (c *laggingCache) List(_ context.Context, list client.ObjectList, opts ...client.ListOption) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	options, gvk := new(client.ListOptions).ApplyOptions(opts), kindOf(list)
	found := &unstructured.UnstructuredList{}
	found.SetGroupVersionKind(gvk)
	for _, key := range slices.Sorted(maps.Keys(c.objects)) {
		obj := c.objects[key]
		if obj.GetKind()+"List" == gvk.Kind &&
			(options.LabelSelector == nil || options.LabelSelector.Matches(labels.Set(obj.GetLabels()))) &&
			(options.FieldSelector == nil || options.FieldSelector.Matches(fields.Set{"status.phase": field(obj, "status.phase")})) {
			found.Items = append(found.Items, *obj)
		}
	}
	return decode(found, list, gvk)
}

func decode(from, into runtime.Object, gvk schema.GroupVersionKind) error {
	data, err := json.Marshal(from)
	if err != nil {
		return err
	}
	reflect.ValueOf(into).Elem().SetZero()
	defer into.GetObjectKind().SetGroupVersionKind(gvk)
	return json.Unmarshal(data, into)
}
