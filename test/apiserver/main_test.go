package apiserver_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"testing"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/statuskit/statuskit/test/apiserver"
)

func TestMain(m *testing.M) { apiserver.Main(m, "crd") }

var must = apiserver.Must

func newClient(t *testing.T) client.Client {
	t.Helper()
	c, err := client.New(apiserver.Config(), client.Options{})
	must(t, err)
	return c
}

// resource is one custom resource on the server. Its methods take and give JSON.
type resource struct {
	t               *testing.T
	client          client.Client
	kind, namespace string
}

// newThing creates a Thing with no spec and no status.
func newThing(t *testing.T) resource {
	t.Helper()
	thing := named(t, "Thing")
	must(t, thing.client.Create(t.Context(), thing.blank()))
	return thing
}

// named gives a resource that does not exist yet.
func named(t *testing.T, kind string) resource {
	return resource{t: t, client: newClient(t), kind: kind, namespace: apiserver.Namespace(t)}
}

func (r resource) blank() *unstructured.Unstructured {
	obj := &unstructured.Unstructured{}
	obj.SetAPIVersion("facts.example.com/v1")
	obj.SetKind(r.kind)
	obj.SetNamespace(r.namespace)
	obj.SetName("subject")
	return obj
}

func (r resource) get() *unstructured.Unstructured {
	r.t.Helper()
	obj := r.blank()
	must(r.t, r.client.Get(r.t.Context(), client.ObjectKeyFromObject(obj), obj))
	return obj
}

func (r resource) version() string { return r.get().GetResourceVersion() }

// with sets a top-level field of obj.
func with(obj *unstructured.Unstructured, field, value string) *unstructured.Unstructured {
	obj.Object[field] = json.RawMessage(value)
	return obj
}

// apply sends a forced apply to /status. Each of metadata is a `"key":value`.
func (r resource) apply(manager, status string, metadata ...string) error {
	body := fmt.Appendf(nil, `{"apiVersion":"facts.example.com/v1","kind":%q,"metadata":{%s},"status":%s}`,
		r.kind, strings.Join(append(metadata, `"name":"subject"`), ","), status)
	return r.client.Status().Patch(r.t.Context(), r.blank(), client.RawPatch(types.ApplyPatchType, body),
		client.FieldOwner(manager), client.ForceOwnership)
}

func (r resource) updateStatus(manager, status string) error {
	return r.client.Status().Update(r.t.Context(), with(r.get(), "status", status), client.FieldOwner(manager))
}

func (r resource) patchStatus(patchType types.PatchType, patch string) error {
	return r.client.Status().Patch(r.t.Context(), r.blank(), client.RawPatch(patchType, []byte(patch)))
}

func (r resource) recreate() {
	r.t.Helper()
	must(r.t, r.client.Delete(r.t.Context(), r.blank()))
	must(r.t, r.client.Create(r.t.Context(), r.blank()))
}

// want checks a stored top-level field against JSON with sorted keys.
func (r resource) want(field, want string) {
	r.t.Helper()
	got, err := json.Marshal(r.get().Object[field])
	must(r.t, err)
	if string(got) != want {
		r.t.Errorf("stored %s is %s, want %s", field, got, want)
	}
}

func lock(resourceVersion string) string { return fmt.Sprintf(`"resourceVersion":%q`, resourceVersion) }

func condition(conditionType, status string) string {
	return fmt.Sprintf(`{"lastTransitionTime":"2020-01-01T00:00:00Z","message":"","reason":"Tested","status":%q,"type":%q}`, status, conditionType)
}

func conditions(entries ...string) string {
	return `{"conditions":[` + strings.Join(entries, ",") + `]}`
}

func wantRefusal(t *testing.T, err error, code int32, text string) {
	t.Helper()
	refusal, ok := errors.AsType[*apierrors.StatusError](err)
	if !ok || refusal.ErrStatus.Code != code || !strings.Contains(err.Error(), text) {
		t.Errorf("got %v, want a %d that says %q", err, code, text)
	}
}
