package quiet

// Promise 5: a status update does not conflict over spec or metadata.

import (
	"fmt"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	v1 "github.com/statuskit/statuskit/test/quiet/api/v1"
	"github.com/statuskit/statuskit/test/quiet/status/quiet"
)

func (r *rig) setPhase(obj client.Object, phase string) error {
	return r.Status().Update(ctx, with(obj, inPhase(phase)))
}

func TestAStatusIsStoredOverAnEdit(t *testing.T) {
	for _, cacheShowsIt := range []bool{false, true} {
		eachForm(t, func(t *testing.T, r *rig, w client.Object) {
			obj := with(r.read(w), `{"spec":{"other":"unsaved"}}`)
			want := text(with(clone(obj), inPhase("B")))
			r.edit(w, `{"spec":{"size":2},"metadata":{"labels":{"theirs":"x"}}}`)
			if cacheShowsIt {
				r.sync(w)
			}
			must(t, r.setPhase(obj, "B"))
			r.sent("PUT status, GET status, PUT status")
			r.stored(w, "status.phase", "B")
			r.stored(w, "spec", "map[size:2]")
			r.stored(w, "metadata.labels.theirs", "x")
			wantEqual(t, "the caller's object", text(obj), want)

			must(t, r.setPhase(obj, "C"))
			must(t, r.setPhase(clone(obj), "A"))
			r.stored(w, "status.phase", "A")
			wantConflict(t, r.Update(ctx, obj))
		})
	}
}

func TestTheCallerGetsTheStoredStatus(t *testing.T) {
	r := newRig(t)
	u := read(r, named(r.deployment()))
	r.edit(u, `{"spec":{"replicas":2}}`)
	must(t, r.Status().Update(ctx, with(u, `{"status":{"replicas":2,"unknown":"x"}}`)))
	wantEqual(t, "the status", field(u, "status"), "map[replicas:2]")
}

func TestARetryKeepsOthersAnnotations(t *testing.T) {
	r := newRig(t)
	d := read(r, r.deployment())
	r.edit(d, `{"metadata":{"annotations":{"theirs":"x"}}}`)
	d.Status.Replicas = 2
	must(t, r.Status().Update(ctx, d))
	r.stored(d, "status.replicas", "2")
	r.stored(d, "metadata.annotations.theirs", "x")
}

func TestASecondCopyCannotOverwriteARetriedStatus(t *testing.T) {
	eachForm(t, func(t *testing.T, r *rig, w client.Object) {
		first, second := r.read(w), r.read(w)
		copied := clone(first)
		r.edit(w, sized("2"))
		must(t, r.setPhase(first, "B"))
		wantConflict(t, r.setPhase(second, "C"))
		wantConflict(t, r.setPhase(copied, "A"))

		// Nor can the first, once an old read has gone into it again.
		must(t, r.bare.Get(ctx, client.ObjectKeyFromObject(w), first))
		wantConflict(t, r.setPhase(first, "C"))
		r.stored(w, "status.phase", "B")
	})
}

func TestAnyCopyThatCameThroughIsRetried(t *testing.T) {
	for name, get := range map[string]func(*rig, *v1.Widget) client.Object{
		"an answer":                func(r *rig, w *v1.Widget) client.Object { return r.pass(update, w, "3") },
		"a read of an answer":      func(r *rig, w *v1.Widget) client.Object { r.pass(apply, w, "3"); return read(r, w) },
		"a write that was skipped": func(r *rig, w *v1.Widget) client.Object { return r.skippedApply(w) },
		"a read of the subresource": func(r *rig, w *v1.Widget) client.Object {
			must(r.t, r.SubResource("status").Get(ctx, w, w))
			return w
		},
		"a list by field": func(r *rig, _ *v1.Widget) client.Object {
			list := &v1.WidgetList{}
			must(r.t, r.List(ctx, list, client.MatchingFields{"status.phase": "A"}))
			return &list.Items[0]
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			obj := get(r, r.widget())
			r.edit(obj, sized("2"))
			must(t, r.setPhase(obj, "B"))
			r.stored(obj, "status.phase", "B")
		})
	}
}

// skippedApply returns a version that no read and no answer has handed out.
func (r *rig) skippedApply(w *v1.Widget) client.Object {
	r.settle(apply, w, "3")
	r.editStatus(w, `{"note":"x"}`)
	r.sync(w)
	obj, err := apply.set(r, w, "3")
	must(r.t, err)
	return obj
}

func TestTheConflictStands(t *testing.T) {
	for name, disturb := range map[string]func(r *rig, obj client.Object){
		"if someone changed the status":   func(r *rig, obj client.Object) { r.editStatus(obj, `{"note":"theirs"}`) },
		"if the caller changed a label":   func(_ *rig, obj client.Object) { obj.SetLabels(map[string]string{"mine": "x"}) },
		"if the object was created again": func(r *rig, obj client.Object) { r.recreate(as[v1.Widget](r.t, obj)) },
		"if the copy came from elsewhere": func(r *rig, obj client.Object) {
			r.edit(obj, sized("3"))
			must(r.t, r.other.Get(ctx, client.ObjectKeyFromObject(obj), obj))
			r.sync(obj)
		},
		"if retries are off": func(r *rig, obj client.Object) {
			r.Client = quiet.Wrap(r.bare, quiet.WithoutStatusRetry())
			r.read(obj)
		},
	} {
		t.Run(name, func(t *testing.T) {
			eachForm(t, func(t *testing.T, r *rig, w client.Object) {
				obj := r.read(w)
				disturb(r, obj)
				r.edit(w, sized("2"))
				want := text(with(obj, inPhase("B")))
				wantConflict(t, r.Status().Update(ctx, obj))
				wantEqual(t, "the caller's object", text(obj), want)
				r.stored(w, "status.phase", "A")
			})
		})
	}
}

func TestAnUnchangedStatusIsALockIfRetriesAreOff(t *testing.T) {
	r := newRig(t, quiet.WithoutStatusRetry())
	w := read(r, r.widget())
	must(t, r.Status().Update(ctx, w))
	r.sent("")
	r.edit(w, sized("2"))
	r.sync(w)
	wantConflict(t, r.Status().Update(ctx, w))
}

func TestItRetriesFiveTimes(t *testing.T) {
	for _, races := range []int{5, 6} {
		r := newRig(t)
		w, lost := read(r, r.widget()), 0
		r.beforeWrite = func() fate {
			if lost++; lost <= races {
				r.edit(w, sized(fmt.Sprint(10+lost)))
			}
			return delivered
		}
		if err := r.setPhase(w, "B"); races == 5 {
			must(t, err)
		} else {
			wantConflict(t, err)
		}
		r.sent("PUT status" + strings.Repeat(", GET status, PUT status", 5))
	}
}

func TestOtherConflictsStand(t *testing.T) {
	for _, v := range []verb{update, statusVerbs[2]} {
		r := newRig(t)
		w := r.widget()
		r.edit(w, `{"metadata":{"labels":{"theirs":"x"}}}`)
		_, err := r.try(v, w, "2")
		wantConflict(t, err)
		r.sent(v.request)
	}
}

func TestAStatusUpdateIsNoLockOnDeletion(t *testing.T) {
	r := newRig(t)
	w := r.widget()
	r.edit(w, `{"metadata":{"finalizers":["example.com/last"]}}`)
	r.sync(w)
	must(t, r.other.Delete(ctx, w))
	r.pass(statusUpdate, w, "B")
	r.stored(w, "status.phase", "B")
}

func TestARetryCanRemoveAStatus(t *testing.T) {
	r := newRig(t)
	u := read(r, named(r.widget()))
	r.edit(u, sized("2"))
	unstructured.RemoveNestedField(u.Object, "status")
	must(t, r.Status().Update(ctx, u))
	r.stored(u, "status", "")
	wantEqual(t, "the caller's status", field(u, "status"), "")
}
