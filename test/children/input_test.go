package children

import (
	"math"
	"strings"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/statuskit/statuskit/test/children/status/children"
)

// refuses expects an error before any request.
func (r *rig) refuses(child client.Object, cause string, opts ...children.ApplyOption) {
	r.t.Helper()
	r.take()
	result, err := r.writer.Apply(ctx, r.client, r.owner, child, opts...)
	wantError(r.t, err, cause)
	wantEqual(r.t, "the result", describe(result), "Unchanged")
	wantEqual(r.t, "the requests", r.take(), "")
}

func TestBadChildren(t *testing.T) {
	t.Parallel()
	r := newRig(t, modes[0])
	r.scheme = builtInScheme
	r.restart()
	notANumber := r.place(untyped(group, "Plain", `{}`)).(*unstructured.Unstructured)
	notANumber.Object["spec"] = map[string]any{"list": []any{math.NaN()}}

	r.refuses(nil, "the child is nil")
	r.refuses((*corev1.Secret)(nil), "the child is nil")
	r.refuses(r.place(gizmo), `the child "child": *v1.Gizmo is not in the scheme`)
	r.refuses(&unstructured.Unstructured{}, "needs its apiVersion and kind set")
	r.refuses(r.place(with(configMap, `{metadata: {name: null, generateName: a-}}`)), "the ConfigMap has no name")
	r.refuses(clone(configMap), "ConfigMap child has no namespace")
	r.refuses(notANumber, "cannot encode .spec.list[0]")
	r.refuses(r.place(with(deployment, inApp(`env: [{name: A}, {name: A}]`))), `spec.template.spec.containers[0].env has two entries [name="A"]`)
	r.refuses(r.place(with(configMap, `{metadata: {ownerReferences: [{apiVersion: v1, kind: Pod, name: p, uid: u, controller: true}]}}`)), "another controller, Pod p")
	r.refuses(&metav1.PartialObjectMetadata{ObjectMeta: metav1.ObjectMeta{Name: "a"}}, "needs its apiVersion and kind set")

	filled := r.place(configMap)
	_, err := r.call(filled)
	must(t, err)
	r.refuses(filled, "filled by an earlier Apply")
	r.refuses(r.live(configMap), "read from the server")
}

func TestBadOwnersAndManagers(t *testing.T) {
	t.Parallel()
	r := newRig(t, modes[0])
	r.scheme = builtInScheme
	r.restart()
	child := r.place(configMap)

	r.owner = r.place(gizmo)
	r.refuses(child, "the owner of ConfigMap "+r.namespace+"/child: *v1.Gizmo is not in the scheme")
	r.owner = &corev1.ConfigMap{}
	r.refuses(child, "/child has no name")
	r.owner = r.newOwner()
	for _, name := range []string{"", strings.Repeat("a", 129), "a\n"} {
		r.writer = children.NewWriter(name)
		r.refuses(child, "the field manager")
	}

	r.restart()
	r.owner.SetUID("") // a fake client allows it, so only the server can refuse
	_, err := r.try(configMap)
	wantError(t, err, "metadata.ownerReferences.uid")
}

func TestBadPaths(t *testing.T) {
	t.Parallel()
	r := newRig(t, modes[0])
	const containers = "spec.template.spec.containers"
	for path, cause := range map[string]string{
		"":                               "empty name",
		"spec.replica":                   `CreateOnly("spec.replica"): spec has no field "replica"`,
		"Spec.Replicas":                  `the object has no field "Spec"`,
		"spec..replicas":                 "spec is followed by an empty name",
		"spec.replicas.a":                `spec.replicas has no field "a"`,
		`spec[name="a"]`:                 "spec is not a list",
		"metadata":                       "owner references",
		containers + ".image":            "is a list; name an entry",
		containers + "[0]":               "ends in an index",
		containers + "[name=app].image":  `an entry is named as in [name="app"]`,
		containers + `[name="app"`:       "neither .field nor [key=value]",
		containers + `[nmae="app"].args`: `has no entries with a field "nmae"`,
		containers + `[name=1].args`:     "has entries whose name is a string",
		appPath + ".imag":                `has no field "imag"`,
	} {
		r.refuses(r.place(deployment), cause, children.CreateOnly(path))
	}
	// The scheme knows the kind, so its paths are checked although the child is unstructured.
	r.refuses(r.place(untyped("apps/v1", "Deployment", workload)), `has no field "replica"`, children.CreateOnly("spec.replica"))
}

func TestAnErrorLeavesTheChildAsItWas(t *testing.T) {
	eachMode(t, func(t *testing.T, r *rig) {
		r.apply(deployment, "Created")
		r.edit(deployment, inApp(`workingDir: /theirs`))
		child := r.place(with(deployment, inApp(`image: a, env: [{name: A, value: a, valueFrom: {fieldRef: {fieldPath: metadata.name}}}]`)))
		before := child.(*appsv1.Deployment).String()
		_, err := r.call(child)
		wantError(t, err, "applying Deployment "+r.namespace+"/child", "env[0].valueFrom")
		wantEqual(t, "the child", child.(*appsv1.Deployment).String(), before)
		r.stored(child, "app.workingDir", "/theirs", "metadata.generation", "2")
	})
}

func TestAFieldThatTheSchemaLacksIsAnError(t *testing.T) {
	eachMode(t, func(t *testing.T, r *rig) {
		child := untyped(group, "Gizmo", `{spec: {count: 1}}`)
		r.apply(child, "Created")
		_, err := r.try(with(child, `{spec: {cuont: 2}}`))
		wantError(t, err, ".spec.cuont")
	})
}
