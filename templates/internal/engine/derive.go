//go:build go1.24

package engine

import (
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Condition is a condition of any Go type.
type Condition struct {
	Type            string
	Status          metav1.ConditionStatus // empty if the condition is not there
	Reason, Message string
	Outdated        bool // it was set for an older generation
	Since           time.Time
}

// Conditions is what markers declare about the conditions of a T.
type Conditions[T any] struct {
	Field  string // the JSON name of the list
	Get    func(obj *T, conditionType string) Condition
	Set    func(obj *T, c Condition)
	Remove func(obj *T, conditionType string)

	Declared  []string
	Summaries []Summary // each after those that it depends on
}

// Summary is a condition that is True when all of its dependencies are healthy.
type Summary struct {
	Type      string
	Reason    string // for when it is True
	DependsOn []Dependency
}

// Dependency is a condition and the status in which it is healthy.
type Dependency struct {
	Type    string
	Healthy metav1.ConditionStatus
}

// The reasons that the writer gives to conditions that it derives.
const (
	ReasonPending  = "Pending"
	ReasonOutdated = "Outdated"
)

// derive adds the owned conditions that are missing, and sets the owned summaries.
func (cs *Conditions[T]) derive(obj *T, owned *ownership) {
	if cs == nil {
		return
	}
	for _, name := range cs.Declared {
		if owned.ownsCondition(cs.Field, name) && cs.Get(obj, name).Status == "" {
			cs.Set(obj, Condition{Type: name, Status: metav1.ConditionUnknown, Reason: ReasonPending, Message: "Not checked yet"})
		}
	}
	for _, summary := range cs.Summaries {
		if owned.ownsCondition(cs.Field, summary.Type) {
			cs.Set(obj, cs.summarize(obj, summary))
		}
	}
}

// inputs returns the conditions that the owned summaries are worked out from.
func (cs *Conditions[T]) inputs(owned *ownership) (inputs selectors) {
	if cs == nil {
		return nil
	}
	for _, summary := range cs.Summaries {
		if owned.ownsCondition(cs.Field, summary.Type) {
			for _, dependency := range summary.DependsOn {
				inputs = append(inputs, selector{field: cs.Field, keys: object{"type": dependency.Type}})
			}
		}
	}
	return inputs
}

// summarize is False for the first dependency that is known to be unhealthy, or
// else Unknown for the first that is not known to be healthy.
func (cs *Conditions[T]) summarize(obj *T, summary Summary) Condition {
	result := Condition{Type: summary.Type, Status: metav1.ConditionTrue, Reason: summary.Reason}
	for _, dependency := range summary.DependsOn {
		c := cs.Get(obj, dependency.Type)
		known := c.Status == metav1.ConditionTrue || c.Status == metav1.ConditionFalse
		switch {
		case known && !c.Outdated && c.Status == dependency.Healthy:
			continue
		case known && !c.Outdated:
			return c.holdBack(summary.Type, metav1.ConditionFalse)
		case result.Status != metav1.ConditionTrue:
			continue
		case c.Status == "":
			c = Condition{Type: dependency.Type, Status: metav1.ConditionUnknown, Message: "Not checked yet"}
		case known:
			c.Reason, c.Message = ReasonOutdated, "Not checked for this generation yet"
		}
		result = c.holdBack(summary.Type, metav1.ConditionUnknown)
	}
	return result
}

// holdBack returns the summary that c keeps from being True.
func (c Condition) holdBack(summary string, status metav1.ConditionStatus) Condition {
	result := Condition{Type: summary, Status: status, Reason: c.Reason, Message: c.Type + " is " + string(c.Status)}
	if c.Reason == "" {
		result.Reason = ReasonPending
	}
	if c.Message != "" {
		result.Message += ": " + c.Message
	}
	return result
}
