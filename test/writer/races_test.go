package writer

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"

	v1 "github.com/statuskit/statuskit/test/writer/api/v1"
	"github.com/statuskit/statuskit/test/writer/status/widgetstatus"
)

// watchLocks returns a check of how the requests since the last check were locked.
// Someone else acts before each write.
func (r *rig) watchLocks(act func()) func(want string) {
	var seen []string
	r.disturb(func(req *http.Request, send func() (*http.Response, error)) (*http.Response, error) {
		if req.Method == http.MethodGet {
			seen = append(seen, "read")
			return send()
		}
		act()
		reader, err := req.GetBody()
		must(r.t, err)
		body, err := io.ReadAll(reader)
		must(r.t, err)
		switch {
		case strings.Contains(req.Header.Get("Content-Type"), "apply"):
			seen = append(seen, "apply")
		case bytes.Contains(body, []byte("resourceVersion")):
			seen = append(seen, "patch")
		default:
			seen = append(seen, "narrow")
		}
		return send()
	})
	return func(want string) {
		r.t.Helper()
		wantEqual(r.t, "the requests", strings.Join(seen, " "), want)
		seen = nil
	}
}

func TestRacesNarrowTheLockForAsLongAsTheyLast(t *testing.T) {
	throughBothClients(t, func(t *testing.T, r *rig) {
		for history, prepare := range histories {
			t.Log(history)
			writer, created, busy := widgetstatus.NewWriter(manager), r.widget(), true
			r.disturb(nil)
			prepare(r, created)
			wantLocks := r.watchLocks(func() {
				if busy {
					r.editSpec(created)
				}
			})
			r.reconcile(writer, r.live(created), count(1))
			wantLocks("apply read narrow")
			for _, change := range []change{func(w *v1.Widget) { w.Status.Detail = v1.Detail{} }, unmark("Ready"), fill, func(w *v1.Widget) { w.Status = v1.WidgetStatus{} }} {
				w := r.reconcile(writer, r.live(created), change)
				wantLocks("narrow")
				wantStatus(t, r.live(created).Status, w.Status)
			}

			busy = false
			for i := range int64(10) {
				w := r.reconcile(writer, r.live(created), count(i+1))
				wantEqual(t, "the resourceVersion", w.ResourceVersion, r.live(created).ResourceVersion)
			}
			wantLocks(strings.Repeat("narrow ", 8) + "apply apply")
		}
	})
}

func TestRacesAreWonOnTheFirstStatusAndOverAnUpdatesEmptyStructs(t *testing.T) {
	throughBothClients(t, func(t *testing.T, r *rig) {
		for _, cached := range []*v1.Widget{r.widget(), r.updateStatus(r.widget()), r.updateStatus(r.widget(), phase("Old"))} {
			wantLocks := r.watchLocks(func() { r.editSpec(cached) })
			r.reconcile(widgetstatus.NewWriter(manager), cached, phase("A"))
			wantLocks("apply read narrow")
			wantEqual(t, "the phase", r.live(cached).Status.Phase, "A")
		}
	})
}

// contend leaves a Writer going straight to the narrow lock.
func (r *rig) contend(writer *widgetstatus.Writer, changes ...change) *v1.Widget {
	created := r.widget()
	r.editMetadata(created)
	r.reconcile(writer, created, changes...)
	return r.live(created)
}

func TestRacesLetNothingOutdatedThrough(t *testing.T) {
	throughBothClients(t, func(t *testing.T, r *rig) {
		for _, theirs := range []change{count(7), phase("Theirs"), mark("Ready", "False"), unmark("Ready"), mark("Absent", "True")} {
			writer := widgetstatus.NewWriter(manager, widgetstatus.Owns(
				widgetstatus.FieldCount, widgetstatus.FieldPhase, widgetstatus.Condition("Ready"), widgetstatus.Condition("Absent")))
			cached := r.contend(writer, count(1), mark("Ready", "True"))
			stored := r.updateStatus(cached, theirs)
			wantConflict(t, r.apply(writer, begin(writer, cached, count(2))))
			wantStatus(t, r.live(cached).Status, stored.Status)
		}

		writer := widgetstatus.NewWriter(manager)
		cached := r.contend(writer, count(1))
		r.updateStatus(r.recreate(cached), func(w *v1.Widget) { w.Status = cached.Status })
		wantNotFound(t, r.apply(writer, begin(writer, cached, count(2))))
	})
}

func TestRacesOverOtherEntriesOfAListAreWonToo(t *testing.T) {
	onBothKinds(t, func(t *testing.T, r *rig, k kind) {
		created, writer := k.create(r, "shared"), k.newWriter(r, helper)
		theirs := func() {
			obj := k.live(r, created)
			k.set(obj, lead, serial.Add(1)%5, "True")
			must(t, r.admin.Status().Update(t.Context(), obj))
		}
		theirs()
		r.onWrites(100, overtakenBy(theirs))
		for i, want := range []share{{condition: "True"}, {condition: "False"}, {value: 1}, {condition: "True"}} {
			obj := k.live(r, created)
			writer.begin(obj)
			k.set(obj, helper, want.value, want.condition)
			must(t, writer.apply(obj))
			r.wantRequests(map[bool]int{true: 3, false: 1}[i == 0])
			wantEqual(t, "our share", k.share(k.live(r, created), helper).timeless(), want)
			wantEqual(t, "their condition", k.share(k.live(r, created), lead).condition, "True")
		}
	})
}

// Each new entry might be one that the Writer owns, so it breaks even the narrow lock.
func TestNoConflictUnlessTheRaceIsLostFiveTimesRunning(t *testing.T) {
	throughBothClients(t, func(t *testing.T, r *rig) {
		writer, created := widgetstatus.NewWriter(manager, widgetstatus.Owns(widgetstatus.Condition("Ready"))), r.widget()
		addEntry := overtakenBy(func() { r.updateStatus(created, mark(fmt.Sprint("Theirs", serial.Add(1)), "True")) })
		r.onWrites(100, addEntry)
		wantConflict(t, r.apply(writer, begin(writer, created, mark("Ready", "True"))))
		r.wantRequests(10)

		r.onWrites(4, addEntry)
		r.reconcile(writer, r.live(created), mark("Ready", "True"))
		wantEqual(t, "the condition", find(t, r.live(created).Status.Conditions, "Ready").Status, "True")
	})
}

// A narrow write can land on any version, so no later version shows that it did not.
func TestRacesDoNotHideAnUnansweredWrite(t *testing.T) {
	throughBothClients(t, func(t *testing.T, r *rig) {
		writer := widgetstatus.NewWriter(manager)
		cached := r.contend(writer, phase("A"))
		r.editMetadata(cached)
		between := r.live(cached)
		r.onWrites(1, dropAnswer)
		wantErrorSaying(t, r.apply(writer, begin(writer, cached, phase("B"))), "closed pipe")

		wantConflict(t, r.apply(writer, begin(writer, between, phase("A"))))
		r.reconcile(writer, between, phase("A"))
		wantEqual(t, "the phase", r.live(cached).Status.Phase, "A")
	})
}

func TestRacesOverWhatCannotBeTestedFallBackOnTheVersion(t *testing.T) {
	throughBothClients(t, func(t *testing.T, r *rig) {
		for _, status := range []string{`{"extra":{"a":[null]}}`, `{"capacity":"1024Mi"}`, `{"count":0}`} {
			cached := r.widget()
			r.patchStatus(cached, status)
			cached = r.live(cached)
			r.editSpec(cached)
			writer := widgetstatus.NewWriter(manager)
			r.reconcile(writer, cached, phase("A"))
			r.wantRequests(7)
			wantEqual(t, "the phase over "+status, r.live(cached).Status.Phase, "A")
			r.reconcile(writer, r.live(cached), phase("B"))
			r.wantRequests(1)
		}
	})
}

func TestRacesKeepOthersEntriesWhenAListIsReplacedWhole(t *testing.T) {
	r, writer := newRig(t, false), widgetstatus.NewWriter(manager, widgetstatus.OwnsAllExcept(widgetstatus.EntryMembers("theirs", "z")))
	created := r.contend(writer, count(1))
	r.patchStatus(created, `{"members":[{"name":"theirs","zone":"z","version":"1"}]}`)
	cached := r.live(created)
	r.patchStatus(created, `{"members":[{"name":"theirs","zone":"z","version":"2"}]}`)
	r.reconcile(writer, cached, func(w *v1.Widget) {
		for i := range 2001 {
			w.Status.Members = append(w.Status.Members, v1.Member{Name: fmt.Sprint(i), Zone: "z"})
		}
	})
	wantEqual(t, "their version", r.live(created).Status.Members[0].Version, "2")
}
