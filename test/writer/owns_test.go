package writer

import (
	"slices"
	"strings"
	"testing"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	v1 "github.com/statuskit/statuskit/test/writer/api/v1"
	"github.com/statuskit/statuskit/test/writer/status/widgetstatus"
)

func TestOwnsLetsWritersShareAStatus(t *testing.T) {
	for _, sharing := range []string{"a cache that never catches up", "one object, in turns"} {
		t.Run(sharing, func(t *testing.T) {
			onBothKinds(t, func(t *testing.T, r *rig, k kind) {
				cached := k.create(r, "shared")
				writers := map[role]sharer{lead: k.newWriter(r, lead), helper: k.newWriter(r, helper)}
				want := map[role]share{}
				for _, step := range []struct {
					who       role
					value     int64
					condition metav1.ConditionStatus
				}{
					{lead, 1, "True"}, {helper, 1, "False"}, {lead, 2, "False"}, {helper, 0, ""},
					{helper, 3, "True"}, {lead, 0, ""}, {lead, 1, "True"}, {helper, 0, ""}, {lead, 0, ""},
				} {
					obj := cached
					if sharing != "one object, in turns" {
						obj = clone(cached)
					}
					writers[step.who].begin(obj)
					k.set(obj, step.who, step.value, step.condition)
					must(t, writers[step.who].apply(obj))
					r.wantRequests(3)

					want[step.who] = share{value: step.value, condition: step.condition, generation: map[role]int64{lead: 1}[step.who]}
					for who := range writers {
						wantEqual(t, "the share of "+string(who), k.share(k.live(r, cached), who).timeless(), want[who])
					}
				}
			})
		})
	}
}

// Neither writer may answer the other's write, or a new order of the list, with a write.
func TestOwnsWritersLeaveEachOtherInPeace(t *testing.T) {
	onBothKinds(t, func(t *testing.T, r *rig, k kind) {
		created := k.create(r, "shared")
		for round := range 2 {
			r.requests()
			for _, who := range []role{lead, helper} {
				writer, obj := k.newWriter(r, who), k.live(r, created)
				writer.begin(obj)
				if round == 1 {
					k.set(obj, who, 1, "") // so that the condition goes to the end
				}
				k.set(obj, who, 1, "True")
				must(t, writer.apply(obj))
			}
		}
		r.wantRequests(0)
	})
}

func TestOwnsTakesOverFromUpdateStatus(t *testing.T) {
	onBothKinds(t, func(t *testing.T, r *rig, k kind) {
		obj := k.create(r, "shared")
		k.set(obj, lead, 1, "True")
		k.set(obj, helper, 1, "True")
		must(t, r.admin.Status().Update(t.Context(), obj, client.FieldOwner(string(helper))))
		theirs := k.share(obj, lead)

		writer := k.newWriter(r, helper)
		for _, want := range []share{{value: 2, condition: "False"}, {}} {
			writer.begin(obj)
			k.set(obj, helper, want.value, want.condition)
			must(t, writer.apply(obj))
			wantEqual(t, "our share", k.share(k.live(r, obj), helper).timeless(), want)
			wantEqual(t, "their share", k.share(k.live(r, obj), lead), theirs)
		}
	})
}

func TestOwnsEntriesOfAKeyedList(t *testing.T) {
	throughBothClients(t, func(t *testing.T, r *rig) {
		east := widgetstatus.NewWriter("east", widgetstatus.Owns(widgetstatus.EntryMembers("m", "east")))
		west := widgetstatus.NewWriter("west", widgetstatus.Owns(widgetstatus.EntryMembers("m", "west")))
		cached := r.widget()
		put := func(zone, version string) change {
			return func(w *v1.Widget) {
				w.Status.Members = slices.DeleteFunc(w.Status.Members, func(m v1.Member) bool { return m.Zone == zone })
				if version != "gone" {
					w.Status.Members = append(w.Status.Members, v1.Member{Name: "m", Zone: zone, Version: version})
				}
			}
		}
		want := func(members string) {
			t.Helper()
			stored := r.live(cached).Status.Members
			slices.SortFunc(stored, func(a, b v1.Member) int { return strings.Compare(a.Zone, b.Zone) })
			wantEqual(t, "the members", toJSON(t, stored), members)
		}
		r.reconcile(east, cached, put("east", "1"))
		r.reconcile(west, cached, put("west", "1"))
		r.reconcile(east, cached, put("east", ""))
		want(`[{"name":"m","zone":"east"},{"name":"m","zone":"west","version":"1"}]`)
		wantErrorSaying(t, r.apply(east, begin(east, r.live(cached), put("west", "2"))), "does not own")
		r.reconcile(west, cached, put("west", "gone"))
		want(`[{"name":"m","zone":"east"}]`)
		r.reconcile(east, cached, put("east", "gone"))
		want("null")
	})
}

// A release that splits one writer in two leaves the old manager's name on everything.
func TestOwnsKeepsWhatTheSameManagerOnceWrote(t *testing.T) {
	throughBothClients(t, func(t *testing.T, r *rig) {
		whole := r.reconcile(widgetstatus.NewWriter(manager), r.widget(), phase("A"), count(1), mark("Theirs", "True"))
		r.reconcile(widgetstatus.NewWriter(manager, widgetstatus.Owns(widgetstatus.FieldPhase)), whole, phase("B"))
		wantStatus(t, r.live(whole).Status, changed(whole, phase("B")).Status)
	})
}

func TestOwnsRefusesChangesToOtherParts(t *testing.T) {
	for name, tc := range map[string]struct {
		change change
		names  string
	}{
		"field changed":     {count(2), "count"},
		"field cleared":     {count(0), "count"},
		"field added":       {func(w *v1.Widget) { w.Status.Names = []string{"a"} }, "names"},
		"condition changed": {mark("Theirs", "False"), "Theirs"},
		"condition removed": {unmark("Theirs"), "Theirs"},
		"condition added":   {mark("Third", "True"), "Third"},
	} {
		t.Run(name, func(t *testing.T) {
			throughBothClients(t, func(t *testing.T, r *rig) {
				before := r.updateStatus(r.widget(), count(1), mark("Theirs", "True"))
				writer := widgetstatus.NewWriter(manager, widgetstatus.Owns(widgetstatus.FieldPhase, widgetstatus.Condition("Ours")))
				for _, w := range []*v1.Widget{
					begin(writer, before, tc.change),
					begin(writer, before, tc.change, phase("A")),
					changed(before.DeepCopy(), tc.change, phase("A")), // no Begin
				} {
					err := r.apply(writer, w)
					wantErrorSaying(t, err, tc.names)
					wantEqual(t, "IsConflict", apierrors.IsConflict(err), false)
				}
				wantEqual(t, "the resourceVersion", r.live(before).ResourceVersion, before.ResourceVersion)
			})
		})
	}
}

func TestOwnsAllExceptSomeParts(t *testing.T) {
	theirs := []widgetstatus.Part{widgetstatus.FieldCount, widgetstatus.Condition("Theirs")}
	throughBothClients(t, func(t *testing.T, r *rig) {
		rest, few := widgetstatus.NewWriter("rest", widgetstatus.OwnsAllExcept(theirs...)), widgetstatus.NewWriter("few", widgetstatus.Owns(theirs...))
		cached := r.widget()
		want := r.reconcile(few, cached, count(1), mark("Theirs", "True")).Status
		r.reconcile(rest, cached, phase("A"), mark("Ready", "True"), mark("Any", "False"))
		stored := r.live(cached)
		wantEqual(t, "the phase", stored.Status.Phase, "A")
		wantEqual(t, "the number of conditions", len(stored.Status.Conditions), 3)

		for _, change := range []change{count(2), unmark("Theirs")} {
			wantErrorSaying(t, r.apply(rest, begin(rest, stored, change)), "does not own")
		}
		r.reconcile(rest, stored, phase(""), unmark("Ready"), unmark("Any"))
		want.ObservedGeneration = 1
		wantStatus(t, r.live(cached).Status, want)
	})
}

func TestOwnsAllExceptTakesAwayFromOwns(t *testing.T) {
	r := newRig(t, false)
	writer := widgetstatus.NewWriter(manager, widgetstatus.Owns(widgetstatus.FieldConditions), widgetstatus.OwnsAllExcept(widgetstatus.Condition("Theirs")))
	w := r.reconcile(writer, r.widget(), mark("Ready", "True"))
	for _, change := range []change{phase("A"), mark("Theirs", "True")} {
		wantErrorSaying(t, r.apply(writer, begin(writer, w, change)), "does not own")
	}
}
