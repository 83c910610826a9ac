package writer

import (
	"net/http"
	"testing"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"

	"github.com/statuskit/statuskit/test/apiserver"
	v1 "github.com/statuskit/statuskit/test/writer/api/v1"
	"github.com/statuskit/statuskit/test/writer/status/widgetstatus"
)

func wantConflict(t *testing.T, err error) {
	t.Helper()
	wantError(t, err, apierrors.IsConflict, "a conflict")
}

func wantNotFound(t *testing.T, err error) {
	t.Helper()
	wantError(t, err, func(err error) bool { return apierrors.IsNotFound(err) && !apierrors.IsConflict(err) }, "not found")
}

func TestNoConflictFromOthersWrites(t *testing.T) {
	for name, edit := range map[string]func(*rig, *v1.Widget){
		"spec":              func(r *rig, w *v1.Widget) { r.editSpec(w) },
		"metadata":          func(r *rig, w *v1.Widget) { r.editMetadata(w) },
		"unowned field":     func(r *rig, w *v1.Widget) { r.updateStatus(w, count(serial.Add(1))) },
		"unowned condition": func(r *rig, w *v1.Widget) { r.updateStatus(w, count(serial.Add(1)), mark("Theirs", "True")) },
	} {
		t.Run(name, func(t *testing.T) {
			throughBothClients(t, func(t *testing.T, r *rig) {
				writer := widgetstatus.NewWriter(manager, widgetstatus.Owns(widgetstatus.FieldPhase, widgetstatus.Condition("Ready")))
				created := r.widget()
				r.onWrites(4, overtakenBy(func() { edit(r, created) }))
				r.reconcile(writer, created, phase("A"), mark("Ready", "True"))
				wantEqual(t, "the phase", r.live(created).Status.Phase, "A")

				r.onWrites(4, overtakenBy(func() { edit(r, created) }))
				r.reconcile(writer, created, phase(""), unmark("Ready"))
				wantEqual(t, "the phase", r.live(created).Status.Phase, "")
			})
		})
	}
}

func TestNeverBackwardsFromAnOutdatedStatus(t *testing.T) {
	throughBothClients(t, func(t *testing.T, r *rig) {
		created := r.widget()
		r.reconcile(widgetstatus.NewWriter(manager), created, count(2))
		stored := r.live(created)

		restarted := widgetstatus.NewWriter(manager)
		wantConflict(t, r.apply(restarted, begin(restarted, created, count(1))))
		wantConflict(t, r.apply(restarted, changed(created.DeepCopy(), count(1)))) // no Begin
		wantEqual(t, "the resourceVersion", r.live(created).ResourceVersion, stored.ResourceVersion)
	})
}

func TestNeverBackwardsWhenARefusedCopyIsAppliedAgain(t *testing.T) {
	throughBothClients(t, func(t *testing.T, r *rig) {
		writer, created := widgetstatus.NewWriter(manager), r.widget()
		w := begin(writer, created, count(1))
		r.updateStatus(created, count(2))
		for range 2 {
			wantConflict(t, r.apply(writer, w))
		}
		wantEqual(t, "the count", r.live(created).Status.Count, 2)
	})
}

func TestNeverBackwardsToAnOlderGeneration(t *testing.T) {
	for name, options := range map[string][]widgetstatus.Option{
		"whole status":  nil,
		"no generation": {widgetstatus.Owns(widgetstatus.FieldPhase)},
	} {
		t.Run(name, func(t *testing.T) {
			throughBothClients(t, func(t *testing.T, r *rig) {
				writer, old := widgetstatus.NewWriter(manager, options...), r.widget()
				r.editSpec(old)
				r.reconcile(writer, r.live(old), phase("ForTwo"))

				// Begin may catch the spec up. If it does not, Apply must refuse.
				w := begin(writer, old, phase("Later"))
				if err := r.apply(writer, w); w.Generation == 1 {
					wantConflict(t, err)
					wantEqual(t, "the phase", r.live(old).Status.Phase, "ForTwo")
				} else {
					must(t, err)
					wantEqual(t, "the caught-up spec", w.Spec, r.live(old).Spec)
				}
			})
		})
	}
}

func TestNeverBackwardsFromAnotherReplicasGeneration(t *testing.T) {
	for name, options := range map[string][]widgetstatus.Option{
		"whole status":        nil,
		"a condition":         {widgetstatus.Owns(widgetstatus.Condition("Ready"))},
		"a manual generation": {widgetstatus.WithManualObservedGeneration()},
	} {
		t.Run(name, func(t *testing.T) {
			throughBothClients(t, func(t *testing.T, r *rig) {
				old := r.widget()
				r.editSpec(old)
				stored := r.reconcile(widgetstatus.NewWriter(manager, options...), r.live(old), mark("Ready", "True"))

				behind := widgetstatus.NewWriter(manager, options...)
				for range 3 {
					wantConflict(t, r.apply(behind, begin(behind, old, mark("Ready", "False"))))
				}
				wantStatus(t, r.live(old).Status, stored.Status)
				r.reconcile(behind, r.live(old), mark("Ready", "False"))
			})
		})
	}
}

// A backup tool creates the object anew, at generation 1, and gives it its old status.
func TestAGenerationFromABackupIsNoBar(t *testing.T) {
	throughBothClients(t, func(t *testing.T, r *rig) {
		cached := r.updateStatus(r.widget(), func(w *v1.Widget) {
			w.Generation, w.Status.ObservedGeneration = 7, 7
			mark("Ready", "True")(w)
		})
		r.editSpec(cached)
		r.reconcile(widgetstatus.NewWriter(manager), cached, phase("A"))
		wantEqual(t, "the generation", r.live(cached).Status.ObservedGeneration, 1)
	})
}

func TestNeverBackwardsOfTwoCopiesOnlyOneWrites(t *testing.T) {
	for name, second := range map[string]change{"other value": count(2), "same value": count(1), "other field": phase("B"), "no change": nothing} {
		t.Run(name, func(t *testing.T) {
			throughBothClients(t, func(t *testing.T, r *rig) {
				writer := widgetstatus.NewWriter(manager)
				cached := r.reconcile(writer, r.widget(), phase("A"))
				one, other := begin(writer, cached, count(1)), begin(writer, cached, second)
				must(t, r.apply(writer, one))
				wantConflict(t, r.apply(writer, other))
				wantStatus(t, r.live(cached).Status, v1.WidgetStatus{ObservedGeneration: 1, Phase: "A", Count: 1})
			})
		})
	}
}

func TestNeverLostToACacheThatHappensToMatch(t *testing.T) {
	throughBothClients(t, func(t *testing.T, r *rig) {
		writer, created := widgetstatus.NewWriter(manager), r.widget()
		r.reconcile(writer, created, phase("A"))
		cached := r.live(created)
		r.reconcile(writer, cached, phase("B"))
		r.reconcile(writer, cached, phase("A"))
		wantEqual(t, "the phase", r.live(created).Status.Phase, "A")
	})
}

func TestNeverLostWhenTheAnswerWas(t *testing.T) {
	for name, fault := range map[string]fault{"dropped": dropAnswer, "a 500": servedBut(refuse(500)), "a 504": servedBut(refuse(504))} {
		t.Run(name, func(t *testing.T) {
			throughBothClients(t, func(t *testing.T, r *rig) {
				writer, created := widgetstatus.NewWriter(manager), r.widget()
				r.reconcile(writer, created, phase("A"))
				cached := r.live(created)
				r.onWrites(1, fault)
				if r.apply(writer, begin(writer, cached, phase("B"))) == nil {
					t.Fatal("no error for a write without an answer")
				}

				// This pass saw A where B is stored, so it may be refused; the next may not.
				if err := r.apply(writer, begin(writer, cached, phase("A"))); err != nil {
					wantConflict(t, err)
					r.reconcile(writer, r.live(cached), phase("A"))
				}
				wantEqual(t, "the phase", r.live(created).Status.Phase, "A")
			})
		})
	}
}

// client-go itself sends a request again after a 5xx with Retry-After, so the
// writer sees only a 409, which its own write has caused.
func TestNeverLostWhenTheClientSendsTwice(t *testing.T) {
	throughBothClients(t, func(t *testing.T, r *rig) {
		cached := r.reconcile(widgetstatus.NewWriter(manager), r.widget(), phase("A"))
		r.onWrites(1, servedBut(func(req *http.Request, _ func() (*http.Response, error)) (*http.Response, error) {
			resp, err := refuse(http.StatusGatewayTimeout)(req, nil)
			resp.Header.Set("Retry-After", "0")
			return resp, err
		}))
		restarted := widgetstatus.NewWriter(manager)
		if err := r.apply(restarted, begin(restarted, cached, phase("B"))); err != nil {
			wantConflict(t, err)
		}
		wantEqual(t, "the phase", r.live(cached).Status.Phase, "B")

		if err := r.apply(restarted, begin(restarted, cached, phase("A"))); err != nil {
			wantConflict(t, err)
			r.reconcile(restarted, r.live(cached), phase("A"))
		}
		wantEqual(t, "the phase", r.live(cached).Status.Phase, "A")
	})
}

// A refusal must not make the writer forget that its cache is behind.
func TestNeverLostAfterARefusal(t *testing.T) {
	throughBothClients(t, func(t *testing.T, r *rig) {
		writer, created := widgetstatus.NewWriter(manager), r.widget()
		r.reconcile(writer, created, phase("A"))
		cached := r.live(created)
		r.onWrites(1, dropAnswer)
		wantErrorSaying(t, r.apply(writer, begin(writer, cached, phase("B"))), "closed pipe")

		for range 3 {
			if r.apply(writer, begin(writer, cached, phase("A"))) == nil {
				wantEqual(t, "the phase", r.live(created).Status.Phase, "A")
			}
		}
		r.reconcile(writer, r.live(created), phase("A"))
		wantEqual(t, "the phase", r.live(created).Status.Phase, "A")
	})
}

func TestNeverLostWithoutBegin(t *testing.T) {
	throughBothClients(t, func(t *testing.T, r *rig) {
		writer, created := widgetstatus.NewWriter(manager), r.widget()
		must(t, r.apply(writer, changed(r.live(created), phase("A"))))
		cached := r.live(created)
		must(t, r.apply(writer, changed(cached.DeepCopy(), phase("B"))))

		if err := r.apply(writer, cached.DeepCopy()); err != nil {
			wantConflict(t, err)
			must(t, r.apply(writer, changed(r.live(created), phase("A"))))
		}
		wantEqual(t, "the phase", r.live(created).Status.Phase, "A")
	})
}

func TestNeverTheWrongObject(t *testing.T) {
	for name, change := range map[string]change{"a change": phase("B"), "a removal": phase("")} {
		t.Run(name, func(t *testing.T) {
			throughBothClients(t, func(t *testing.T, r *rig) {
				writer := widgetstatus.NewWriter(manager)
				old := r.reconcile(writer, r.widget(), phase("A"))
				must(t, r.admin.Delete(t.Context(), old.DeepCopy()))
				wantNotFound(t, r.apply(writer, begin(writer, old, change)))

				old = r.reconcile(writer, r.widget(), phase("A"))
				w := begin(writer, old, change)
				r.recreate(old)
				next := r.updateStatus(old, phase("A"), func(w *v1.Widget) { w.Status.ObservedGeneration = 1 }) // a perfect likeness
				wantNotFound(t, r.apply(writer, w))
				wantNotFound(t, r.apply(writer, changed(old.DeepCopy(), change))) // no Begin
				wantEqual(t, "the resourceVersion", r.live(old).ResourceVersion, next.ResourceVersion)
			})
		})
	}
}

// A manager's client reads from a cache, which may still hold a deleted object.
func TestNeverTheWrongObjectThroughACachedClient(t *testing.T) {
	r, writer := newRig(t, false), widgetstatus.NewWriter(manager)
	cached := r.widget()
	frozen := fake.NewClientBuilder().WithScheme(scheme).WithObjects(cached.DeepCopy()).Build()
	var err error
	r.client, err = client.New(apiserver.Config(), client.Options{Scheme: scheme, Cache: &client.CacheOptions{Reader: frozen}})
	must(t, err)

	r.editSpec(cached)
	r.reconcile(writer, cached, phase("A"))
	must(t, r.admin.Delete(t.Context(), cached.DeepCopy()))
	wantNotFound(t, r.apply(writer, begin(writer, cached, phase("B"))))
}

func TestNeverTheWrongObjectComesAheadOfAConflict(t *testing.T) {
	throughBothClients(t, func(t *testing.T, r *rig) {
		writer, created := widgetstatus.NewWriter(manager), r.widget()
		outdated := begin(writer, created, phase("A"))
		r.editSpec(created)
		r.reconcile(writer, r.live(created), phase("B"))
		r.recreate(created)
		wantNotFound(t, r.apply(writer, outdated))
	})
}

func TestNeverTheWrongObjectsMemory(t *testing.T) {
	throughBothClients(t, func(t *testing.T, r *rig) {
		writer, created := widgetstatus.NewWriter(manager), r.widget()
		r.editSpec(created)
		old := r.reconcile(writer, r.live(created), phase("Old"))

		next := r.recreate(old)
		wantEqual(t, "the new object's phase after Begin", begin(writer, next).Status.Phase, "")
		r.reconcile(writer, next, phase("New")) // at a lower generation
		wantEqual(t, "the old object's phase after Begin", begin(writer, old).Status.Phase, "Old")

		// A late pass over the old object must not cost the new one its memory.
		wantNotFound(t, r.apply(writer, begin(writer, old, phase("Late"))))
		wantEqual(t, "the new object's phase after Begin", begin(writer, next).Status.Phase, "New")
	})
}

func TestNeverTheWrongObjectWithoutAResourceVersion(t *testing.T) {
	throughBothClients(t, func(t *testing.T, r *rig) {
		writer, old := widgetstatus.NewWriter(manager), r.widget()
		next := r.recreate(old)
		old.ResourceVersion = ""
		if r.apply(writer, begin(writer, old, phase("A"))) == nil {
			t.Error("no error")
		}
		wantEqual(t, "the resourceVersion", r.live(old).ResourceVersion, next.ResourceVersion)
	})
}
