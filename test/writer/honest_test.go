package writer

import (
	"strconv"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	v1 "github.com/statuskit/statuskit/test/writer/api/v1"
	"github.com/statuskit/statuskit/test/writer/status/widgetstatus"
)

func readySinceLongAgo(w *v1.Widget) {
	w.Status.Conditions = []metav1.Condition{condition("Ready", "True", longAgo)}
}

func wantRecent(t *testing.T, got metav1.Time, start time.Time) {
	t.Helper()
	if got.Unix() < start.Unix() || got.After(time.Now()) {
		t.Errorf("the transition time is %v, want one since %v", got, start)
	}
}

func TestHonestTimeMovesOnlyWithTheStatus(t *testing.T) {
	ways := map[string]func(*v1.Widget, metav1.ConditionStatus){
		"SetCondition": func(w *v1.Widget, s metav1.ConditionStatus) { widgetstatus.SetCondition(w, "Ready", s, "New", "new") },
		"emptied first": func(w *v1.Widget, s metav1.ConditionStatus) {
			w.Status.Conditions = nil
			mark("Ready", s)(w)
		},
		"flipped and flipped back": func(w *v1.Widget, s metav1.ConditionStatus) { changed(w, mark("Ready", "Unknown"), mark("Ready", s)) },
		"stamped by hand": func(w *v1.Widget, s metav1.ConditionStatus) {
			w.Status.Conditions = []metav1.Condition{condition("Ready", s, metav1.Now())}
		},
		"built with no time": func(w *v1.Widget, s metav1.ConditionStatus) {
			w.Status.Conditions = []metav1.Condition{condition("Ready", s, metav1.Time{})}
		},
		"edited in place": func(w *v1.Widget, s metav1.ConditionStatus) { w.Status.Conditions[0].Status = s },
	}
	throughBothClients(t, func(t *testing.T, r *rig) {
		for name, set := range ways {
			t.Run(name, func(t *testing.T) {
				r, start := r.in(t), time.Now()
				cached := r.updateStatus(r.widget(), readySinceLongAgo)
				w := r.reconcile(widgetstatus.NewWriter(manager), cached, phase("A"), func(w *v1.Widget) { set(w, "True") })
				for _, seen := range []*v1.Widget{w, r.live(w)} {
					wantEqual(t, "the time", find(t, seen.Status.Conditions, "Ready").LastTransitionTime.Unix(), longAgo.Unix())
				}

				r.reconcile(widgetstatus.NewWriter(manager), r.live(w), func(w *v1.Widget) { set(w, "False") })
				wantRecent(t, find(t, r.live(w).Status.Conditions, "Ready").LastTransitionTime, start)
			})
		}
	})
}

func TestHonestTimeWithoutBegin(t *testing.T) {
	throughBothClients(t, func(t *testing.T, r *rig) {
		w := r.updateStatus(r.widget(), readySinceLongAgo)
		w.Status.Conditions = nil
		must(t, r.apply(widgetstatus.NewWriter(manager), changed(w, mark("Ready", "True"))))
		wantEqual(t, "the time", find(t, r.live(w).Status.Conditions, "Ready").LastTransitionTime.Unix(), longAgo.Unix())
	})
}

func TestHonestTimesInsideKeyedEntries(t *testing.T) {
	throughBothClients(t, func(t *testing.T, r *rig) {
		start := time.Now()
		member := func(zone string, status metav1.ConditionStatus, since metav1.Time) v1.Member {
			return v1.Member{Name: "m", Zone: zone, Conditions: []metav1.Condition{condition("Ready", status, since)}}
		}
		cached := r.updateStatus(r.widget(), func(w *v1.Widget) {
			w.Status.Members = []v1.Member{member("east", "True", longAgo), member("west", "False", longAgo)}
		})
		r.reconcile(widgetstatus.NewWriter(manager), cached, func(w *v1.Widget) {
			w.Status.Members = []v1.Member{member("west", "True", metav1.Now()), member("east", "True", metav1.Now())}
		})
		stored := r.live(cached).Status.Members
		wantEqual(t, "the number of members", len(stored), 2)
		for _, member := range stored {
			if since := find(t, member.Conditions, "Ready").LastTransitionTime; member.Zone == "west" {
				wantRecent(t, since, start)
			} else {
				wantEqual(t, "east's time", since.Unix(), longAgo.Unix())
			}
		}
	})
}

func TestHonestGenerationIsThatOfTheSpecRead(t *testing.T) {
	throughBothClients(t, func(t *testing.T, r *rig) {
		writer, cached := widgetstatus.NewWriter(manager), r.widget()
		want := func(generation int64) {
			t.Helper()
			stored := r.live(cached).Status
			wantEqual(t, "the status's generation", stored.ObservedGeneration, generation)
			wantEqual(t, "the condition's generation", find(t, stored.Conditions, "Ready").ObservedGeneration, generation)
		}
		r.editSpec(cached)
		w := r.reconcile(writer, cached, mark("Ready", "True"))
		want(1)
		must(t, r.apply(writer, changed(w, mark("Ready", "False"))))
		want(w.Generation)
		wantEqual(t, "whether the copy has the spec of its generation", w.Spec.Size == 0, w.Generation == 1)

		w = r.reconcile(writer, cached, mark("Ready", "True"))
		want(w.Generation)
		wantEqual(t, "whether the copy has the spec of its generation", w.Spec.Size == 0, w.Generation == 1)

		r.reconcile(writer, r.live(cached), mark("Ready", "True"))
		want(2)
	})
}

func TestHonestGenerationOfAConditionThatWasNotSetAgain(t *testing.T) {
	throughBothClients(t, func(t *testing.T, r *rig) {
		writer := widgetstatus.NewWriter(manager)
		w := r.reconcile(writer, r.widget(), mark("Ready", "True"))
		r.editSpec(w)
		r.reconcile(writer, r.live(w), nothing)
		stored := r.live(w).Status
		wantEqual(t, "the status's generation", stored.ObservedGeneration, 2)
		wantEqual(t, "the condition's generation", find(t, stored.Conditions, "Ready").ObservedGeneration, 1)
	})
}

func TestHonestGenerationOnAPointerStatus(t *testing.T) {
	throughBothClients(t, func(t *testing.T, r *rig) {
		for _, afterFailure := range []bool{false, true} {
			writer, g := gizmoKind.newWriter(r, lead), gizmoKind.create(r, strconv.FormatBool(afterFailure))
			reconcile := func() error {
				g := clone(g)
				writer.begin(g)
				gizmoKind.setStatus(g, v1.GizmoStatus{})
				return writer.apply(g)
			}
			if afterFailure {
				r.onWrites(1, dropRequest)
				wantErrorSaying(t, reconcile(), "closed pipe")
			}
			must(t, reconcile())
			wantEqual(t, "the generation", gizmoKind.status(gizmoKind.live(r, g)).ObservedGeneration, 1)
		}
	})
}

func TestHonestGenerationIsLeftToItsOwner(t *testing.T) {
	throughBothClients(t, func(t *testing.T, r *rig) {
		w := r.reconcile(widgetstatus.NewWriter(manager, widgetstatus.Owns(widgetstatus.FieldPhase)), r.widget(), phase("A"))
		wantEqual(t, "the status", toJSON(t, r.storedStatus(w)), `{"phase":"A"}`)
	})
}

func TestHonestGenerationCanBeLeftToTheCaller(t *testing.T) {
	throughBothClients(t, func(t *testing.T, r *rig) {
		writer := widgetstatus.NewWriter(manager, widgetstatus.WithManualObservedGeneration())
		w := r.reconcile(writer, r.widget(), phase("Failed"))
		wantEqual(t, "the status", toJSON(t, r.storedStatus(w)), `{"phase":"Failed"}`)
		r.reconcile(writer, w, phase("Done"), func(w *v1.Widget) { w.Status.ObservedGeneration = w.Generation })

		r.editSpec(w)
		r.requests()
		r.reconcile(writer, r.live(w), nothing)
		r.wantRequests(0)
		r.reconcile(writer, r.live(w), phase("Failed"))
		wantEqual(t, "the status", toJSON(t, r.storedStatus(w)), `{"observedGeneration":1,"phase":"Failed"}`)
	})
}
