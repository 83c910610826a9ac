package children

import (
	"fmt"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// Promise 4: what you drop is gone.

func TestADroppedFieldIsGone(t *testing.T) {
	eachKind(t, func(t *testing.T, r *rig, k kind) {
		full := with(k.child, k.extra)
		for _, creator := range []client.FieldOwner{"", "old"} {
			if creator == "" {
				r.apply(full, "Created")
			} else {
				r.createAs(creator, full)
				r.apply(full, "Updated")
			}
			if show(r.live(full), k.extraAt) == "" {
				t.Fatalf("%s was never stored", k.extraAt)
			}
			r.restart()
			r.apply(k.child, "Updated")
			r.stored(k.child, k.extraAt, "")
			r.idle(k.child)
			r.remove(k.child)
		}
	})
}

// The outcome must be what creating the smaller child would have given.
func TestAChangeAndItsRemovalsMakeOneRollout(t *testing.T) {
	eachMode(t, func(t *testing.T, r *rig) {
		full, small := with(statefulSet, inPod(busyPod)), with(statefulSet, inApp(`image: "app:2", env: [{name: EMPTY}], ports: [{containerPort: 53, protocol: UDP}]`))
		full = with(full, inPod(`serviceAccountName: null, initContainers: [{name: init, image: i}]`))
		r.apply(small, "Created")
		want := show(r.live(small), "spec")
		for _, creator := range []client.FieldOwner{"", "old", manager} {
			if r.remove(small); creator == "" {
				r.apply(full, "Created")
			} else {
				r.createAs(creator, full)
				r.apply(full, "Updated")
			}
			r.apply(small, "Updated")
			r.stored(small, "spec", want, "metadata.generation", "2")
			r.settled(small)
		}
	})
}

func TestADroppedServiceAccountIsGone(t *testing.T) {
	eachMode(t, func(t *testing.T, r *rig) {
		// The server copies this field to a deprecated one, and back.
		full := with(deployment, inPod(`serviceAccountName: runner`))
		r.apply(full, "Created")
		r.apply(deployment, "Updated")
		r.stored(deployment, "pod.serviceAccountName", "", "pod.serviceAccount", "")

		r.remove(full)
		r.createAs("old", full)
		r.apply(full, "Updated")
		r.apply(deployment, "Updated")
		r.stored(deployment, "pod.serviceAccountName", "", "pod.serviceAccount", "")
	})
}

func TestDropsInACustomResource(t *testing.T) {
	eachCustom(t, func(t *testing.T, r *rig, gizmo client.Object) {
		full := with(with(gizmo, gizmoSpec), `{spec: {size: 5, paused: false, settings: {a: b}, ports: [{port: 80}, {port: 81}]}}`)
		for _, creator := range []client.FieldOwner{"", "old"} {
			if creator == "" {
				r.apply(full, "Created")
			} else {
				r.createAs(creator, full)
				r.apply(full, "Updated")
			}
			r.apply(with(gizmo, `{spec: {members: [{name: b}], ports: [{port: 81}], tags: [t], settings: {c: d}}}`), "Updated")
			r.stored(gizmo, "spec", `{"count":1,"members":[{"name":"b","role":"voter"}],"ports":[{"port":81,"protocol":"TCP"}],"settings":{"c":"d"},"size":1,"tags":["t"]}`)
			r.apply(gizmo, "Updated")
			r.stored(gizmo, "spec", `{"count":1,"size":1}`)
			r.settled(gizmo)
			r.remove(gizmo)
		}
	})
}

func TestWhatSomeoneChangedSinceIsNotDropped(t *testing.T) {
	eachMode(t, func(t *testing.T, r *rig) {
		full := with(with(deployment, inApp(`image: "app:1", env: [{name: A, value: a}, {name: B, value: b}]`)), `{metadata: {labels: {a: a, b: b}}, spec: {replicas: 2}}`)
		r.apply(full, "Created")
		r.scale(full, 4)
		r.edit(full, `{metadata: {labels: {a: theirs}}}`)
		r.edit(full, inApp(`env: [{name: A, value: theirs}]`))
		r.apply(deployment, "Updated")
		r.stored(full, "spec.replicas", "4", "metadata.labels", `{"a":"theirs"}`, "app.env", `[{"name":"A","value":"theirs"}]`)
		r.settled(deployment)

		r.apply(with(deployment, inApp(`image: b`)), "Updated")
		r.stored(full, "app.env", `[{"name":"A","value":"theirs"}]`)
	})
}

func TestWhatSomeoneAppliesTooIsNotDropped(t *testing.T) {
	eachMode(t, func(t *testing.T, r *rig) {
		full := with(with(deployment, inPod(`volumes: [{name: v, emptyDir: {}}]`)), `{metadata: {labels: {a: a, b: b}}}`)
		r.apply(full, "Created")
		r.coApply(full, `{metadata: {labels: {a: a}}, spec: {template: {spec: {volumes: [{name: v, emptyDir: {}}]}}}}`)
		r.apply(deployment, "Updated")
		r.stored(full, "metadata.labels", `{"a":"a"}`, "pod.volumes[*].name", "v")
	})
}

func TestADroppedEntryTakesAlongWhatWasAddedToIt(t *testing.T) {
	eachMode(t, func(t *testing.T, r *rig) {
		full := with(deployment, inPod(`initContainers: [{name: init, image: i}]`))
		r.apply(full, "Created")
		r.edit(full, inPod(`initContainers: [{name: init, workingDir: /w}]`))
		r.apply(deployment, `Updated; spec.template.spec.initContainers[name="init"] by someone`)
		r.stored(full, "pod.initContainers", "")
	})
}

func TestAFieldThatNoApplySetStays(t *testing.T) {
	eachMode(t, func(t *testing.T, r *rig) {
		for _, creator := range []client.FieldOwner{"old", manager} {
			r.createAs(creator, with(configMap, `{data: {b: b, legacy: x}}`))
			r.apply(with(configMap, `{data: {b: b}}`), "Updated")
			r.apply(configMap, "Updated")
			r.stored(configMap, "data", `{"a":"1","legacy":"x"}`)
			r.remove(configMap)
		}
	})
}

func TestAWebhooksEntriesOutliveOurLast(t *testing.T) {
	eachMode(t, func(t *testing.T, r *rig) {
		r.webhook(deployment, func(obj *unstructured.Unstructured) {
			if obj.GetResourceVersion() == "" || obj.GetResourceVersion() == "1" { // only at creation
				path := []string{"spec", "template", "spec", "volumes"}
				volumes, _, _ := unstructured.NestedSlice(obj.Object, path...)
				check(unstructured.SetNestedSlice(obj.Object, append(volumes, map[string]any{"name": "injected"}), path...))
				check(unstructured.SetNestedField(obj.Object, "x", "metadata", "labels", "injected"))
			}
		})
		r.apply(with(with(deployment, inPod(`volumes: [{name: ours}]`)), `{metadata: {labels: {ours: x}}}`), "Created")
		r.apply(deployment, "Updated")
		r.stored(deployment, "metadata.labels", `{"injected":"x"}`, "pod.volumes[*].name", "injected")
	})
}

func TestADropSurvivesACrashBetweenRequests(t *testing.T) {
	eachMode(t, func(t *testing.T, r *rig) {
		first, second := with(configMap, `{data: {first: x}}`), with(configMap, `{data: {second: x}}`)
		r.createAs("old", first)
		r.apply(first, "Updated")
		r.loseAnswer = true
		_, err := r.try(second)
		wantError(t, err, errLost.Error())

		r.restart()
		r.learns(second)
		r.apply(configMap, "Updated")
		r.stored(configMap, "data", `{"a":"1"}`)
	})
}

func TestDropsFromAHugeChild(t *testing.T) {
	t.Parallel()
	r, keys := newRig(t, modes[1]), []string{}
	for i := range 2500 {
		keys = append(keys, fmt.Sprintf("key%d: x", i))
	}
	huge := with(configMap, "{data: {"+strings.Join(keys, ",")+"}}")
	r.createAs("old", huge)
	r.apply(huge, "Updated")
	if size := len(show(r.live(huge), "metadata.annotations")); size > 10_000 {
		t.Errorf("the annotations take %d bytes", size)
	}
	r.apply(with(huge, `{data: {key7: null}}`), "Updated")
	r.stored(huge, "data.key7", "", "data.key8", "x")
}

// The docs warn of these two.
func TestDropsThatTheWriterCannotMake(t *testing.T) {
	eachMode(t, func(t *testing.T, r *rig) {
		r.apply(with(configMap, `{data: {b: ours}}`), "Created")
		r.edit(configMap, `{data: {b: theirs}}`)
		r.idle(with(configMap, `{data: {b: theirs}}`))
		r.apply(with(configMap, `{data: {c: ours}}`), "Updated")

		r.edit(configMap, `[{op: replace, path: /metadata/managedFields, value: [{}]}]`)
		r.apply(configMap, "Updated")
		r.stored(configMap, "data", `{"a":"1","b":"theirs","c":"ours"}`)
	})
}
