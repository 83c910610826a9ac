package gen

import (
	"context"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	markedv1 "github.com/statuskit/statuskit/test/gen/api/marked/v1"
	shapesv1 "github.com/statuskit/statuskit/test/gen/api/shapes/v1"
	theirsv1 "github.com/statuskit/statuskit/test/gen/api/theirs/v1"
	"github.com/statuskit/statuskit/test/gen/status/fleetstatus"
	"github.com/statuskit/statuskit/test/gen/status/operatorstatus"
	"github.com/statuskit/statuskit/test/gen/status/servicestatus"
)

func wantSince(t *testing.T, elapsed time.Duration) func(time.Time, bool) {
	return func(got time.Time, ok bool) {
		t.Helper()
		if want := epoch.Add(elapsed); !ok || !got.Equal(want) {
			t.Errorf("since %v (%v), want %v", got, ok, want)
		}
	}
}

func TestTimesInEntriesSurviveRebuildsAndRestarts(t *testing.T) {
	s := create[markedv1.Service](t)
	now := &clock{}
	restart := func() *servicestatus.Writer { return servicestatus.NewWriter("test", servicestatus.WithClock(now.now)) }
	rebuild := func(phases ...[2]string) func(*markedv1.Service) {
		return func(obj *markedv1.Service) {
			now.elapsed += time.Hour
			obj.Status.Components = nil
			for _, p := range phases {
				entry := markedv1.Component{Name: p[0], Phase: p[1]}
				status := map[bool]metav1.ConditionStatus{true: "True", false: "False"}[p[1] == "Up"]
				servicestatus.SetComponentsCondition(obj, &entry, "Ready", status, p[1], "")
				obj.Status.Components = append(obj.Status.Components, entry)
			}
		}
	}
	s.write(restart(), rebuild([2]string{"db", "Starting"}, [2]string{"web", "Starting"}))
	s.quiet(restart(), rebuild([2]string{"web", "Starting"}, [2]string{"db", "Starting"}))
	entries := s.write(restart(), rebuild([2]string{"db", "Starting"}, [2]string{"web", "Pulling"}, [2]string{"cache", "Up"})).Status.Components

	db, web := &entries[0], &entries[1]
	wantSince(t, 1*time.Hour)(servicestatus.ComponentsPhaseSince(db))
	wantSince(t, 3*time.Hour)(servicestatus.ComponentsPhaseSince(web))
	wantSince(t, 1*time.Hour)(servicestatus.ComponentsConditionSince(web, "Ready", "False"))
	wantEqual(t, "stuck starting", servicestatus.ComponentsPhaseLongerThan(entries, "Starting", time.Hour, now.now()), entries[:1])
	wantEqual(t, "stuck for too long", servicestatus.ComponentsPhaseLongerThan(entries, "Starting", 2*time.Hour, now.now()), nil)
	wantEqual(t, "not ready", servicestatus.ComponentsConditionLongerThan(entries, "Ready", "False", time.Hour, now.now()), entries[:2])
}

func TestAMarkedTimeGoesWithItsSibling(t *testing.T) {
	s := create[markedv1.Service](t)
	now := &clock{}
	w := servicestatus.NewWriter("test", servicestatus.WithClock(now.now), servicestatus.Owns(servicestatus.FieldVersion))
	version := func(v string) func(*markedv1.Service) {
		return func(obj *markedv1.Service) {
			now.elapsed += time.Hour
			obj.Status.Version, obj.Status.VersionSince = v, nil
		}
	}
	obj := s.get()
	obj.Status.Version = "1"
	must(t, s.client.Status().Update(t.Context(), obj))
	s.quiet(w, version("1")) // a missing time is no reason to write
	wantSince(t, 2*time.Hour)(servicestatus.VersionSince(s.write(w, version("2"))))
	s.quiet(w, version("2"))
	wantSince(t, 4*time.Hour)(servicestatus.VersionSince(s.write(w, version(""))))
	s.quiet(w, version(""))
}

func TestMarkersOnSomeoneElsesFields(t *testing.T) {
	s := create[theirsv1.Operator](t)
	now := &clock{}
	w := operatorstatus.NewWriter("test", operatorstatus.WithClock(now.now), operatorstatus.Owns(operatorstatus.EntryVersions("a"), operatorstatus.EntryVersions("b")))
	var obj *theirsv1.Operator
	for _, version := range []string{"1", "2"} {
		now.elapsed += time.Hour
		obj = s.write(w, func(obj *theirsv1.Operator) {
			obj.Status.Versions = []theirsv1.OperandVersion{{Name: "a", Version: "1"}, {Name: "b", Version: version}}
		})
	}
	wantSince(t, 1*time.Hour)(operatorstatus.VersionsVersionSince(&obj.Status.Versions[0]))
	wantSince(t, 2*time.Hour)(operatorstatus.VersionsVersionSince(&obj.Status.Versions[1]))
}

func TestEntriesWithNoKeysKeepTheirTimesAndReportTransitions(t *testing.T) {
	s := create[shapesv1.Fleet](t)
	now := &clock{}
	var transitions []fleetstatus.Transition
	w := fleetstatus.NewWriter("test", fleetstatus.WithClock(now.now),
		fleetstatus.WithHook(func(_ context.Context, e fleetstatus.Event) { transitions = e.Transitions }))
	parents := func(names ...string) func(*shapesv1.Fleet) {
		return func(obj *shapesv1.Fleet) {
			now.elapsed += time.Hour
			obj.Status.Parents = nil
			for _, name := range names {
				parent := shapesv1.Parent{Ref: corev1.SecretReference{Name: name}, Attempts: int32(now.elapsed.Hours())}
				fleetstatus.SetParentsCondition(obj, &parent, "Accepted", "True", "Fine", "")
				obj.Status.Parents = append(obj.Status.Parents, parent)
			}
		}
	}
	s.write(w, parents("a", "b"))
	obj := s.write(w, parents("b", "c"))
	wantSince(t, 1*time.Hour)(fleetstatus.ParentsConditionSince(&obj.Status.Parents[0], "Accepted", "True"))
	wantEqual(t, "the transitions", toJSON(t, transitions), toJSON(t, []fleetstatus.Transition{
		{Path: `status.parents[ref={"name":"c"}].conditions`, Type: "Accepted", To: "True", Reason: "Fine", Time: now.now()},
		{Path: `status.parents[ref={"name":"a"}].conditions`, Type: "Accepted", From: "True"},
	}))
}
