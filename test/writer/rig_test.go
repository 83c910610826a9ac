package writer

import (
	"context"
	"encoding/json"
	"fmt"
	"reflect"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/serializer"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/gentype"
	clientgoscheme "k8s.io/client-go/kubernetes/scheme"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/statuskit/statuskit/test/apiserver"
	v1 "github.com/statuskit/statuskit/test/writer/api/v1"
)

func TestMain(m *testing.M) { apiserver.Main(m, "crd") }

var (
	must   = apiserver.Must
	scheme = newScheme()
	serial atomic.Int64 // makes names and edits unique
)

func newScheme() *runtime.Scheme {
	scheme := runtime.NewScheme()
	builder := runtime.NewSchemeBuilder(clientgoscheme.AddToScheme, apiextensionsv1.AddToScheme, v1.AddToScheme)
	if err := builder.AddToScheme(scheme); err != nil {
		panic(err)
	}
	return scheme
}

// writer is what the Writers of all kinds have in common. C is the kind's TypedClient.
type writer[T client.Object, C any] interface {
	Begin(T)
	Apply(context.Context, client.Client, T) error
	ApplyTyped(context.Context, C, T) error
}

// rig connects writers to the server through one of the two clients, by way of
// a wire that a test can watch and disturb. Everyone else uses admin.
type rig struct {
	*wire
	t         *testing.T
	namespace string
	typed     bool
	admin     client.Client
	client    client.Client
	rest      rest.Interface
	clock     func() time.Time // of the writers that a kind makes, if not nil
}

func throughBothClients(t *testing.T, test func(*testing.T, *rig)) {
	t.Run("Apply", func(t *testing.T) { test(t, newRig(t, false)) })
	t.Run("ApplyTyped", func(t *testing.T) { test(t, newRig(t, true)) })
}

func newRig(t *testing.T, typed bool) *rig {
	admin, err := client.New(apiserver.Config(), client.Options{Scheme: scheme})
	must(t, err)
	r := &rig{t: t, namespace: apiserver.Namespace(t), typed: typed, admin: admin, wire: &wire{}}
	r.connect(apiserver.Config())
	return r
}

// connect makes the writers' clients from config.
func (r *rig) connect(config *rest.Config) {
	config.Wrap(r.wrap)
	var err error
	r.client, err = client.New(config, client.Options{Scheme: scheme})
	must(r.t, err)

	config.APIPath, config.GroupVersion = "/apis", &v1.GroupVersion
	config.NegotiatedSerializer = serializer.NewCodecFactory(scheme).WithoutConversion()
	r.rest, err = rest.RESTClientFor(config)
	must(r.t, err)
}

// typedClient is the type that generated clientsets embed.
func typedClient[T client.Object](r *rig, resource, namespace string, empty func() T) *gentype.Client[T] {
	return gentype.NewClient(resource, r.rest, runtime.NewParameterCodec(scheme), namespace, empty)
}

func apply[T client.Object, C any](r *rig, w writer[T, C], typed C, obj T) error {
	if r.typed {
		return w.ApplyTyped(r.t.Context(), typed, obj)
	}
	return w.Apply(r.t.Context(), r.client, obj)
}

// mergePatch changes the stored object and leaves obj alone.
func (r *rig) mergePatch(obj client.Object, format string, args ...any) {
	r.t.Helper()
	patch := client.RawPatch(types.MergePatchType, fmt.Appendf(nil, format, args...))
	must(r.t, r.admin.Patch(r.t.Context(), clone(obj), patch))
}

// patchStatus merges JSON into the stored status and leaves obj alone.
func (r *rig) patchStatus(obj client.Object, status string) {
	r.t.Helper()
	must(r.t, r.admin.Status().Patch(r.t.Context(), clone(obj), client.RawPatch(types.MergePatchType, []byte(`{"status":`+status+`}`))))
}

// untyped returns an empty object of obj's kind and name.
func untyped(obj client.Object) *unstructured.Unstructured {
	u := &unstructured.Unstructured{}
	u.SetGroupVersionKind(v1.GroupVersion.WithKind(reflect.TypeOf(obj).Elem().Name()))
	u.SetNamespace(obj.GetNamespace())
	u.SetName(obj.GetName())
	return u
}

// storedStatus is the stored JSON, which shows what decoding into a struct hides.
func (r *rig) storedStatus(obj client.Object) map[string]any {
	r.t.Helper()
	stored := untyped(obj)
	must(r.t, r.admin.Get(r.t.Context(), client.ObjectKeyFromObject(obj), stored))
	status, _, err := unstructured.NestedMap(stored.Object, "status")
	must(r.t, err)
	return status
}

func (r *rig) editSpec(obj client.Object) {
	r.t.Helper()
	r.mergePatch(obj, `{"spec":{"size":%d}}`, serial.Add(1))
}

func (r *rig) editMetadata(obj client.Object) {
	r.t.Helper()
	r.mergePatch(obj, `{"metadata":{"annotations":{"edit":"%d"}}}`, serial.Add(1))
}

func (r *rig) wantRequests(atMost int) {
	r.t.Helper()
	if sent := r.requests(); len(sent) > atMost {
		r.t.Errorf("sent %v, want at most %d requests", sent, atMost)
	}
}

func wantError(t *testing.T, err error, accepts func(error) bool, what string) {
	t.Helper()
	if err == nil || !accepts(err) {
		t.Errorf("got error %v, want %s", err, what)
	}
}

func wantErrorSaying(t *testing.T, err error, text string) {
	t.Helper()
	wantError(t, err, func(err error) bool { return strings.Contains(err.Error(), text) }, fmt.Sprintf("one that says %q", text))
}

func wantEqual[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s is %v, want %v", what, got, want)
	}
}

func toJSON[T any](t *testing.T, value T) string {
	t.Helper()
	encoded, err := json.Marshal(value)
	must(t, err)
	return string(encoded)
}

func find(t *testing.T, conditions []metav1.Condition, conditionType string) metav1.Condition {
	t.Helper()
	found := meta.FindStatusCondition(conditions, conditionType)
	if found == nil {
		t.Fatalf("no condition %s in %v", conditionType, conditions)
	}
	return *found
}

// in returns the same rig for use in a subtest.
func (r *rig) in(t *testing.T) *rig {
	sub := *r
	sub.t = t
	return &sub
}
