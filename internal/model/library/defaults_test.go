package library

import (
	"fmt"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/serializer"
	"k8s.io/client-go/kubernetes/scheme"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
	"sigs.k8s.io/controller-runtime/pkg/envtest"
)

func TestDefaultsOnARealServer(t *testing.T) {
	const patience = 3 * time.Minute // envtest's 20 seconds are too few on a busy machine
	env := &envtest.Environment{UseExistingCluster: new(false), ControlPlaneStartTimeout: patience, ControlPlaneStopTimeout: patience}
	config, err := env.Start()
	if err != nil {
		t.Fatalf("starting the API server (make test finds one): %v", err)
	}
	t.Cleanup(func() { must(t, env.Stop()) })
	c, err := client.New(config, client.Options{})
	must(t, err)
	c = client.NewNamespacedClient(c, metav1.NamespaceDefault)

	t.Run("the table lists what is filled in", func(t *testing.T) { testDefaults(t, c) })
	t.Run("built ports always differ", func(t *testing.T) { testBuiltPorts(t, c) })
}

func testDefaults(t *testing.T, c client.Client) {
	shown := map[string]bool{}
	for _, sent := range minimalObjects(t) {
		stored := sent.DeepCopyObject().(client.Object)
		must(t, c.Create(t.Context(), stored))
		object := reflect.ValueOf(sent).Elem()
		check := defaultsCheck{t: t, kind: object.Type().Name(), shown: shown}
		check.compare(object, reflect.ValueOf(stored).Elem())
	}
	for name, rows := range defaults {
		for _, row := range rows {
			if !shown[builtInAPI+name+"."+row.Field] {
				t.Errorf("no object shows the default of %s.%s", name, row.Field)
			}
		}
	}
}

type defaultsCheck struct {
	t     *testing.T
	kind  string
	shown map[string]bool
}

// unlisted holds what the server fills in and the table leaves out.
var unlisted = []string{
	"ServicePort.NodePort",           // depends on the Service's type, which a list of ports does not show
	"PersistentVolumeClaim.TypeMeta", // comes back in JSON and not in protobuf
}

// compare checks that the fields that the server filled in are those that the table predicts.
func (c defaultsCheck) compare(sent, stored reflect.Value) {
	switch sent.Kind() {
	case reflect.Pointer:
		if !sent.IsNil() {
			c.compare(sent.Elem(), stored.Elem())
		}
	case reflect.Slice:
		for i := range sent.Len() {
			c.compare(sent.Index(i), stored.Index(i))
		}
	case reflect.Struct:
		if strings.HasPrefix(sent.Type().PkgPath(), builtInAPI) {
			for field := range sent.Type().Fields() {
				c.compareField(sent, stored, field)
			}
		}
	}
}

func (c defaultsCheck) compareField(sent, stored reflect.Value, field reflect.StructField) {
	owner := sent.Type()
	before, after := sent.FieldByIndex(field.Index), stored.FieldByIndex(field.Index)
	name := owner.Name() + "." + field.Name
	if field.Name == "ObjectMeta" || name == c.kind+".Status" || name == c.kind+".TypeMeta" || slices.Contains(unlisted, name) {
		return
	}
	nested := before.Kind() == reflect.Struct && strings.HasPrefix(field.Type.PkgPath(), builtInAPI)
	if nested || !before.IsZero() {
		c.compare(before, after)
		return
	}
	predicted := slices.ContainsFunc(defaultsOf(c.kind, owner.PkgPath(), owner.Name()), func(d Default) bool {
		return d.Field == field.Name && (d.If == "" || d.Applies(fmt.Sprint(sent.FieldByName(d.If))))
	})
	if filled := !after.IsZero(); filled != predicted {
		c.t.Errorf("%s in a %s: filled in is %t, and the table says %t", name, c.kind, filled, predicted)
	}
	if predicted {
		c.shown[owner.PkgPath()+"."+name] = true
	}
}

func testBuiltPorts(t *testing.T, c client.Client) {
	var versions []string
	for _, want := range []controllerutil.OperationResult{"created", "updated", "updated"} {
		service := &corev1.Service{ObjectMeta: metav1.ObjectMeta{Namespace: metav1.NamespaceDefault, Name: "mutated"}}
		got, err := controllerutil.CreateOrUpdate(t.Context(), c, service, func() error {
			service.Spec.Ports = []corev1.ServicePort{{Port: 80}}
			return nil
		})
		must(t, err)
		if got != want {
			t.Fatalf("CreateOrUpdate: %s, want %s", got, want)
		}
		versions = append(versions, service.ResourceVersion)
	}
	if len(slices.Compact(versions)) != 1 {
		t.Errorf("the updates changed the Service: resourceVersions %v", versions)
	}
}

func minimalObjects(t *testing.T) []client.Object {
	text, err := os.ReadFile("testdata/minimal.yaml")
	must(t, err)
	decoder := serializer.NewCodecFactory(scheme.Scheme, serializer.EnableStrict).UniversalDeserializer()
	var objects []client.Object
	for document := range strings.SplitSeq(string(text), "\n---") {
		object, _, err := decoder.Decode([]byte(document), nil, nil)
		must(t, err)
		objects = append(objects, object.(client.Object))
	}
	return objects
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
