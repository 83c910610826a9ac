package writer

import (
	"testing"

	"sigs.k8s.io/controller-runtime/pkg/client"

	v1 "github.com/statuskit/statuskit/test/writer/api/v1"
	"github.com/statuskit/statuskit/test/writer/status/widgetstatus"
)

// These tests are about what happens to an object between Begin and Apply, and after.

func TestACachedReadIntoTheSamePointerErasesNothing(t *testing.T) {
	for name, raced := range map[string]bool{"after a plain write": false, "after a write that left the resourceVersion alone": true} {
		t.Run(name, func(t *testing.T) {
			throughBothClients(t, func(t *testing.T, r *rig) {
				writer, cached := widgetstatus.NewWriter(manager), r.widget()
				if raced {
					r.editMetadata(cached)
				}
				w := r.reconcile(writer, cached, phase("First"))
				for range 3 {
					cached.DeepCopyInto(w)
					wantConflict(t, r.apply(writer, changed(w, count(1))))
				}
				r.live(cached).DeepCopyInto(w)
				must(t, r.apply(writer, changed(w, count(1))))
				wantStatus(t, r.live(cached).Status, v1.WidgetStatus{ObservedGeneration: 1, Phase: "First", Count: 1})
			})
		})
	}
}

func TestACachedReadDoesNotUndoWhatBeginCaughtUp(t *testing.T) {
	throughBothClients(t, func(t *testing.T, r *rig) {
		writer, cached := widgetstatus.NewWriter(manager), r.widget()
		r.editMetadata(cached)
		r.reconcile(writer, cached, phase("First"))
		w := begin(writer, cached)
		cached.DeepCopyInto(w)
		wantConflict(t, r.apply(writer, changed(w, count(1))))
		wantEqual(t, "the phase", r.live(cached).Status.Phase, "First")
	})
}

func TestAReadOfTheSameVersionCostsNothing(t *testing.T) {
	throughBothClients(t, func(t *testing.T, r *rig) {
		writer := widgetstatus.NewWriter(manager)
		w := r.reconcile(writer, r.widget(), phase("A"))
		r.requests()
		r.live(w).DeepCopyInto(w)
		must(t, r.apply(writer, w))
		r.wantRequests(0)
	})
}

func (r *rig) patchOwnCopy(w *v1.Widget, changes ...change) {
	r.t.Helper()
	patch := client.MergeFrom(w.DeepCopy())
	must(r.t, r.admin.Status().Patch(r.t.Context(), changed(w, changes...), patch))
}

func TestTheCallersOwnPatchIsNoConflict(t *testing.T) {
	throughBothClients(t, func(t *testing.T, r *rig) {
		writer := widgetstatus.NewWriter(manager)
		w := begin(writer, r.reconcile(writer, r.widget(), mark("Ready", "False")))
		r.patchOwnCopy(w, phase("Patched"), mark("Busy", "True"))
		r.editMetadata(w)
		must(t, r.apply(writer, changed(w, count(1), mark("Ready", "True"))))
		stored := r.live(w)
		wantEqual(t, "the phase", stored.Status.Phase, "Patched")
		wantEqual(t, "the count", stored.Status.Count, 1)
		wantEqual(t, "the number of conditions", len(stored.Status.Conditions), 2)

		// With nobody in between, the caller may even change what it has patched.
		w = begin(writer, stored)
		r.patchOwnCopy(w, phase("Again"))
		must(t, r.apply(writer, changed(w, phase("Last"))))
		wantEqual(t, "the phase", r.live(w).Status.Phase, "Last")
	})
}

func TestTheCallersOwnPatchHidesNobodyElses(t *testing.T) {
	throughBothClients(t, func(t *testing.T, r *rig) {
		for _, theirs := range []change{phase("Theirs"), mark("Theirs", "True")} {
			writer := widgetstatus.NewWriter(manager)
			w := begin(writer, r.widget())
			r.patchOwnCopy(w, phase("Patched"))
			stored := r.updateStatus(w, theirs)
			wantConflict(t, r.apply(writer, changed(w, count(1))))
			wantStatus(t, r.live(w).Status, stored.Status)
		}
	})
}

func TestACopyMadeAfterBeginIsBegun(t *testing.T) {
	throughBothClients(t, func(t *testing.T, r *rig) {
		writer, cached := widgetstatus.NewWriter(manager), r.widget()
		r.editMetadata(cached)
		r.reconcile(writer, cached, phase("A"))
		w, rival := begin(writer, cached).DeepCopy(), begin(writer, cached, count(2)).DeepCopy()
		liveHeap() // the originals are gone

		r.requests()
		must(t, r.apply(writer, w))
		r.wantRequests(0)
		r.editMetadata(cached)
		must(t, r.apply(writer, changed(w, count(1))))
		wantConflict(t, r.apply(writer, rival))
		wantStatus(t, r.live(cached).Status, v1.WidgetStatus{ObservedGeneration: 1, Phase: "A", Count: 1})
	})
}

func TestADryRunTeachesTheWriterNothing(t *testing.T) {
	throughBothClients(t, func(t *testing.T, r *rig) {
		for _, situation := range []string{"current", "stale", "contended"} {
			for _, samePointer := range []bool{true, false} {
				writer, cached, wet := widgetstatus.NewWriter(manager), r.widget(), r.client
				if situation != "current" {
					r.editMetadata(cached)
				}
				if situation == "contended" {
					r.reconcile(writer, cached, count(1))
				}

				if r.typed {
					r.onWrites(100, dryRun)
				} else {
					r.client = client.NewDryRunClient(wet)
					r.onWrites(1, overtakenBy(func() { r.editMetadata(cached) }))
				}
				w := r.reconcile(writer, cached, mark("Ready", "True"))
				wantEqual(t, "whether the dry run shows a time", w.Status.Conditions[0].LastTransitionTime.IsZero(), false)
				wantEqual(t, "the number of conditions after a dry run", len(r.live(cached).Status.Conditions), 0)
				r.client = wet
				r.disturb(nil)

				if !samePointer {
					w = begin(writer, cached, mark("Ready", "True"))
				}
				must(t, r.apply(writer, w))
				wantEqual(t, "the number of conditions, "+situation, len(r.live(cached).Status.Conditions), 1)
			}
		}
	})
}

func TestACachedReadErasesNoWriteWhoseAnswerWasLost(t *testing.T) {
	throughBothClients(t, func(t *testing.T, r *rig) {
		writer, cached := widgetstatus.NewWriter(manager), r.widget()
		w := begin(writer, cached, phase("First"))
		r.onWrites(1, dropAnswer)
		wantErrorSaying(t, r.apply(writer, w), "closed pipe")
		cached.DeepCopyInto(w)
		wantConflict(t, r.apply(writer, changed(w, count(1))))
	})
}

func TestAnUpdateOfTheCopyHidesNobodysStatus(t *testing.T) {
	throughBothClients(t, func(t *testing.T, r *rig) {
		// The first is just what the caller wants, but it is another's increment.
		for _, theirs := range []change{count(2), func(w *v1.Widget) { w.Status.Marker = &v1.Detail{} }} {
			writer, replica := widgetstatus.NewWriter(manager), widgetstatus.NewWriter(manager)
			w := begin(writer, r.reconcile(replica, r.widget(), count(1)))
			w.Finalizers = []string{"example.com/hold"}
			must(t, r.admin.Update(t.Context(), w))
			r.reconcile(replica, r.live(w), theirs)
			wantConflict(t, r.apply(writer, changed(w, count(2), phase("SawOne"))))
		}
	})
}
