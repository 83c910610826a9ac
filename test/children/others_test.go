package children

import (
	"testing"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/statuskit/statuskit/test/children/status/children"
)

// Promise 3: others' fields stay.

func TestOthersMetadataStays(t *testing.T) {
	eachKind(t, func(t *testing.T, r *rig, k kind) {
		ours := with(k.child, `{metadata: {labels: {ours: x}, annotations: {ours: x}, finalizers: [example.com/ours]}}`)
		r.apply(ours, "Created")
		r.edit(ours, `[{op: add, path: /metadata/labels/theirs, value: x}, {op: add, path: /metadata/annotations/theirs, value: x},
			{op: add, path: /metadata/finalizers/0, value: example.com/theirs},
			{op: add, path: /metadata/ownerReferences/0, value: {apiVersion: v1, kind: Secret, name: theirs, uid: u}}]`)
		r.apply(with(k.child, k.change), "Updated")
		r.stored(ours, "metadata.labels.theirs", "x", "metadata.annotations.theirs", "x", "metadata.labels.ours", "", "metadata.annotations.ours", "",
			"metadata.finalizers[?(@!='kubernetes.io/pvc-protection')]", "example.com/theirs", "metadata.ownerReferences[*].name", "theirs owner")
	})
}

func TestInjectedContainersStay(t *testing.T) {
	eachMode(t, func(t *testing.T, r *rig) {
		r.apply(statefulSet, "Created")
		r.edit(statefulSet, inPod(`containers: [{name: sidecar, image: s}, {name: app, env: [{name: THEIRS, value: x}]}]`))
		r.edit(statefulSet, `{spec: {template: {metadata: {annotations: {kubectl.kubernetes.io/restartedAt: now}}}}}`)
		r.apply(with(statefulSet, inApp(`image: "app:2", env: [{name: OURS}]`)), "Updated")
		r.apply(statefulSet, "Updated")
		r.stored(statefulSet, "pod.containers[*].name", "sidecar app", "app.env[*].name", "THEIRS", "spec.template.metadata.annotations.*", "now")
	})
}

func TestReplicasThatAreLeftOutStay(t *testing.T) {
	eachMode(t, func(t *testing.T, r *rig) {
		r.apply(deployment, "Created")
		r.scale(deployment, 5)
		r.idle(deployment)
		r.apply(with(deployment, inApp(`image: b`)), "Updated")
		r.stored(deployment, "spec.replicas", "5")
	})
}

func TestCreateOnlyReplicas(t *testing.T) {
	eachMode(t, func(t *testing.T, r *rig) {
		for path, child := range map[string]client.Object{
			"spec.replicas": with(deployment, `{spec: {replicas: 3}}`),
			"spec.size":     with(gizmo, `{spec: {size: 3}}`),
		} {
			once := children.CreateOnly(path)
			r.apply(child, "Created", once)
			r.apply(with(child, `{metadata: {labels: {a: "1"}}}`), "Updated", once)
			r.stored(child, path, "3")

			for _, replicas := range []string{"5", "0"} {
				r.editSubresource(child, "scale", "autoscaler", "{spec: {replicas: "+replicas+"}}")
				r.apply(child, "Updated", once)
				r.settled(child, once)
				r.apply(with(child, `{metadata: {labels: {a: "1"}}}`), "Updated", once)
				r.stored(child, path, replicas)
			}

			r.remove(child)
			r.apply(child, "Created", once)
			r.stored(child, path, "3")
		}
	})
}

func TestCreateOnlyIgnoresTheCallersLaterValues(t *testing.T) {
	eachMode(t, func(t *testing.T, r *rig) {
		password := children.CreateOnly("stringData.password")
		r.apply(secret, "Created", password)
		r.settled(with(secret, `{stringData: {password: another}}`), password)
		r.apply(with(secret, `{stringData: {password: third, user: me}}`), "Updated", password)
		r.stored(secret, "data.password", "aHVudGVyMi1vbmU=")

		// Nor does it matter that the caller stops making one up.
		r.apply(with(secret, `{stringData: {password: null, user: you}}`), "Updated", password)
		r.stored(secret, "data.password", "aHVudGVyMi1vbmU=")
	})
}

func TestCreateOnlyInsideLists(t *testing.T) {
	eachMode(t, func(t *testing.T, r *rig) {
		once := children.CreateOnly(appPath+".image", appPath+".resources", `spec.template.spec.containers[name="late"].image`, "metadata.labels.app.kubernetes.io/version")
		child := with(with(deployment, inApp(`image: a, resources: {limits: {cpu: 1}}`)), `{metadata: {labels: {app.kubernetes.io/version: v1}}}`)
		r.apply(child, "Created", once)
		r.edit(child, inApp(`image: theirs, resources: {limits: {cpu: null, memory: 1Gi}}`))
		r.edit(child, `{metadata: {labels: null}}`)
		r.settled(child, once)

		child = with(child, inPod(`containers: [{name: app, image: b, resources: {limits: {cpu: 2}}}, {name: late, image: l}]`))
		r.apply(child, "Updated", once)
		r.stored(child, "pod.containers[*].image", "theirs l", "app.resources", `{"limits":{"memory":"1Gi"}}`, "metadata.labels", "")
		r.settled(child, once)
	})
}

func TestCreateOnlyLocksOnWhatItRepeats(t *testing.T) {
	eachMode(t, func(t *testing.T, r *rig) {
		child, once := with(deployment, `{spec: {replicas: 3}}`), children.CreateOnly("spec.replicas")
		r.apply(child, "Created", once)
		r.freeze(child)
		r.scale(child, 8)
		r.apply(with(child, inApp(`image: b`)), "Updated", once)
		r.stored(child, "spec.replicas", "8")
	})
}

func TestAllocatedAddressesAndPortsStay(t *testing.T) {
	eachMode(t, func(t *testing.T, r *rig) {
		child := with(service, `{spec: {type: LoadBalancer, externalTrafficPolicy: Local}}`)
		r.apply(child, "Created")
		r.settled(child)
		created := r.live(child)

		r.apply(with(child, `{spec: {ports: [{name: first, port: 1}, {name: http, port: 80, targetPort: 8080}]}}`), "Updated")
		r.apply(child, "Updated")
		for _, path := range []string{"spec.clusterIP", "spec.ports[*].nodePort", "spec.healthCheckNodePort"} {
			if show(created, path) == "" {
				t.Errorf("the server allocated no %s", path)
			}
			r.stored(child, path, show(created, path))
		}
	})
}

func TestFieldsThatTheGoTypeLacksStay(t *testing.T) {
	eachMode(t, func(t *testing.T, r *rig) {
		child := with(gizmo, `{spec: {settings: {a: b}, members: [{name: a}, {name: b}]}}`)
		r.createAs("old", child)
		r.apply(child, "Updated")
		r.edit(child, `[{op: add, path: /spec/newer, value: x}, {op: add, path: /spec/members/1/newer, value: z}]`)
		r.apply(with(gizmo, `{spec: {members: [{name: b}]}}`), "Updated")
		r.stored(child, "spec.newer", "x", "spec.members", `[{"name":"b","newer":"z","role":"voter"}]`, "spec.settings", "")
	})
}

func TestAKeyAddedInsideAnAtomicValue(t *testing.T) {
	eachMode(t, func(t *testing.T, r *rig) {
		for _, c := range []struct {
			child      client.Object
			edit, path string
			// hidden is set if only managedFields can tell the key from a default.
			hidden bool
		}{
			{service, `{spec: {selector: {theirs: x}}}`, "spec.selector", false},
			{role, `[{op: add, path: /rules/0/resourceNames, value: [x]}]`, "rules", true},
			{with(gizmo, gizmoSpec), `{spec: {selector: {theirs: x}}}`, "spec.selector", true},
			{with(gizmo, gizmoSpec), `[{op: add, path: /spec/rules/0/value, value: x}]`, "spec.rules", true},
		} {
			r.apply(c.child, "Created")
			want := show(r.live(c.child), c.path)
			r.edit(c.child, c.edit)
			r.restart()
			if c.hidden && r.stripped {
				r.idle(c.child)
				c.child = with(c.child, `{metadata: {labels: {a: b}}}`)
			}
			r.apply(c.child, "Updated; "+c.path+" by someone")
			r.stored(c.child, c.path, want)
			r.remove(c.child)
		}
	})
}

func TestAKeyAddedInsideARuleShowsWhileTheWriterRuns(t *testing.T) {
	eachMode(t, func(t *testing.T, r *rig) {
		r.apply(role, "Created")
		r.edit(role, `[{op: add, path: /rules/0/resourceNames, value: [x]}]`)
		r.apply(role, "Updated; rules by someone")
	})
}

func TestTwoWritersShareAChild(t *testing.T) {
	t.Parallel()
	r := newRig(t, modes[0])
	second, theirs := *r, with(configMap, `{data: {a: null, b: "2"}}`)
	second.writer = children.NewWriter("second")
	r.apply(configMap, "Created")
	second.apply(theirs, "Updated")
	r.settled(configMap)
	second.idle(theirs)
	r.apply(with(configMap, `{data: null}`), "Updated")
	r.stored(configMap, "data", `{"b":"2"}`)
}
