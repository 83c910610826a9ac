package children

import (
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/statuskit/statuskit/test/children/status/children"
)

// Promise 1: quiet.

func TestNoRequestWhileAsWanted(t *testing.T) {
	eachKind(t, func(t *testing.T, r *rig, k kind) {
		wantEqual(t, "the requests to create", r.apply(k.child, "Created"), "apply")
		r.settled(k.child)
		if k.status != "" {
			r.editSubresource(k.child, "status", "controller", "{status: "+k.status+"}")
			r.idle(k.child)
		}
		r.edit(k.child, `{metadata: {labels: {theirs: x}, annotations: {theirs: x}, finalizers: [example.com/theirs]}}`)
		r.settled(k.child)

		changed := with(k.child, k.change)
		if requests := r.apply(changed, "Updated"); requests != "apply" && (!r.stripped || requests != "get apply") {
			t.Errorf("a change took the requests %s", requests)
		}
		r.settled(changed)
	})
}

func TestNoRequestForWhatOthersAddToAPod(t *testing.T) {
	eachMode(t, func(t *testing.T, r *rig) {
		child := with(deployment, inPod(busyPod))
		r.apply(child, "Created")
		r.edit(child, inPod(`containers: [{name: sidecar, image: s}, {name: app, env: [{name: THEIRS, value: x}], workingDir: /w}], volumes: [{name: v, emptyDir: {}}]`))
		r.scale(child, 5)
		r.settled(child)
	})
}

func TestAQuantityIsComparedAsTheServerSpellsIt(t *testing.T) {
	eachMode(t, func(t *testing.T, r *rig) {
		limits := inApp(`image: a, resources: {limits: {cpu: "0.5", memory: 1024Mi}}`)
		r.apply(with(deployment, limits), "Created")
		r.settled(with(deployment, limits))

		// Unstructured content is only text, so the Writer must see what the server makes of it.
		child := with(untyped("apps/v1", "Deployment", workload), limits)
		r.remove(child)
		r.apply(child, "Created")
		r.idle(child)
		r.restart()
		r.learns(child)
	})
}

func TestTheChildIsFilledWithTheLiveObject(t *testing.T) {
	eachMode(t, func(t *testing.T, r *rig) {
		for _, ready := range []string{"", "1"} {
			child := r.place(deployment)
			_, err := r.call(child)
			must(t, err)
			wantEqual(t, "the version", child.GetResourceVersion(), r.live(child).GetResourceVersion())
			wantEqual(t, "a default", show(child, "spec.replicas"), "1")
			wantEqual(t, "the status", show(child, "status.readyReplicas"), ready)

			child.GetAnnotations()["scribble"] = "x" // must reach nothing that the Writer keeps
			r.editSubresource(child, "status", "controller", `{status: {replicas: 1, readyReplicas: 1}}`)
		}
	})
}

// mirror rewrites images, and injects a container and a label.
func mirror(obj *unstructured.Unstructured) {
	path := []string{"spec", "template", "spec", "containers"}
	containers, _, _ := unstructured.NestedSlice(obj.Object, path...)
	injected := false
	for _, c := range containers {
		c := c.(map[string]any)
		c["image"] = "mirror/" + strings.TrimPrefix(c["image"].(string), "mirror/")
		injected = injected || c["name"] == "proxy"
	}
	if !injected {
		containers = append(containers, map[string]any{"name": "proxy", "image": "mirror/proxy"})
	}
	check(unstructured.SetNestedSlice(obj.Object, containers, path...))
	check(unstructured.SetNestedField(obj.Object, "yes", "metadata", "labels", "injected"))
}

func TestOneRequestWhereAWebhookRewrites(t *testing.T) {
	eachMode(t, func(t *testing.T, r *rig) {
		r.webhook(deployment, mirror)
		wantEqual(t, "the requests", r.apply(deployment, "Created"), "apply")
		r.idle(deployment)
		r.editSubresource(deployment, "status", "controller", `{status: {replicas: 1}}`)
		r.edit(deployment, `{metadata: {labels: {theirs: x}}}`)
		r.idle(deployment)
		r.restart()
		r.learns(deployment)

		changed := with(deployment, inApp(`image: "app:2"`))
		wantEqual(t, "the requests", r.apply(changed, "Updated"), "apply")
		r.idle(changed)

		r.edit(changed, inApp(`image: "app:3"`))
		r.apply(changed, "Updated; "+appPath+".image by someone")
		r.idle(changed)
		r.stored(changed, "pod.containers[*].image", "mirror/app:2 mirror/proxy")
	})
}

func TestOneRequestWhereAWebhookRemovesAField(t *testing.T) {
	eachMode(t, func(t *testing.T, r *rig) {
		child := with(configMap, `{data: {banned: x}}`)
		r.webhook(child, func(obj *unstructured.Unstructured) { unstructured.RemoveNestedField(obj.Object, "data", "banned") })
		r.apply(child, "Created")
		r.idle(child)
		r.restart()
		r.learns(child)
	})
}

func TestOneRequestWhereOthersShareACustomList(t *testing.T) {
	eachCustom(t, func(t *testing.T, r *rig, gizmo client.Object) {
		child := with(gizmo, gizmoSpec)
		r.apply(child, "Created")
		r.coApply(child, `{spec: {members: [{name: theirs}], ports: [{port: 80, protocol: UDP}], tags: [theirs]}}`)
		r.learns(child)
		r.editSubresource(child, "status", "controller", `{status: {replicas: 1}}`)
		r.idle(child)
		r.restart()
		r.learns(child)
		r.stored(child, "spec.members[*].name", "a b theirs", "spec.ports[*].protocol", "TCP UDP")
	})
}

func TestAStatusThatTheServerIgnoresCostsOneRequest(t *testing.T) {
	eachCustom(t, func(t *testing.T, r *rig, gizmo client.Object) {
		child := with(gizmo, `{status: {replicas: 9}}`)
		r.apply(child, "Created")
		r.editSubresource(child, "status", "controller", `{status: {replicas: 1}}`)
		r.idle(child)
		r.restart()
		r.learns(child)
		r.stored(child, "status.replicas", "1")
	})
}

func TestClusterScopedChildren(t *testing.T) {
	eachMode(t, func(t *testing.T, r *rig) {
		r.owner = &corev1.Namespace{}
		must(t, admin().Get(ctx, client.ObjectKey{Name: r.namespace}, r.owner))
		child := build(&rbacv1.ClusterRole{}, `{metadata: {name: `+r.namespace+`}, aggregationRule: {clusterRoleSelectors: [{matchLabels: {a: b}}]}}`)
		r.apply(child, "Created")
		r.edit(child, `{rules: [{apiGroups: [""], resources: [pods], verbs: [get]}]}`) // as the aggregating controller does
		r.settled(child)
		r.delete(child, string(children.Deleted))
	})
}
