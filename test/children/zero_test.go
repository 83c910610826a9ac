package children

import (
	"testing"

	corev1 "k8s.io/api/core/v1"

	v1 "github.com/statuskit/statuskit/test/children/api/v1"
)

// Promise 5: zero values mean what Go programmers mean.

func TestAPlainZeroIsUnset(t *testing.T) {
	eachMode(t, func(t *testing.T, r *rig) {
		r.apply(service, "Created")
		r.edit(service, `{spec: {ports: [{port: 80, targetPort: 8080}]}}`)
		r.idle(service)
		r.apply(with(service, `{metadata: {labels: {a: b}}}`), "Updated")
		r.stored(service, "spec.ports[0].targetPort", "8080")

		// size has omitempty, and archive has omitzero.
		r.apply(gizmo, "Created")
		r.stored(gizmo, "spec", `{"count":1,"size":1}`, "status", "")
		r.edit(gizmo, `{spec: {size: 4, archive: {bucket: b}}}`)
		r.editSubresource(gizmo, "status", "controller", `{status: {replicas: 3}}`)
		r.settled(gizmo)
	})
}

func TestAZeroWithoutOmitemptyIsAValue(t *testing.T) {
	eachMode(t, func(t *testing.T, r *rig) {
		child := build(&v1.Gizmo{}, `{}`)
		r.apply(child, "Created")
		r.stored(child, "spec.count", "0") // the default is 7
		r.settled(child)
		r.edit(child, `{spec: {count: 2}}`)
		r.apply(child, "Updated; spec.count by someone")
	})
}

func TestAPointerToZeroIsAValue(t *testing.T) {
	eachMode(t, func(t *testing.T, r *rig) {
		child := with(with(deployment, `{spec: {replicas: 0}}`), inPod(`automountServiceAccountToken: false, volumes: [{name: v, emptyDir: {}}]`))
		r.apply(child, "Created")
		r.stored(child, "spec.replicas", "0", "pod.automountServiceAccountToken", "false", "pod.volumes[0].emptyDir", "{}")
		r.settled(child)
		r.edit(child, inPod(`automountServiceAccountToken: null`))
		r.apply(child, "Updated; spec.template.spec.automountServiceAccountToken")
	})
}

func TestZerosInMapsAndListsAreValues(t *testing.T) {
	eachMode(t, func(t *testing.T, r *rig) {
		child := with(with(deployment, `{metadata: {labels: {empty: ""}}}`), inApp(`image: a, args: ["", a], resources: {limits: {cpu: 0}}`))
		r.apply(child, "Created")
		r.stored(child, "metadata.labels", `{"empty":""}`, "app.args", `["","a"]`, "app.resources.limits.cpu", "0")
		r.settled(child)
		r.edit(child, `{metadata: {labels: null}}`)
		r.apply(child, "Updated; metadata.labels.empty")

		empty := &corev1.Secret{Data: map[string][]byte{"nil": nil, "empty": {}}}
		empty.Name = "child"
		r.apply(empty, "Created")
		r.stored(empty, "data", `{"empty":"","nil":""}`)
		r.settled(empty)
	})
}

func TestUnstructuredZerosAreValues(t *testing.T) {
	eachMode(t, func(t *testing.T, r *rig) {
		child := untyped(group, "Plain", `{spec: {a: 0, b: "", c: false, d: {}, e: []}}`)
		r.apply(child, "Created")
		r.stored(child, "spec", `{"a":0,"b":"","c":false,"d":{},"e":[]}`)
		r.settled(child)
		r.edit(child, `{spec: {a: null, e: null}}`)
		r.apply(child, "Updated; spec.a; spec.e")

		// The server does not store these zeros, which must not look like drift.
		child = with(untyped("apps/v1", "Deployment", workload), `{spec: {paused: false, minReadySeconds: 0, template: {spec: {volumes: [], nodeSelector: {}}}}}`)
		r.apply(child, "Created")
		r.settled(child)
		r.edit(child, `{spec: {paused: true}}`)
		r.apply(child, "Updated; spec.paused by someone")
	})
}

func TestTextAndNumbersArriveUnchanged(t *testing.T) {
	eachMode(t, func(t *testing.T, r *rig) {
		const text = "\u007f\u0085\u2028\ufffe<&>\"\\\n😀"
		child := clone(gizmo).(*v1.Gizmo)
		child.Spec = v1.Spec{Count: 1<<53 + 1, Settings: map[string]string{"a/b~c.d": text}, Members: []v1.Member{{Name: "<é\">"}}}
		r.createAs("old", child)
		r.apply(child, "Updated")
		r.stored(child, "spec.count", "9007199254740993", "spec.settings.*", text)
		r.settled(child)
		r.apply(gizmo, "Updated")
		r.stored(child, "spec", `{"count":1,"size":1}`)
	})
}
