package quiet

// Promise 3: an unchanged status is not sent.

import (
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	v1 "github.com/statuskit/statuskit/test/quiet/api/v1"
)

func TestAnUnchangedStatusIsNotSentOnTheFirstPass(t *testing.T) {
	eachForm(t, func(t *testing.T, r *rig, w client.Object) {
		got := with(r.read(w), sized("9")) // which a status update drops
		want := clone(got)
		must(t, r.Status().Update(ctx, got))
		r.sent("")
		must(t, r.bare.Status().Update(ctx, want))
		wantEqual(t, "the caller's object", text(got), text(want))
	})
}

func TestAnUnchangedStatusFromAListIsNotSent(t *testing.T) {
	r := newRig(t)
	r.widget()
	list := &v1.WidgetList{}
	must(t, r.List(ctx, list))
	must(t, r.Status().Update(ctx, &list.Items[0]))
	r.sent("")
}

func TestAnUnchangedStatusIsNotSentAfterAnEdit(t *testing.T) {
	eachForm(t, func(t *testing.T, r *rig, w client.Object) {
		old := r.read(w)
		before := text(old)
		r.edit(w, sized("2"))
		r.sync(w)
		must(t, r.Status().Update(ctx, old))
		r.sent("")
		wantEqual(t, "the caller's object", text(old), before)
	})
}

func TestAStatusThatIsStoredTheSameIsUnchanged(t *testing.T) {
	r := newRig(t)
	w := r.widget()
	now := time.Now().Truncate(time.Second)
	status := func(nanos time.Duration, capacity string) v1.Status {
		return v1.Status{
			Capacity:   new(resource.MustParse(capacity)),
			Extra:      &runtime.RawExtension{Raw: []byte(`{"b": 1.0, "a": "<"}`)},
			Conditions: []metav1.Condition{{Type: "Ready", LastTransitionTime: metav1.NewTime(now.Add(nanos).UTC())}},
		}
	}
	for _, s := range []v1.Status{status(1, "1Gi"), status(2, "1024Mi")} {
		w = read(r, w)
		w.Status = s
		must(t, r.Status().Update(ctx, w))
		r.sync(w)
	}
	r.sent("PUT status")

	u := read(r, named(r.widget()))
	u.Object["status"] = map[string]any{"phase": "A", "count": 0} // an int, on which DeepCopy panics
	must(t, r.Status().Update(ctx, u))
	r.sent("")
}

func TestABuiltInStatusIsUnchangedAfterProtobuf(t *testing.T) {
	r := newRig(t)
	d := r.deployment()
	r.editStatus(d, `{"conditions":[{"type":"Available","status":"True","lastTransitionTime":"2020-01-01T00:00:00Z"}]}`)
	must(t, r.SubResource("status").Get(ctx, d, d))
	r.sync(d)
	read(r, d)
	r.take()
	must(t, r.Status().Update(ctx, d))
	r.sent("")
}

func TestAStatusThatComesWithNewMetadataIsSent(t *testing.T) {
	r := newRig(t)
	d := read(r, r.deployment())
	d.Annotations = map[string]string{"mine": "x"}
	must(t, r.Status().Update(ctx, d))
	r.stored(d, "metadata.annotations.mine", "x")
}

func TestAnEmptyStatusPatchIsNotSent(t *testing.T) {
	eachForm(t, func(t *testing.T, r *rig, w client.Object) {
		for _, patch := range []client.Patch{merge("{}"), jsonPatch("[]"), lockedPatch(r.read(w))} {
			obj := r.read(w)
			must(t, r.Status().Patch(ctx, obj, patch))
			wantEqual(t, "the caller's object", text(obj), text(r.read(w)))
		}
		r.sent("")

		old := r.read(w)
		r.edit(w, sized("2"))
		r.sync(w)
		wantConflict(t, r.Status().Patch(ctx, old, lockedPatch(old)))
	})
	r := newRig(t)
	d := read(r, r.deployment())
	must(t, r.Status().Patch(ctx, d, client.StrategicMergeFrom(clone(d))))
	r.sent("")
}

func TestAnEmptyPatchToTheObjectIsSentOnce(t *testing.T) {
	eachForm(t, func(t *testing.T, r *rig, w client.Object) {
		for range 3 {
			must(t, r.Patch(ctx, r.read(w), merge("{}")))
		}
		r.sent("PATCH")
	})
}

func TestATypedStatusOfZerosIsSent(t *testing.T) {
	r := newRig(t)
	w := &v1.Widget{}
	r.create(w)
	for range 4 {
		must(t, r.Status().Update(ctx, read(r, w)))
		r.sync(w)
	}
	r.stored(w, "status.count", "0")
	r.sent("PUT status, PUT status") // the second shows that it changes nothing
}

func TestAMissingSubresourceIsStillNotFound(t *testing.T) {
	r := newRig(t)
	plain, configMap := &v1.Plain{Status: v1.Status{Phase: "A"}}, &corev1.ConfigMap{}
	for _, write := range []func(client.Object) error{
		func(obj client.Object) error { return r.Status().Update(ctx, obj) },
		func(obj client.Object) error { return r.Status().Patch(ctx, obj, merge("{}")) },
	} {
		for _, obj := range []client.Object{clone(plain), clone(configMap)} {
			r.create(obj)
			wantError(t, write(r.read(obj)), apierrors.IsNotFound)
		}
	}
}

// Operators create, or try a doomed update, on every pass.
func TestARefusedWriteLeavesItQuiet(t *testing.T) {
	r := newRig(t)
	w := r.widget()
	wantError(t, r.Create(ctx, named(w)), apierrors.IsAlreadyExists)
	_, err := r.try(update, w, "-1")
	wantError(t, err, apierrors.IsInvalid)
	r.take()
	r.pass(statusUpdate, w, "A")
	r.sent("")
}

func TestATransformingCacheKeepsPromisesThreeAndFive(t *testing.T) {
	r := newRig(t)
	r.cache.transform = func(obj *unstructured.Unstructured) {
		obj.SetManagedFields(nil)
		obj.SetAnnotations(nil)
	}
	w := r.widget()
	r.edit(w, `{"metadata":{"annotations":{"large":"x"}}}`)
	r.sync(w)
	r.pass(statusUpdate, w, "B")
	r.sync(w)
	wantEqual(t, "the annotation after a skipped write", r.pass(statusUpdate, w, "B").GetAnnotations()["large"], "x")
	r.sent("PUT status")
	r.edit(w, sized("2"))
	r.pass(statusUpdate, w, "C")
	r.stored(w, "status.phase", "C")
}
