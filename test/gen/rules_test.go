package gen

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	rulesv1 "github.com/statuskit/statuskit/test/gen/api/rules/v1"
	"github.com/statuskit/statuskit/test/gen/status/gatestatus"
	"github.com/statuskit/statuskit/test/gen/status/pickystatus"
	"github.com/statuskit/statuskit/test/gen/status/waitingstatus"
)

func TestJustTheZerosThatTheServerRejectsAreLeftOut(t *testing.T) {
	s := create[rulesv1.Picky](t)
	s.write(pickystatus.NewWriter("test"), func(obj *rulesv1.Picky) { obj.Status.Even = 2 })
	s.wantJSON(`{"count":0,"even":2,"free":"","idle":[],"lead":{"name":"nobody"},"nickname":"","secret":"","share":0}`)

	var zeros map[string]json.RawMessage
	must(t, json.Unmarshal([]byte(toJSON(t, rulesv1.NoZeros{})), &zeros))
	for name, zero := range zeros {
		patch := client.RawPatch(types.MergePatchType, fmt.Appendf(nil, `{"status":{%q:%s}}`, name, zero))
		if err := s.client.Status().Patch(t.Context(), s.get(), patch); !apierrors.IsInvalid(err) {
			t.Errorf("the server answers %s=%s with %v, want Invalid", name, zero, err)
		}
	}
}

func TestInheritedKeysLetWritersShareAList(t *testing.T) {
	s := create[rulesv1.Picky](t)
	for _, name := range []string{"a", "b"} {
		s.write(pickystatus.NewWriter(name, pickystatus.Owns(pickystatus.EntryTeams(name))), func(obj *rulesv1.Picky) {
			obj.Status.Teams = append(obj.Status.Teams, rulesv1.Member{Name: name})
		})
	}
	wantEqual(t, "the teams", s.get().Status.Teams, rulesv1.Teams{{Name: "a"}, {Name: "b"}})
}

func TestInheritedLimitsApplyToConditions(t *testing.T) {
	s := create[rulesv1.Picky](t)
	w := pickystatus.NewWriter("test")
	obj := s.write(w, func(obj *rulesv1.Picky) {
		pickystatus.SetCondition(obj, rulesv1.Shade(rulesv1.Red), "True", "Fine", "Far too long")
	})
	wantEqual(t, "the message", obj.Status.Conditions[0].Message, "Far too ")

	requests, err := s.try(w, func(obj *rulesv1.Picky) { pickystatus.SetCondition(obj, "Green", "True", "Fine", "") })
	if err == nil || !strings.Contains(err.Error(), `must be one of ["Blue" "Red"]`) || requests > 0 {
		t.Errorf("a type outside the enum gave %v after %d requests", err, requests)
	}
}

func TestADefaultedStatus(t *testing.T) {
	s := create[rulesv1.Waiting](t)
	s.wantJSON(`{"observedGeneration":-1}`)

	note := func(text string) func(*rulesv1.Waiting) {
		return func(obj *rulesv1.Waiting) { obj.Status.Note = text }
	}
	helper := waitingstatus.NewWriter("helper", waitingstatus.Owns(waitingstatus.FieldNote))
	s.quiet(helper, note(""))
	s.write(helper, note("a"))
	s.wantJSON(`{"note":"a","observedGeneration":-1}`)
	s.write(helper, note(""))
	s.wantJSON(`{"observedGeneration":-1}`)

	for _, s := range []*subject[rulesv1.Waiting]{s, create[rulesv1.Waiting](t)} {
		s.write(waitingstatus.NewWriter("test"), note(""))
		s.wantJSON(`{"observedGeneration":1}`)
		s.quiet(waitingstatus.NewWriter("test"), clearStatus)
	}
}

func TestADefaultedCondition(t *testing.T) {
	s := create[rulesv1.Gate](t)
	wantEqual(t, "Ready at first", gatestatus.FindCondition(s.get(), "Ready").Status, metav1.ConditionUnknown)

	w := gatestatus.NewWriter("test", gatestatus.WithClock((&clock{}).now))
	ready := func(obj *rulesv1.Gate) { gatestatus.SetCondition(obj, "Ready", metav1.ConditionTrue, "Open", "") }
	wantSince(t, 0)(gatestatus.ConditionSince(s.write(w, ready), "Ready", metav1.ConditionTrue))
	s.quiet(w, ready)
	s.write(w, clearStatus)
	s.wantJSON(`{}`)
	s.quiet(w, clearStatus)
}
