package children

import (
	"bytes"
	"encoding/json"
	"fmt"
	"reflect"
	"strings"
	"testing"

	jsonpatch "gopkg.in/evanphx/json-patch.v4"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	clientgoscheme "k8s.io/client-go/kubernetes/scheme"
	"k8s.io/client-go/util/jsonpath"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/apiutil"
	"sigs.k8s.io/yaml"

	v1 "github.com/statuskit/statuskit/test/children/api/v1"
)

var (
	builtInScheme = clientgoscheme.Scheme
	fullScheme    = func() *runtime.Scheme {
		s := runtime.NewScheme()
		check(clientgoscheme.AddToScheme(s))
		check(v1.AddToScheme(s))
		return s
	}()
)

// check and get are for what only a mistake in a test can make fail.
func check(err error) {
	if err != nil {
		panic(err)
	}
}

func get[T any](value T, err error) T {
	check(err)
	return value
}

func toJSON(text string) []byte { return get(yaml.YAMLToJSONStrict([]byte(text))) }

// build decodes YAML over an empty object, and names it "child".
func build(empty client.Object, text string) client.Object {
	empty.SetName("child")
	return with(empty, text)
}

// untyped builds an unstructured object.
func untyped(apiVersion, kind, text string) client.Object {
	return build(&unstructured.Unstructured{Object: map[string]any{"apiVersion": apiVersion, "kind": kind}}, text)
}

// with returns a copy of obj with a merge patch in YAML.
func with(obj client.Object, patch string) client.Object {
	changed := emptyLike(obj)
	check(yaml.UnmarshalStrict(get(jsonpatch.MergePatch(get(json.Marshal(obj)), toJSON(patch))), changed))
	return changed
}

func emptyLike(obj client.Object) client.Object {
	empty := reflect.New(reflect.TypeOf(obj).Elem()).Interface().(client.Object)
	empty.GetObjectKind().SetGroupVersionKind(obj.GetObjectKind().GroupVersionKind())
	return empty
}

func clone(obj client.Object) client.Object { return obj.DeepCopyObject().(client.Object) }

// reference returns an unstructured object with obj's kind and name alone.
func reference(obj client.Object) *unstructured.Unstructured {
	u := &unstructured.Unstructured{}
	u.SetGroupVersionKind(get(apiutil.GVKForObject(obj, fullScheme)))
	u.SetNamespace(obj.GetNamespace())
	u.SetName(obj.GetName())
	return u
}

// show prints what a JSONPath finds in obj. "pod" stands for spec.template.spec,
// and "app" for the container of that name.
func show(obj client.Object, path string) string {
	if rest, ok := strings.CutPrefix(path, "app."); ok {
		path = `pod.containers[?(@.name=="app")].` + rest
	}
	if rest, ok := strings.CutPrefix(path, "pod."); ok {
		path = "spec.template.spec." + rest
	}
	finder, out := jsonpath.New("").AllowMissingKeys(true), &bytes.Buffer{}
	check(finder.Parse("{." + path + "}"))
	check(finder.Execute(out, get(runtime.DefaultUnstructuredConverter.ToUnstructured(obj))))
	return out.String()
}

// inPod and inApp put YAML fields into a patch for a workload.
func inPod(fields string) string { return "{spec: {template: {spec: {" + fields + "}}}}" }
func inApp(fields string) string { return inPod("containers: [{name: app, " + fields + "}]") }

const appPath = `spec.template.spec.containers[name="app"]`

func wantEqual[T comparable](t testing.TB, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s:\n got %+v\nwant %+v", what, got, want)
	}
}

func wantError(t testing.TB, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(fmt.Sprint(err), part) {
			t.Errorf("got the error %v, want one with %q", err, part)
		}
	}
}
