package writer

import (
	"testing"

	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"

	v1 "github.com/statuskit/statuskit/test/writer/api/v1"
	"github.com/statuskit/statuskit/test/writer/status/widgetstatus"
)

func TestSafeForUnsavedChanges(t *testing.T) {
	throughBothClients(t, func(t *testing.T, r *rig) {
		writer := widgetstatus.NewWriter(manager)
		w := r.reconcile(writer, r.widget(), phase("A"), func(w *v1.Widget) {
			w.Spec.Size, w.Labels, w.Finalizers = 7, map[string]string{"unsaved": "yes"}, []string{"example.com/hold"}
		})
		must(t, r.apply(writer, changed(w, phase("B"))))
		must(t, r.apply(writer, changed(w, phase(""), count(1))))
		r.wantRequests(3)
		stored := r.live(w)
		wantEqual(t, "the resourceVersion", w.ResourceVersion, stored.ResourceVersion)
		wantEqual(t, "the size stored by Apply", stored.Spec.Size, 0)

		must(t, r.admin.Update(t.Context(), w))
		stored = r.live(w)
		wantEqual(t, "the size", stored.Spec.Size, 7)
		wantEqual(t, "the label", stored.Labels["unsaved"], "yes")
		wantEqual(t, "the number of finalizers", len(stored.Finalizers), 1)
		wantStatus(t, stored.Status, v1.WidgetStatus{ObservedGeneration: 1, Count: 1})
	})
}

func TestSafeForALaterUpdate(t *testing.T) {
	for name, edit := range map[string]func(*rig, *v1.Widget){
		"spec":     func(r *rig, w *v1.Widget) { r.editSpec(w) },
		"metadata": func(r *rig, w *v1.Widget) { r.editMetadata(w) },
	} {
		t.Run(name, func(t *testing.T) {
			throughBothClients(t, func(t *testing.T, r *rig) {
				writer, cached := widgetstatus.NewWriter(manager), r.widget()
				edit(r, cached)
				edited := r.live(cached)
				updateKeepsTheEdit := func(w *v1.Widget) {
					t.Helper()
					if err := r.admin.Update(t.Context(), w.DeepCopy()); err != nil {
						wantConflict(t, err)
					}
					stored := r.live(w)
					wantEqual(t, "the spec", stored.Spec, edited.Spec)
					wantEqual(t, "the annotation", stored.Annotations["edit"], edited.Annotations["edit"])
				}

				w := r.reconcile(writer, cached, phase("A"))
				updateKeepsTheEdit(w)
				must(t, r.apply(writer, changed(w, phase("B"))))
				updateKeepsTheEdit(w)
				updateKeepsTheEdit(begin(writer, cached))
				updateKeepsTheEdit(r.reconcile(writer, cached, phase("C")))
			})
		})
	}
}

func TestSafeForAnUpdateAfterBeginCaughtUp(t *testing.T) {
	throughBothClients(t, func(t *testing.T, r *rig) {
		writer, cached := widgetstatus.NewWriter(manager), r.widget()
		r.reconcile(writer, cached, phase("A"))
		w := r.reconcile(writer, cached, phase("B"))
		wantEqual(t, "the resourceVersion", w.ResourceVersion, r.live(w).ResourceVersion)
	})
}

// Adding a finalizer between Begin and Apply is the commonest thing that a reconciler does.
func TestSafeForAnUpdateBetweenBeginAndApply(t *testing.T) {
	throughBothClients(t, func(t *testing.T, r *rig) {
		writer := widgetstatus.NewWriter(manager)
		w := begin(writer, r.reconcile(writer, r.widget(), phase("A")))
		w.Finalizers = []string{"example.com/hold"}
		must(t, r.admin.Update(t.Context(), w))
		r.requests()

		must(t, r.apply(writer, changed(w, phase("B"))))
		r.wantRequests(3)
		stored := r.live(w)
		wantStatus(t, stored.Status, v1.WidgetStatus{ObservedGeneration: 1, Phase: "B"})
		wantEqual(t, "the resourceVersion", w.ResourceVersion, stored.ResourceVersion)
	})
}

// The fresh resourceVersion of a second read must not carry a status computed from the first.
func TestSafeWhenTheCallerCopiesInANewerVersion(t *testing.T) {
	throughBothClients(t, func(t *testing.T, r *rig) {
		writer, created := widgetstatus.NewWriter(manager), r.widget()
		w := begin(writer, created, count(1))
		w.ResourceVersion = r.updateStatus(created, count(2)).ResourceVersion
		wantConflict(t, r.apply(writer, w))
		wantEqual(t, "the count", r.live(w).Status.Count, 2)
	})
}

func TestSafeFromChangesToAnObjectAfterApply(t *testing.T) {
	throughBothClients(t, func(t *testing.T, r *rig) {
		writer, cached := widgetstatus.NewWriter(manager), r.widget()
		scribble := func(w *v1.Widget) {
			w.Status.Notes["scribble"], w.Status.Names[0], w.Status.Conditions[0].Reason = "x", "x", "X"
		}
		scribble(r.reconcile(writer, cached, fillAsStored))
		scribble(begin(writer, cached))
		wantStatus(t, begin(writer, cached).Status, r.live(cached).Status)
	})
}

func TestSafeToApplyAgainAfterAFailure(t *testing.T) {
	for name, fault := range map[string]fault{"429": refuse(429), "500": refuse(500), "lost request": dropRequest} {
		t.Run(name, func(t *testing.T) {
			throughBothClients(t, func(t *testing.T, r *rig) {
				writer := widgetstatus.NewWriter(manager)
				w := begin(writer, r.widget(), phase("A"))
				r.onWrites(1, fault)
				if r.apply(writer, w) == nil {
					t.Fatal("no error")
				}
				must(t, r.apply(writer, w))
				wantEqual(t, "the phase", r.live(w).Status.Phase, "A")
			})
		})
	}
}

func TestSafeForItemsOfAListAndForAReusedVariable(t *testing.T) {
	throughBothClients(t, func(t *testing.T, r *rig) {
		writer, list := widgetstatus.NewWriter(manager), v1.WidgetList{Items: []v1.Widget{*r.widget(), *r.widget()}}
		for i := range list.Items {
			writer.Begin(&list.Items[i])
		}
		for i := range list.Items {
			must(t, r.apply(writer, changed(&list.Items[i], count(1))))
		}

		var reused v1.Widget
		for range 2 {
			for _, item := range list.Items {
				must(t, r.admin.Get(t.Context(), client.ObjectKeyFromObject(&item), &reused))
				writer.Begin(&reused)
				reused.Status.Count++
				must(t, r.apply(writer, &reused))
			}
		}
		r.wantRequests(6)
		for _, item := range list.Items {
			wantEqual(t, "the count", r.live(&item).Status.Count, 3)
		}
	})
}

// Reading into the same variable, with no new Begin, is how RetryOnConflict loops are written.
func TestSafeToReadAgainAfterAConflict(t *testing.T) {
	throughBothClients(t, func(t *testing.T, r *rig) {
		writer := widgetstatus.NewWriter(manager)
		w := begin(writer, r.widget(), count(1))
		r.updateStatus(w, count(10))
		wantConflict(t, r.apply(writer, w))
		must(t, retry.RetryOnConflict(retry.DefaultRetry, func() error {
			must(t, r.admin.Get(t.Context(), client.ObjectKeyFromObject(w), w))
			w.Status.Count++
			return r.apply(writer, w)
		}))
		wantEqual(t, "the count", r.live(w).Status.Count, 11)
	})
}
