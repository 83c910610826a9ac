package children

import (
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/statuskit/statuskit/test/children/status/children"
)

// Promise 9: immutable fields.

var (
	recreate = children.Recreate()
	jobB     = with(job, inApp(`image: "app:2"`))
)

func TestImmutableFields(t *testing.T) {
	eachMode(t, func(t *testing.T, r *rig) {
		for _, c := range []struct {
			child         client.Object
			change, field string
		}{
			{job, inApp(`image: "app:2"`), "spec.template"},
			{with(job, inPod(`nodeSelector: {a: b}`)), inPod(`nodeSelector: null`), "spec.template"},
			{deployment, `{spec: {selector: {matchLabels: {b: c}}, template: {metadata: {labels: {b: c}}}}}`, "spec.selector"},
			{statefulSet, `{spec: {serviceName: other}}`, "spec"},
			{service, `{spec: {clusterIP: None}}`, "spec.clusterIPs[0]"},
			{secret, `{type: example.com/other}`, "type"},
			{with(configMap, `{immutable: true}`), `{data: {a: "2"}}`, "data"},
			{build(&rbacv1.RoleBinding{}, `{roleRef: {kind: Role, name: r}}`), `{roleRef: {name: s}}`, "roleRef"},
			{build(&corev1.Pod{}, `{spec: {containers: [{name: app, image: a}]}}`), `{spec: {hostname: h}}`, "spec"},
			{with(gizmo, `{spec: {class: a}}`), `{spec: {class: b}}`, "spec.class"},
		} {
			r.apply(c.child, "Created")
			old, changed := r.live(c.child), with(c.child, c.change)
			_, err := r.try(changed)
			if !children.IsImmutable(err) || !apierrors.IsInvalid(err) || len(err.Error()) > 200 {
				t.Errorf("got the error %v, want a short one for an immutable field", err)
			}
			wantError(t, err, ": "+c.field+": immutable")
			r.stored(old, "metadata.resourceVersion", old.GetResourceVersion())

			r.apply(changed, "Recreated", recreate)
			if r.live(changed).GetUID() == old.GetUID() {
				t.Errorf("the %s is still the old one", old.GetKind())
			}
			r.settled(changed, recreate)
			r.remove(changed)
		}
	})
}

func TestRecreateDeletesForNoOtherReason(t *testing.T) {
	eachMode(t, func(t *testing.T, r *rig) {
		r.apply(deployment, "Created", recreate)
		uid := string(r.live(deployment).GetUID())
		r.apply(with(deployment, inApp(`image: b`)), "Updated", recreate)

		_, err := r.try(with(deployment, `{metadata: {labels: {a: "field is immutable"}}}`), recreate)
		wantError(t, err, "metadata.labels")
		wantEqual(t, "IsImmutable", children.IsImmutable(err), false)
		r.stored(deployment, "metadata.uid", uid)
	})
}

func TestRecreateFirstSeesThatTheNewChildIsAccepted(t *testing.T) {
	eachMode(t, func(t *testing.T, r *rig) {
		r.apply(job, "Created")
		uid := string(r.live(job).GetUID())
		_, err := r.try(with(job, inApp(`image: ""`)), recreate)
		wantError(t, err, "image: Required value")
		r.stored(job, "metadata.uid", uid)
	})
}

func TestRecreateDeletesOnlyThatVeryObject(t *testing.T) {
	eachMode(t, func(t *testing.T, r *rig) {
		r.apply(job, "Created")
		r.race("delete", 1, func() {
			r.remove(job)
			must(t, admin().Create(ctx, r.place(job)))
		})
		_, err := r.try(jobB, recreate)
		wantEqual(t, "IsNotOwned", children.IsNotOwned(err), true)
		r.stored(job, "app.image", "app:1")
	})
}

func TestRecreateWaitsForAFinalizer(t *testing.T) {
	eachMode(t, func(t *testing.T, r *rig) {
		r.apply(job, "Created")
		r.edit(job, `{metadata: {finalizers: [example.com/theirs]}}`)
		r.apply(jobB, "Deleted", recreate)
		r.idle(jobB, recreate)
		r.restart()
		if requests := r.apply(jobB, "Unchanged", recreate); strings.Contains(requests, "delete") {
			t.Errorf("got the requests %s", requests)
		}
		r.edit(job, `{metadata: {finalizers: null}}`)
		r.apply(jobB, "Created", recreate)
		r.stored(job, "app.image", "app:2")
	})
}

// Or each restart of the operator would run the Job again.
func TestAWebhooksChangeAtCreationIsNoReasonToRecreate(t *testing.T) {
	eachMode(t, func(t *testing.T, r *rig) {
		r.webhook(job, func(obj *unstructured.Unstructured) {
			if obj.GetResourceVersion() == "" || obj.GetResourceVersion() == "1" {
				mirror(obj)
			}
		})
		r.apply(job, "Created", recreate)
		r.idle(job, recreate)
		r.restart()
		r.apply(job, "Unchanged", recreate)
		r.idle(job, recreate)
		r.apply(jobB, "Recreated", recreate)
		r.stored(job, "app.image", "mirror/app:2")
	})
}
