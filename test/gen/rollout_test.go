package gen

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	markedv1 "github.com/statuskit/statuskit/test/gen/api/marked/v1"
	theirsv1 "github.com/statuskit/statuskit/test/gen/api/theirs/v1"
	"github.com/statuskit/statuskit/test/gen/status/operatorstatus"
	"github.com/statuskit/statuskit/test/gen/status/servicestatus"
)

var errBroken = errors.New("broken")

func TestEveryCombinationOfRolloutFacts(t *testing.T) {
	docs, err := os.ReadFile("../../docs/markers.md")
	must(t, err)
	service, operator := create[markedv1.Service](t), create[theirsv1.Operator](t)
	for _, row := range []struct{ serving, atTarget, err, want string }{
		{"no", "no", "none", "False NotServing | True RollingOut | False AsExpected"},
		{"no", "no", "in grace", "False Error | True RollingOut | False WithinGracePeriod"},
		{"no", "no", "yes", "False Error | True RollingOut | True Error"},
		{"no", "yes", "none", "False NotServing | False AtTarget | False AsExpected"},
		{"no", "yes", "in grace", "False Error | False AtTarget | False WithinGracePeriod"},
		{"no", "yes", "yes", "False Error | False AtTarget | True Error"},
		{"yes", "no", "none", "True Serving | True RollingOut | False AsExpected"},
		{"yes", "no", "in grace", "True Serving | True RollingOut | False WithinGracePeriod"},
		{"yes", "no", "yes", "True Serving | True RollingOut | True Error"},
		{"yes", "yes", "none", "True Serving | False AtTarget | False AsExpected"},
		{"yes", "yes", "in grace", "True Serving | False AtTarget | False WithinGracePeriod"},
		{"yes", "yes", "yes", "True Serving | False AtTarget | True Error"},
	} {
		facts := servicestatus.Rollout{Serving: row.serving == "yes", AtTarget: row.atTarget == "yes"}
		if row.err != "none" {
			facts.Err = errBroken
		}
		if row.err == "in grace" {
			facts.Grace = time.Hour
		}
		name := fmt.Sprintf("| %s | %s | %s |", row.serving, row.atTarget, row.err)

		sw := servicestatus.NewWriter("test")
		s := service.write(sw, func(obj *markedv1.Service) { sw.SetRollout(obj, facts) })
		ow := operatorstatus.NewWriter("test", operatorstatus.Owns(operatorstatus.RolloutConditions))
		o := operator.write(ow, func(obj *theirsv1.Operator) { ow.SetRollout(obj, facts) })

		var standard, own []string
		for _, condition := range []string{"Available", "Progressing", "Degraded"} {
			standard = append(standard, brief(servicestatus.FindCondition(s, condition)))
			c := operatorstatus.FindCondition(o, theirsv1.ConditionType(condition))
			own = append(own, string(c.Status)+" "+c.Reason)
		}
		wantEqual(t, name, strings.Join(standard, " | "), row.want)
		wantEqual(t, name+" for an Operator", strings.Join(own, " | "), row.want)
		if line := name + " " + row.want + " |"; !strings.Contains(string(docs), line) {
			t.Errorf("the docs lack the row %s", line)
		}
	}
}

func TestTheGracePeriodSurvivesRestartsAndRebuiltLists(t *testing.T) {
	s := create[markedv1.Service](t)
	now := &clock{}
	for _, step := range []struct {
		at       time.Duration
		err      error
		degraded string
		again    time.Duration
	}{
		{0, errBroken, "False WithinGracePeriod", 5 * time.Minute},
		{2 * time.Minute, nil, "False AsExpected", 0},
		{3 * time.Minute, errBroken, "False WithinGracePeriod", 5 * time.Minute},
		{7 * time.Minute, errors.New("broken in another way"), "False WithinGracePeriod", time.Minute},
		{8 * time.Minute, errBroken, "True PullFailed", 0},
		{9 * time.Minute, errBroken, "True PullFailed", 0},
		{10 * time.Minute, nil, "False AsExpected", 0},
	} {
		now.elapsed = step.at
		w := servicestatus.NewWriter("test", servicestatus.WithClock(now.now))
		var again time.Duration
		obj := s.write(w, func(obj *markedv1.Service) {
			obj.Status.Conditions = nil
			again = w.SetRollout(obj, servicestatus.Rollout{Serving: true, Err: step.err, Reason: "PullFailed", Grace: 5 * time.Minute})
		})
		wantEqual(t, fmt.Sprint("Degraded at ", step.at), brief(servicestatus.Degraded.Get(obj)), step.degraded)
		wantEqual(t, fmt.Sprint("the wait at ", step.at), again, step.again)
		wantEqual(t, fmt.Sprint("Failing at ", step.at), servicestatus.Failing.Get(obj) != nil, step.err != nil)
	}
}
