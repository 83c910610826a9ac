package engine

import (
	"context"
	"fmt"
	"runtime"
	"slices"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
)

func begun(w *Writer[thing, thingStatus], obj *thing) *thing {
	w.Begin(obj)
	return obj
}

func TestBeginMovesTheVersionOnlyOverTheWritersOwnWrites(t *testing.T) {
	s, w := newScript(), NewWriter(thingKind, "test")
	write := func() {
		obj := begun(w, s.copy())
		obj.Status.Count++
		s.apply(t, w, obj, "P", "ok")
	}
	beforeEdit := s.copy()
	write()
	s.touch()
	afterEdit := s.copy()
	write()
	write()

	if obj := begun(w, beforeEdit); obj.ResourceVersion != "9" || obj.Status.Count != 3 {
		t.Errorf("a copy from before the edit is caught up to %+v", obj)
	}
	if obj := begun(w, afterEdit); obj.ResourceVersion != s.stored.ResourceVersion || obj.Status.Count != 3 {
		t.Errorf("a copy from after the edit is caught up to %+v", obj)
	}
}

func TestASecondBeginDoesNotHideUnsavedChanges(t *testing.T) {
	s, w := newScript(), NewWriter(thingKind, "test")
	obj := begun(w, s.copy())
	obj.Status.Count = 1
	s.apply(t, w, begun(w, obj), "GP", "ok")
}

func TestAReadIntoTheSamePointerIsNotTakenForNoChange(t *testing.T) {
	s, w := newScript(), NewWriter(thingKind, "test")
	obj := begun(w, s.copy())
	s.stored.Status.Count = 1
	s.touch()
	*obj = *s.copy()
	obj.Status.Count = 0
	s.apply(t, w, obj, "GP", "ok")
}

func TestACopiedVersionIsRefusedOnce(t *testing.T) {
	s, w := newScript(), NewWriter(thingKind, "test")
	obj := begun(w, s.copy())
	s.stored.Status.Count = 1
	s.touch()
	obj.ResourceVersion = s.stored.ResourceVersion
	s.apply(t, w, obj, "G", "conflict")
	s.apply(t, w, obj, "GP", "ok")
}

func TestARestoredClusterIsNotAConflictForEver(t *testing.T) {
	s, w := newScript(), NewWriter(thingKind, "test")
	backup := *s.copy()
	for _, step := range [][2]string{{"P", "ok"}, {"PG", "conflict"}, {"P", "ok"}} {
		s.stored = backup
		obj := begun(w, s.copy())
		obj.Status.Count++
		s.apply(t, w, obj, step[0], step[1])
	}
}

// recorded returns a Writer, and what its hook has been told.
func recorded() (*Writer[thing, thingStatus], *[]string) {
	var log []string
	return NewWriter(thingKind, "test", WithHook(func(_ context.Context, e Event[thing]) {
		entry := string(e.Outcome)
		for _, t := range e.Transitions {
			entry += fmt.Sprintf(" %s:%s>%s", t.Type, t.From, t.To)
		}
		log = append(log, entry)
	})), &log
}

func ready(obj *thing, status metav1.ConditionStatus) *thing {
	obj.Status.Conditions = []metav1.Condition{{Type: "Ready", Status: status}}
	return obj
}

func TestTheHookHearsOfEachOutcome(t *testing.T) {
	s := newScript()
	w, log := recorded()
	first, second := begun(w, s.copy()), begun(w, s.copy())
	s.touch()
	s.apply(t, w, ready(first, "False"), "PGP", "ok")
	s.apply(t, w, ready(first, "False"), "", "ok")
	s.apply(t, w, second, "G", "conflict")
	s.loseWrite = true
	s.apply(t, w, ready(first, "True"), "P", "error")
	s.apply(t, w, first, "GP", "ok")
	first.Status.Conditions = nil
	s.apply(t, w, first, "P", "ok")

	want := []string{"retried", "written Ready:>False", "skipped", "refused", "failed", "written Ready:False>True", "written Ready:True>"}
	if !slices.Equal(*log, want) {
		t.Errorf("the hook heard %q, want %q", *log, want)
	}
}

func TestATransitionWhoseAnswerWasLostIsReportedOnce(t *testing.T) {
	for name, next := range map[string]struct {
		obj              func(w *Writer[thing, thingStatus], same, stale, fresh *thing) *thing
		requests, result string
	}{
		"the same pointer": {func(_ *Writer[thing, thingStatus], same, _, _ *thing) *thing { return same }, "G", "ok"},
		"a stale copy":     {func(w *Writer[thing, thingStatus], _, stale, _ *thing) *thing { return begun(w, stale) }, "G", "conflict"},
		"a fresh copy":     {func(w *Writer[thing, thingStatus], _, _, fresh *thing) *thing { return begun(w, fresh) }, "", "ok"},
	} {
		t.Run(name, func(t *testing.T) {
			s := newScript()
			w, log := recorded()
			obj, stale, stillStale := begun(w, s.copy()), s.copy(), s.copy()
			s.loseAnswer = true
			s.apply(t, w, ready(obj, "True"), "P", "error")
			s.apply(t, w, next.obj(w, obj, stale, s.copy()), next.requests, next.result)
			s.apply(t, w, ready(begun(w, stillStale), "True"), "", "ok")

			second := map[string]string{"ok": "skipped", "conflict": "refused"}[next.result]
			if want := []string{"failed", second + " Ready:>True", "skipped"}; !slices.Equal(*log, want) {
				t.Errorf("the hook heard %q, want %q", *log, want)
			}
		})
	}
}

func TestHistoryKeepsTheMostRecentlyWritten(t *testing.T) {
	h := newHistory()
	write := func(r *record) { r.version, r.status = "2", []byte("{}") }
	for i := range 2 * maxRecords {
		h.renew("busy", write)
		h.renew(types.UID(fmt.Sprint(i)), write)
	}
	for uid, want := range map[types.UID]bool{"busy": true, types.UID(fmt.Sprint(maxRecords + 1)): true, types.UID(fmt.Sprint(maxRecords)): false} {
		if r := h.get(uid); (r.version != "") != want || (r.status != nil) != want {
			t.Errorf("the record of %s is %+v", uid, r)
		}
	}
}

func TestNotesGoWithTheirObjects(t *testing.T) {
	s, w := newScript(), NewWriter(thingKind, "test")
	kept := begun(w, s.copy())
	for range 1000 {
		obj := begun(w, s.copy())
		obj.Status.Count++
		s.apply(t, w, obj, "P", "ok")
	}
	w.Begin(kept)
	count := func() int {
		w.notes.byObject.mu.Lock()
		defer w.notes.byObject.mu.Unlock()
		w.notes.byVersion.mu.Lock()
		defer w.notes.byVersion.mu.Unlock()
		return max(len(w.notes.byObject.entries), len(w.notes.byVersion.entries))
	}
	for collections := 0; count() > 1; collections++ {
		if collections == 1000 {
			t.Fatalf("%d notes are left", count())
		}
		runtime.GC()
	}
	s.apply(t, w, kept, "", "ok")
}
