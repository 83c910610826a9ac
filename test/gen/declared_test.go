package gen

import (
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	markedv1 "github.com/statuskit/statuskit/test/gen/api/marked/v1"
	"github.com/statuskit/statuskit/test/gen/status/servicestatus"
)

func brief(c *metav1.Condition) string {
	if c == nil {
		return "absent"
	}
	return string(c.Status) + " " + c.Reason
}

func TestDeclaredConditionsStartAsUnknown(t *testing.T) {
	s := create[markedv1.Service](t)
	nothing := func(*markedv1.Service) {}
	obj := s.write(servicestatus.NewWriter("test", servicestatus.Owns(servicestatus.DatabaseReady.Part())), nothing)
	wantEqual(t, "DatabaseReady", brief(servicestatus.DatabaseReady.Get(obj)), "Unknown Pending")
	wantEqual(t, "an unowned condition", brief(servicestatus.Stalled.Get(obj)), "absent")

	obj = s.write(servicestatus.NewWriter("test"), nothing)
	wantEqual(t, "the number of conditions", len(obj.Status.Conditions), 7)
	for _, c := range obj.Status.Conditions {
		wantEqual(t, c.Type, brief(&c), "Unknown Pending")
	}
	s.quiet(servicestatus.NewWriter("test"), nothing)
}

func TestTheSummaryFollowsItsDependencies(t *testing.T) {
	s := create[markedv1.Service](t)
	w := servicestatus.NewWriter("test")
	healthy := func(obj *markedv1.Service) {
		servicestatus.DatabaseReady.MarkTrue(obj, servicestatus.DatabaseReadyConnected, "")
		servicestatus.Stalled.MarkFalse(obj, servicestatus.StalledMoving, "")
		w.SetRollout(obj, servicestatus.Rollout{Serving: true, AtTarget: true})
	}
	for _, step := range []struct {
		name   string
		change func(*markedv1.Service)
		want   string
	}{
		{"all healthy", func(*markedv1.Service) {}, "True AsExpected"},
		{"one false", func(obj *markedv1.Service) {
			servicestatus.DatabaseReady.MarkFalse(obj, servicestatus.DatabaseReadyUnreachable, "")
		}, "False Unreachable"},
		{"one unknown", func(obj *markedv1.Service) {
			servicestatus.DatabaseReady.MarkUnknown(obj, servicestatus.DatabaseReadyUnreachable, "")
		}, "Unknown Unreachable"},
		{"True is bad", func(obj *markedv1.Service) {
			servicestatus.Stalled.MarkTrue(obj, servicestatus.StalledQuotaExceeded, "")
		}, "False Quota:Exceeded"},
		{"false comes before unknown", func(obj *markedv1.Service) {
			servicestatus.Stalled.MarkUnknown(obj, servicestatus.StalledMoving, "")
			w.SetRollout(obj, servicestatus.Rollout{})
		}, "False NotServing"},
	} {
		obj := s.write(w, func(obj *markedv1.Service) { healthy(obj); step.change(obj) })
		wantEqual(t, step.name, brief(servicestatus.Ready.Get(obj)), step.want)
	}

	s.write(w, healthy)
	s.quiet(w, healthy)
	s.editSpec()
	obj := s.write(w, func(obj *markedv1.Service) { w.SetRollout(obj, servicestatus.Rollout{Serving: true, AtTarget: true}) })
	wantEqual(t, "with dependencies from an older generation", brief(servicestatus.Ready.Get(obj)), "Unknown Outdated")
	wantEqual(t, "Ready is current", servicestatus.Ready.IsCurrent(obj), true)
	wantEqual(t, "DatabaseReady is current", servicestatus.DatabaseReady.IsCurrent(obj), false)
}

func TestTheSummaryUsesOtherWritersLatestConditions(t *testing.T) {
	s := create[markedv1.Service](t)
	database := servicestatus.NewWriter("database", servicestatus.Owns(servicestatus.DatabaseReady.Part()))
	summary := servicestatus.NewWriter("summary", servicestatus.Owns(servicestatus.Stalled.Part(), servicestatus.Healthy.Part()))
	stale := s.write(database, func(obj *markedv1.Service) {
		servicestatus.DatabaseReady.MarkTrue(obj, servicestatus.DatabaseReadyConnected, "")
	})
	s.write(database, func(obj *markedv1.Service) {
		servicestatus.DatabaseReady.MarkFalse(obj, servicestatus.DatabaseReadyUnreachable, "no route")
	})

	summary.Begin(stale)
	servicestatus.Stalled.MarkFalse(stale, servicestatus.StalledMoving, "")
	must(t, summary.Apply(t.Context(), s.client, stale))
	healthy := servicestatus.Healthy.Get(s.get())
	wantEqual(t, "Healthy", brief(healthy)+": "+healthy.Message, "False Unreachable: DatabaseReady is False: no route")
}
