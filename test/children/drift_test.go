package children

import (
	"testing"

	"sigs.k8s.io/controller-runtime/pkg/client"
)

// Promise 2: drift is repaired, and said aloud.

func TestDriftIsRepaired(t *testing.T) {
	eachKind(t, func(t *testing.T, r *rig, k kind) {
		r.apply(k.child, "Created")
		created := r.live(k.child)
		for _, restart := range []bool{false, true} {
			if r.edit(k.child, k.change); restart {
				r.restart()
			}
			r.apply(k.child, "Updated; "+k.path+" by someone")
			r.stored(k.child, k.path, show(created, k.path))
			r.idle(k.child)
		}

		r.remove(k.child)
		r.apply(k.child, "Created")
		r.stored(k.child, k.path, show(created, k.path))
	})
}

// A drift is someone's edit to a child, and what the next Apply says of it.
type drift struct {
	name, edit, reverted string
}

// repair checks that each edit is undone, with or without a restart, so that part is as it was.
func repair(t *testing.T, r *rig, child client.Object, part string, drifts []drift) {
	r.apply(child, "Created")
	want := show(r.live(child), part)
	for i, d := range drifts {
		t.Run(d.name, func(t *testing.T) {
			if r.t = t; i%2 == 1 {
				r.restart()
			}
			r.edit(child, d.edit)
			r.apply(child, "Updated; "+d.reverted)
			r.stored(child, part, want)
			r.idle(child)
		})
	}
}

const containerPointer = "/spec/template/spec/containers/0"

func TestDriftInAPod(t *testing.T) {
	eachMode(t, func(t *testing.T, r *rig) {
		child := with(with(deployment, inPod(busyPod)), `{metadata: {labels: {app.kubernetes.io/name: x}}, spec: {replicas: 2}}`)
		repair(t, r, child, "spec", []drift{
			{"image", inApp(`image: other`), appPath + ".image by someone"},
			{"two fields", `{metadata: {labels: {app.kubernetes.io/name: z}}, spec: {replicas: 3}}`, "metadata.labels.app.kubernetes.io/name by someone; spec.replicas by someone"},
			{"removed label", `{metadata: {labels: null}}`, "metadata.labels.app.kubernetes.io/name"},
			{"removed field", inApp(`args: null`), appPath + ".args"},
			{"removed, so defaulted", `{spec: {replicas: null}}`, "spec.replicas by someone"},
			{"removed entry", inApp(`env: [{name: A, $patch: delete}]`), appPath + `.env[name="A"]`},
			{"atomic list", inApp(`args: [a, b, c]`), appPath + ".args by someone"},
			{"order", `[{op: move, from: ` + containerPointer + `/env/0, path: ` + containerPointer + `/env/2}]`, appPath + ".env"},
			{"removed port", `[{op: remove, path: ` + containerPointer + `/ports/1}]`, appPath + `.ports[containerPort=53,protocol="UDP"]`},
			{"atomic struct", inApp(`env: [{name: POD, valueFrom: {fieldRef: {fieldPath: metadata.uid}}}]`), appPath + `.env[name="POD"].valueFrom.fieldRef by someone`},
		})
		r.t = t
		r.scale(child, 7)
		r.apply(child, "Updated; spec.replicas by autoscaler")
		r.coApply(child, inApp(`image: theirs`))
		r.apply(child, "Updated; "+appPath+".image by someone")
		r.stored(child, "spec.replicas", "2", "app.image", "app:1")
	})
}

func TestDriftInACustomResource(t *testing.T) {
	eachCustom(t, func(t *testing.T, r *rig, gizmo client.Object) {
		repair(t, r, with(with(gizmo, gizmoSpec), `{spec: {members: [{name: a, value: v}, {name: b}]}}`), "spec", []drift{
			{"in an entry", `[{op: replace, path: /spec/members/0/value, value: w}]`, `spec.members[name="a"].value by someone`},
			{"removed entry", `[{op: remove, path: /spec/members/1}]`, `spec.members[name="b"]`},
			{"order", `[{op: move, from: /spec/members/0, path: /spec/members/1}]`, "spec.members"},
			{"atomic list", `{spec: {rules: [{name: r}, {name: theirs}]}}`, "spec.rules by someone"},
			{"removed from a set", `{spec: {tags: [s]}}`, `spec.tags[="t"]`},
			{"removed struct", `{spec: {backup: null}}`, "spec.backup.bucket"},
			{"rival", `{spec: {backup: {bucket: null, volume: v}}}`, "spec.backup.bucket; spec.backup.volume by someone"},
		})
	})
}

func TestOursWinsWhereBothCannotStand(t *testing.T) {
	eachMode(t, func(t *testing.T, r *rig) {
		const tmp, config = `spec.template.spec.volumes[name="tmp"]`, `spec.template.spec.volumes[name="config"]`
		repair(t, r, with(with(deployment, inPod(busyPod)), `{spec: {strategy: {type: Recreate}}}`), "spec", []drift{
			{"hostPath for emptyDir", inPod(`volumes: [{name: tmp, emptyDir: null, hostPath: {path: /x}}]`), tmp + ".emptyDir; " + tmp + ".hostPath by someone"},
			{"emptyDir for configMap", inPod(`volumes: [{name: config, configMap: null, emptyDir: {}}]`), config + ".configMap.name; " + config + ".emptyDir by someone"},
			{"valueFrom for value", inApp(`env: [{name: A, value: null, valueFrom: {secretKeyRef: {name: s, key: k}}}]`),
				appPath + `.env[name="A"].value; ` + appPath + `.env[name="A"].valueFrom by someone`},
			{"value for valueFrom", inApp(`env: [{name: POD, value: v, valueFrom: null}]`),
				appPath + `.env[name="POD"].value by someone; ` + appPath + `.env[name="POD"].valueFrom.fieldRef.fieldPath`},
			{"another source", inApp(`env: [{name: POD, valueFrom: {fieldRef: null, secretKeyRef: {name: s, key: k}}}]`),
				appPath + `.env[name="POD"].valueFrom.fieldRef.fieldPath; ` + appPath + `.env[name="POD"].valueFrom.secretKeyRef by someone`},
			{"another probe", inApp(`readinessProbe: {httpGet: null, exec: {command: [x]}}`),
				appPath + ".readinessProbe.exec by someone; " + appPath + ".readinessProbe.httpGet.port"},
			{"another strategy", `{spec: {strategy: {type: RollingUpdate}}}`, "spec.strategy.rollingUpdate by someone; spec.strategy.type by someone"},
		})
	})
}

func TestOnlyTheRivalGoes(t *testing.T) {
	eachMode(t, func(t *testing.T, r *rig) {
		child := with(deployment, inApp(`image: a, readinessProbe: {httpGet: {port: 80}}`))
		r.apply(child, "Created")
		r.edit(child, inApp(`readinessProbe: {httpGet: null, tcpSocket: {port: 1}, periodSeconds: 99, failureThreshold: 9}`))
		r.apply(child, "Updated; "+appPath+".readinessProbe.httpGet.port; "+appPath+".readinessProbe.tcpSocket by someone")
		r.stored(child, "app.readinessProbe.periodSeconds", "99", "app.readinessProbe.failureThreshold", "9", "metadata.generation", "3")

		r.apply(service, "Created")
		r.edit(service, `[{op: replace, path: /spec/ports/0/port, value: 81}, {op: add, path: /spec/ports/1, value: {name: theirs, port: 9}}]`)
		r.apply(service, `Updated; spec.ports[port=80,protocol="TCP"]; spec.ports[port=81,protocol="TCP"] by someone`)
		r.stored(service, `spec.ports[?(@.name=="http")].port`, "80", `spec.ports[?(@.name=="theirs")].port`, "9")
	})
}

func TestADefaultNeverBlocksAChange(t *testing.T) {
	eachMode(t, func(t *testing.T, r *rig) {
		for _, c := range []struct {
			from     client.Object
			to       string
			at, want string
		}{
			{deployment, `{spec: {strategy: {type: Recreate}}}`, "spec.strategy", `{"type":"Recreate"}`},
			{statefulSet, `{spec: {updateStrategy: {type: OnDelete}}}`, "spec.updateStrategy", `{"type":"OnDelete"}`},
			{with(service, `{spec: {type: LoadBalancer}}`), `{spec: {type: ClusterIP}}`, "spec.externalTrafficPolicy", ""},
			{with(service, `{spec: {sessionAffinity: ClientIP}}`), `{spec: {sessionAffinity: None}}`, "spec.sessionAffinityConfig", ""},
			{service, `{spec: {type: ExternalName, externalName: example.com}}`, "spec.clusterIP", ""},
			{service, `{spec: {ports: [{name: http, port: 81}]}}`, "spec.ports[*].targetPort", "81"},
			{with(deployment, inPod(`volumes: [{name: v, configMap: {name: c}}]`)), inPod(`volumes: [{name: v, emptyDir: {}}]`), "pod.volumes", `[{"emptyDir":{},"name":"v"}]`},
			{with(deployment, inPod(`volumes: [{name: v}]`)), inPod(`volumes: [{name: v, nfs: {server: s, path: /}}]`), "pod.volumes[0].emptyDir", ""},
			{with(gizmo, `{spec: {backup: {bucket: b}}}`), `{spec: {backup: {bucket: null, volume: v}}}`, "spec.backup", `{"keep":3,"volume":"v"}`},
		} {
			for _, byOldCode := range []bool{false, true} {
				if byOldCode {
					r.createAs("old", c.from)
					r.apply(c.from, "Updated")
				} else {
					r.apply(c.from, "Created")
				}
				r.apply(with(c.from, c.to), "Updated")
				r.stored(c.from, c.at, c.want)
				r.settled(with(c.from, c.to))
				r.remove(c.from)
			}
		}
	})
}

func TestTheCallersOwnChangeIsNotReported(t *testing.T) {
	eachMode(t, func(t *testing.T, r *rig) {
		r.apply(with(deployment, inApp(`image: a, env: [{name: A, value: a}, {name: B}]`)), "Created")
		r.apply(with(deployment, inApp(`image: a, env: [{name: B}, {name: A, value: a}]`)), "Updated")
		r.stored(deployment, "app.env[*].name", "B A")

		// In one write with a repair, only the repair is.
		r.edit(deployment, inApp(`env: [{name: A, value: null}]`))
		r.apply(with(deployment, inApp(`image: b, env: [{name: B}, {name: A, value: a}, {name: C}]`)), "Updated; "+appPath+`.env[name="A"].value`)
	})
}

func TestAReplacedChildIsRepaired(t *testing.T) {
	eachMode(t, func(t *testing.T, r *rig) {
		child := with(configMap, `{data: {b: "2"}}`)
		r.apply(child, "Created")
		r.edit(child, `{metadata: {annotations: null}, data: {a: theirs, b: null}}`)
		r.apply(child, "Updated; data.a by someone; data.b")
		r.settled(child)
	})
}
