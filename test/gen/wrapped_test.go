package gen

import (
	"errors"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/statuskit/statuskit/test/gen/api/common"
	wrappedv1 "github.com/statuskit/statuskit/test/gen/api/wrapped/v1"
	"github.com/statuskit/statuskit/test/gen/status/stampedstatus"
	"github.com/statuskit/statuskit/test/gen/status/volatilestatus"
)

func TestAWrappedTransitionTimeMovesOnlyWithTheStatus(t *testing.T) {
	s := create[wrappedv1.Volatile](t)
	now := &clock{}
	restart := func() *volatilestatus.Writer {
		return volatilestatus.NewWriter("test", volatilestatus.WithClock(now.now))
	}
	rebuild := func(status, message string) func(*wrappedv1.Volatile) {
		return func(obj *wrappedv1.Volatile) {
			now.elapsed += time.Hour
			obj.Status.Conditions = []wrappedv1.VolatileCondition{{Type: "Ready", Status: status, Message: message}}
		}
	}
	wantSince(t, 1*time.Hour)(volatilestatus.ConditionSince(s.write(restart(), rebuild("False", "a")), "Ready", "False"))
	s.quiet(restart(), rebuild("False", "a"))
	wantSince(t, 1*time.Hour)(volatilestatus.ConditionSince(s.write(restart(), rebuild("False", "b")), "Ready", "False"))
	obj := s.write(restart(), rebuild("True", "b"))
	wantSince(t, 4*time.Hour)(volatilestatus.ConditionSince(obj, "Ready", "True"))
	wantEqual(t, "the field", volatilestatus.FindCondition(obj, "Ready").LastTransitionTime.Time, metav1.NewTime(now.now()))
}

func TestSetConditionStampsAWrappedTime(t *testing.T) {
	obj, start := &wrappedv1.Volatile{}, time.Now().Truncate(time.Second)
	volatilestatus.SetCondition(obj, "Ready", "True", "Fine", "")
	if since, ok := volatilestatus.ConditionSince(obj, "Ready", "True"); !ok || since.Before(start) || since.After(time.Now()) {
		t.Errorf("since %v (%v), want about %v", since, ok, start)
	}
}

func TestAGracePeriodRunsOnAWrappedTime(t *testing.T) {
	s := create[wrappedv1.Volatile](t)
	now := &clock{}
	for _, want := range []time.Duration{2 * time.Minute, time.Minute, 0} {
		w := volatilestatus.NewWriter("test", volatilestatus.WithClock(now.now))
		obj := s.write(w, func(obj *wrappedv1.Volatile) {
			wantEqual(t, "the grace left", w.SetRollout(obj, volatilestatus.Rollout{Err: errors.New("down"), Grace: 2 * time.Minute}), want)
		})
		wantEqual(t, "Degraded", volatilestatus.Degraded.IsTrue(obj), want == 0)
		wantSince(t, 0)(volatilestatus.Failing.Since(obj, "True"))
		now.elapsed += time.Minute
	}
}

func TestTimesOfOtherTypes(t *testing.T) {
	s := create[wrappedv1.Stamped](t)
	now := &clock{elapsed: time.Microsecond}
	w := stampedstatus.NewWriter("test", stampedstatus.WithClock(now.now))
	set := func(message string) func(*wrappedv1.Stamped) {
		return func(obj *wrappedv1.Stamped) {
			now.elapsed += time.Hour
			obj.Status.Phase, obj.Status.PhaseSince = "Up", common.NewInstant(time.Now())
			stampedstatus.SetCondition(obj, "Ready", "True", message)
		}
	}
	s.write(w, set("a"))
	s.quiet(w, set("a"))
	obj := s.write(w, set("b"))
	s.wantJSON(`{"conditions":[{"lastProbeTime":"2030-01-01T03:00:00Z","lastTransitionTime":"2030-01-01T01:00:00Z","lastUpdateTime":"2030-01-01T03:00:00Z",` +
		`"message":"b","status":"True","type":"Ready"}],"phase":"Up","phaseSince":"2030-01-01T01:00:00.000001Z"}`)
	wantSince(t, time.Hour+time.Microsecond)(stampedstatus.PhaseSince(obj))
	wantSince(t, time.Hour)(stampedstatus.ConditionSince(obj, "Ready", "True"))
	s.quiet(w, func(obj *wrappedv1.Stamped) {
		obj.Status.Conditions = []wrappedv1.StampedCondition{{Type: "Ready", Status: "True", Message: "b"}}
	})
}
