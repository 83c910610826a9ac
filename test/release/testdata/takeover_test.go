package writer

// This file joins the release's suite, whose helpers it uses.

import (
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	v1 "github.com/statuskit/statuskit/testdata/writer/api/v1"
	releasedgizmo "github.com/statuskit/statuskit/testdata/writer/released/gizmostatus"
	released "github.com/statuskit/statuskit/testdata/writer/released/widgetstatus"
	"github.com/statuskit/statuskit/testdata/writer/status/widgetstatus"
)

func TestTakeOverAWholeStatus(t *testing.T) {
	throughBothClients(t, func(t *testing.T, r *rig) {
		for _, removal := range []change{nothing, unmark("Busy")} { // by an apply alone, and by a JSON patch too
			old, w := released.NewWriter(manager, released.WithClock(func() time.Time { return longAgo.Time })), r.widget()
			for _, change := range []change{fill, removal} {
				old.Begin(w)
				must(t, old.Apply(t.Context(), r.admin, changed(w, change)))
			}

			writer := widgetstatus.NewWriter(manager)
			wantStatus(t, r.reconcile(writer, r.live(w), fill, removal).Status, w.Status)
			r.wantRequests(0)

			r.reconcile(writer, r.live(w), fill, removal, phase("Next"))
			r.wantRequests(1)
			r.editMetadata(w)
			r.reconcile(writer, w, fill, removal, phase(""))
			r.wantRequests(3)
			stored := r.live(w).Status
			wantStatus(t, stored, changed(w, phase("")).Status)
			wantEqual(t, "the time", find(t, stored.Conditions, "Ready").LastTransitionTime.Unix(), longAgo.Unix())
		}
	})
}

// The released writer applied the whole of an atomic list that it shared.
func TestTakeOverASharedAtomicList(t *testing.T) {
	throughBothClients(t, func(t *testing.T, r *rig) {
		k := gizmoKind
		obj := k.create(r, "shared")
		for _, who := range []role{lead, helper} {
			fields := map[role][]releasedgizmo.Part{lead: {releasedgizmo.FieldPhase, releasedgizmo.FieldObservedGeneration}, helper: {releasedgizmo.FieldCount}}
			old := releasedgizmo.NewWriter(string(who), releasedgizmo.Owns(append(fields[who], releasedgizmo.Condition(string(who)))...))
			old.Begin(obj.(*v1.Gizmo))
			k.set(obj, who, 1, metav1.ConditionTrue)
			must(t, old.Apply(t.Context(), r.admin, obj.(*v1.Gizmo)))
		}
		for requests, value := range []int64{1, 2} {
			for _, who := range []role{lead, helper} {
				writer, live := k.newWriter(r, who), k.live(r, obj)
				writer.begin(live)
				k.set(live, who, value, metav1.ConditionTrue)
				must(t, writer.apply(live))
				r.wantRequests(requests)
			}
			for _, who := range []role{lead, helper} {
				want := k.share(obj, who)
				want.value = value
				wantEqual(t, "the share of "+string(who), k.share(k.live(r, obj), who), want)
			}
		}
	})
}
