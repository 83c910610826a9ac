//go:build go1.24

package engine

import (
	"context"
	"slices"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Outcome says what became of an Apply, or of one try in it.
type Outcome string

// Each Apply ends in one Outcome other than Retried.
const (
	Written Outcome = "written" // the status was stored
	Skipped Outcome = "skipped" // there was nothing to write
	Retried Outcome = "retried" // someone wrote in between, and Apply sends again
	Refused Outcome = "refused" // the writer or the server said no
	Failed  Outcome = "failed"  // a request got no answer, or a server error
)

// Event is what a hook is told.
type Event[T any] struct {
	Object      *T // as passed to Apply
	Outcome     Outcome
	Err         error        // what Apply returns
	Transitions []Transition // stored, and in no other Event
}

// Transition is a change in a condition's status.
type Transition struct {
	// Path is the list that holds the condition, such as status.conditions or
	// status.parts[name="db"].conditions.
	Path string
	Type string
	// From is empty for a new condition, and To for a removed one.
	From, To        metav1.ConditionStatus
	Reason, Message string
	// Time is zero if the condition was removed or has no transition time.
	Time time.Time
}

func (w *Writer[T, S]) report(ctx context.Context, event Event[T]) {
	for _, hook := range w.hooks {
		hook(ctx, event)
	}
}

// transitions lists the conditions whose status differs between two statuses.
func (s Schema) transitions(root Shape, before, after object) []Transition {
	var found []Transition
	s.walk(root, "status", after, before, func(n node) {
		if n.Condition != nil && n.fields["status"] != n.other["status"] {
			t := n.transition()
			t.From, t.To = conditionStatus(n.other), conditionStatus(n.fields)
			t.Reason, t.Message = text(n.fields, "reason"), text(n.fields, "message")
			t.Time = ParseTime(text(n.fields, n.Condition.TransitionTime))
			found = append(found, t)
		}
	})
	s.walk(root, "status", before, after, func(n node) {
		if n.Condition != nil && n.other == nil {
			t := n.transition()
			t.From = conditionStatus(n.fields)
			found = append(found, t)
		}
	})
	return found
}

// borneOut returns those of the transitions that status shows to have happened.
func (s Schema) borneOut(root Shape, transitions []Transition, status object) []Transition {
	present := s.transitions(root, nil, status)
	return slices.DeleteFunc(slices.Clone(transitions), func(t Transition) bool {
		i := slices.IndexFunc(present, func(p Transition) bool { return p.Path == t.Path && p.Type == t.Type })
		if i < 0 {
			return t.To != ""
		}
		return present[i].To != t.To || !present[i].Time.Equal(t.Time)
	})
}

func (n node) transition() Transition {
	t := Transition{Path: n.path, Type: text(n.fields, "type")}
	// The keys of a condition begin with its type, and a quote in a value is escaped.
	if i := strings.LastIndex(n.path, `[type="`); i >= 0 && strings.HasSuffix(n.path, "]") {
		t.Path = n.path[:i]
	}
	return t
}

func conditionStatus(condition object) metav1.ConditionStatus {
	return metav1.ConditionStatus(text(condition, "status"))
}

func text(fields object, name string) string {
	value, _ := fields[name].(string)
	return value
}
