package gen

import (
	"context"
	"encoding/json"
	"reflect"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/statuskit/statuskit/test/apiserver"
	otherv1 "github.com/statuskit/statuskit/test/gen/api/client/v1"
	markedv1 "github.com/statuskit/statuskit/test/gen/api/marked/v1"
	rulesv1 "github.com/statuskit/statuskit/test/gen/api/rules/v1"
	shapesv1 "github.com/statuskit/statuskit/test/gen/api/shapes/v1"
	shapesv2 "github.com/statuskit/statuskit/test/gen/api/shapes/v2"
	theirsv1 "github.com/statuskit/statuskit/test/gen/api/theirs/v1"
	wrappedv1 "github.com/statuskit/statuskit/test/gen/api/wrapped/v1"
)

func TestMain(m *testing.M) { apiserver.Main(m, "crd") }

var (
	must  = apiserver.Must
	epoch = time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)
)

func newScheme() *runtime.Scheme {
	scheme := runtime.NewScheme()
	add := func(group, version string, kinds ...runtime.Object) {
		gv := schema.GroupVersion{Group: group + ".example.com", Version: version}
		scheme.AddKnownTypes(gv, kinds...)
		metav1.AddToGroupVersion(scheme, gv)
	}
	add("shapes", "v1", &shapesv1.Everything{}, &shapesv1.Optional{}, &shapesv1.Bare{}, &shapesv1.Strict{}, &shapesv1.Fleet{}, &shapesv1.Tree{})
	add("shapes", "v2", &shapesv2.Everything{})
	add("other", "v1", &otherv1.Legacy{}, &otherv1.Timeless{}, &otherv1.Bare{})
	add("rules", "v1", &rulesv1.Picky{}, &rulesv1.Waiting{}, &rulesv1.Gate{})
	add("wrapped", "v1", &wrappedv1.Volatile{}, &wrappedv1.Stamped{})
	add("marked", "v1", &markedv1.Service{})
	add("theirs", "v1", &theirsv1.Operator{})
	return scheme
}

// writer is what all generated Writers have in common.
type writer[T any] interface {
	Begin(*T)
	Apply(context.Context, client.Client, *T) error
}

// subject is one object on the server.
type subject[T any] struct {
	t       *testing.T
	client  client.Client
	traffic *apiserver.Traffic
	key     client.ObjectKey
}

func object[T any](obj *T) client.Object { return any(obj).(client.Object) }

func create[T any](t *testing.T) *subject[T] {
	t.Helper()
	config := apiserver.Config()
	traffic := apiserver.Record(config)
	c, err := client.New(config, client.Options{Scheme: newScheme()})
	must(t, err)
	obj := object(new(T))
	obj.SetGenerateName("test-")
	obj.SetNamespace(apiserver.Namespace(t))
	must(t, c.Create(t.Context(), obj))
	return &subject[T]{t: t, client: c, traffic: traffic, key: client.ObjectKeyFromObject(obj)}
}

func (s *subject[T]) get() *T {
	s.t.Helper()
	obj := new(T)
	must(s.t, s.client.Get(s.t.Context(), s.key, object(obj)))
	return obj
}

// try is one reconcile. It returns how many requests Apply made about a namespaced object.
func (s *subject[T]) try(w writer[T], change func(*T)) (requests int, err error) {
	s.t.Helper()
	obj := s.get()
	w.Begin(obj)
	change(obj)
	s.traffic.Take()
	err = w.Apply(s.t.Context(), s.client, obj)
	return len(s.traffic.Take()), err
}

// write reconciles, and returns the object as stored afterwards.
func (s *subject[T]) write(w writer[T], change func(*T)) *T {
	s.t.Helper()
	requests, err := s.try(w, change)
	must(s.t, err)
	if requests > 1 {
		s.t.Errorf("Apply made %d requests", requests)
	}
	return s.get()
}

// quiet reconciles, and expects no request.
func (s *subject[T]) quiet(w writer[T], change func(*T)) {
	s.t.Helper()
	before := object(s.get()).GetResourceVersion()
	requests, err := s.try(w, change)
	must(s.t, err)
	if after := object(s.get()).GetResourceVersion(); requests > 0 || after != before {
		s.t.Errorf("Apply made %d requests and took version %s to %s; want nothing", requests, before, after)
	}
}

func (s *subject[T]) editSpec() {
	s.t.Helper()
	obj := object(s.get())
	patch, err := json.Marshal(map[string]any{"spec": map[string]any{"size": obj.GetGeneration()}})
	must(s.t, err)
	must(s.t, s.client.Patch(s.t.Context(), obj, client.RawPatch(types.MergePatchType, patch)))
}

// wantJSON compares the status as the server holds it, with no Go type in between.
func (s *subject[T]) wantJSON(want string) {
	s.t.Helper()
	gvk, err := s.client.GroupVersionKindFor(object(new(T)))
	must(s.t, err)
	raw := &unstructured.Unstructured{}
	raw.SetGroupVersionKind(gvk)
	must(s.t, s.client.Get(s.t.Context(), s.key, raw))
	if got := toJSON(s.t, raw.Object["status"]); got != want {
		s.t.Errorf("the stored status is\n%s\nwant\n%s", got, want)
	}
}

func statusOf[T any](obj *T) reflect.Value { return reflect.ValueOf(obj).Elem().FieldByName("Status") }

func clearStatus[T any](obj *T) { statusOf(obj).SetZero() }

func toJSON(t *testing.T, value any) string {
	t.Helper()
	data, err := json.Marshal(value)
	must(t, err)
	return string(data)
}

func wantEqual[V any](t *testing.T, what string, got, want V) {
	t.Helper()
	if !equality.Semantic.DeepEqual(got, want) {
		t.Errorf("%s is\n%+v\nwant\n%+v", what, got, want)
	}
}

// clock is a time that a test moves.
type clock struct{ elapsed time.Duration }

func (c *clock) now() time.Time { return epoch.Add(c.elapsed) }
