package writer

import (
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/intstr"

	v1 "github.com/statuskit/statuskit/test/writer/api/v1"
	"github.com/statuskit/statuskit/test/writer/status/widgetstatus"
)

// TestRandomStatuses takes one Widget through random statuses, written in turn
// by two generated writers and by UpdateStatus, so that the server's record of
// who owns what gets as tangled as it can.
func TestRandomStatuses(t *testing.T) {
	throughBothClients(t, func(t *testing.T, r *rig) {
		random, w := rand.New(rand.NewPCG(*historySeed, uint64(len(t.Name())))), r.widget()
		want := v1.WidgetStatus{ObservedGeneration: 1}
		for step := range *historySteps / 2 {
			before := toJSON(t, want)
			for range 1 + random.IntN(3) {
				scramble(random, &want)
			}
			set := func(w *v1.Widget) { w.Status = *want.DeepCopy() }
			if random.IntN(5) == 0 {
				w = r.updateStatus(w, set)
				continue
			}
			writer := widgetstatus.NewWriter(oneOf(random, manager, manager, "other"))
			err := r.apply(writer, begin(writer, w, set))
			w = r.live(w)
			if got := toJSON(t, inOrder(w.Status)); err != nil || got != toJSON(t, want) {
				t.Fatalf("step %d: error %v\nbefore %s\nset    %s\nstored %s", step, err, before, toJSON(t, want), got)
			}
			r.wantRequests(2)
			r.reconcile(widgetstatus.NewWriter(manager), w, set)
			r.wantRequests(0)
		}
	})
}

func oneOf[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }

// someOf keeps the order of choices, and gives nil for none.
func someOf[T any](random *rand.Rand, choices ...T) (some []T) {
	for _, choice := range choices {
		if random.IntN(2) == 0 {
			some = append(some, choice)
		}
	}
	return some
}

// scramble gives one field a random value.
func scramble(random *rand.Rand, s *v1.WidgetStatus) {
	text := func() string { return oneOf(random, "", "a", "b") }
	conditions := func() []metav1.Condition {
		all := []metav1.Condition{condition("A", "True", longAgo), condition("B", "False", longAgo)}
		all[0].Message, all[1].ObservedGeneration = text(), oneOf[int64](random, 0, 1)
		return someOf(random, all...)
	}
	member := func(zone string) v1.Member {
		return v1.Member{Name: "m", Zone: zone, Version: text(), Conditions: conditions()}
	}
	raw := func(json string) *runtime.RawExtension { return &runtime.RawExtension{Raw: []byte(json)} }
	oneOf(random,
		func() { s.Phase = text() },
		func() { s.Count = oneOf[int64](random, 0, 1, math.MaxInt64, math.MinInt64) },
		func() { s.Conditions = conditions() },
		func() { s.Paused = oneOf(random, nil, new(false), new(true)) },
		func() { s.Names = someOf(random, text(), text(), text()) },
		func() { s.Tags = someOf(random, "", "x", "y") },
		func() { s.Peers = someOf(random, "p", "q") },
		func() {
			s.Notes = map[string]string{}
			for _, key := range someOf(random, 1, 2) {
				s.Notes[strconv.Itoa(key)] = text()
			}
		},
		func() {
			s.Endpoint = oneOf(random, nil, &v1.Endpoint{Host: text(), Port: oneOf[int32](random, 80, 81)})
		},
		func() { s.Detail = v1.Detail{Left: text(), Right: text()} },
		func() { s.Marker = oneOf(random, nil, &v1.Detail{}, &v1.Detail{Left: text()}) },
		func() { s.Started = oneOf(random, metav1.Time{}, longAgo) },
		func() { s.Surge = oneOf(random, nil, new(intstr.FromInt32(0)), new(intstr.FromString(text()))) },
		func() {
			s.Extra = oneOf(random, nil, raw(`{}`), raw(`{"a":{}}`), raw(`{"a":{"b":1}}`), raw(`{"a":{"c":[]}}`), raw(`{"a":[{"b":1},{}]}`),
				raw(`{"a":[]}`), raw(`{"a":1}`), raw(`{"a":"1","d":1.5}`), raw(`{"a":null}`), raw(`{"a":{"b":null}}`))
		},
		func() { s.Members = someOf(random, member(""), member("east"), member("west")) },
	)()
}

// inOrder sorts the lists in which order means nothing.
func inOrder(status v1.WidgetStatus) v1.WidgetStatus {
	s := *status.DeepCopy()
	byType := func(a, b metav1.Condition) int { return strings.Compare(a.Type, b.Type) }
	slices.Sort(s.Tags)
	slices.SortFunc(s.Conditions, byType)
	slices.SortFunc(s.Members, func(a, b v1.Member) int { return strings.Compare(a.Zone, b.Zone) })
	for _, member := range s.Members {
		slices.SortFunc(member.Conditions, byType)
	}
	if len(s.Peers) == 0 {
		s.Peers = nil
	}
	return s
}
