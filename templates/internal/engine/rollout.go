//go:build go1.24

package engine

import (
	"cmp"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Rollout holds the facts about a rollout, each independent of the others.
type Rollout struct {
	// Serving is whether users are being served, by any version.
	Serving bool
	// AtTarget is whether what runs is what the spec asks for.
	AtTarget bool
	// Err is what went wrong in this reconcile, if anything.
	Err error

	// Grace is how long errors may go on before they raise Degraded.
	Grace time.Duration
	// Reason replaces "Error" as the reason that Err gives to conditions.
	Reason string
	// Message is the message of Progressing, such as "Moving to 1.4.0".
	Message string
}

// The conditions of a rollout. Failing is there only while an error lasts and
// a grace period is in use. Its transition time is when that period began,
// which Degraded, being still False, has no place for.
const (
	available   = "Available"
	progressing = "Progressing"
	degraded    = "Degraded"
	failing     = "Failing"
)

// SetRollout sets the conditions of a rollout. It returns how much of the
// grace period is left, or 0 if none is running.
func (w *Writer[T, S]) SetRollout(obj *T, r Rollout) time.Duration {
	conditions := w.kind.Conditions
	set := func(name string, isTrue bool, reason, message string) {
		status := metav1.ConditionFalse
		if isTrue {
			status = metav1.ConditionTrue
		}
		conditions.Set(obj, Condition{Type: name, Status: status, Reason: reason, Message: message})
	}
	var reason, problem string
	if r.Err != nil {
		reason, problem = cmp.Or(r.Reason, "Error"), r.Err.Error()
	}
	left := w.graceLeft(obj, r)

	if r.Serving {
		set(available, true, "Serving", "")
	} else {
		set(available, false, cmp.Or(reason, "NotServing"), problem)
	}
	if r.AtTarget {
		set(progressing, false, "AtTarget", r.Message)
	} else {
		set(progressing, true, "RollingOut", r.Message)
	}
	switch {
	case r.Err == nil:
		set(degraded, false, "AsExpected", "")
	case left > 0:
		set(degraded, false, "WithinGracePeriod", problem)
	default:
		set(degraded, true, reason, problem)
	}
	if r.Err != nil && r.Grace > 0 {
		set(failing, true, reason, problem)
	} else {
		conditions.Remove(obj, failing)
	}
	return left
}

func (w *Writer[T, S]) graceLeft(obj *T, r Rollout) time.Duration {
	if r.Err == nil || r.Grace <= 0 {
		return 0
	}
	// Ask the stored status, as the caller may have rebuilt the list.
	meta := w.kind.Meta(obj)
	if n, from := w.notes.find(obj, meta); from != fromNowhere && n.objectVersion == meta.ResourceVersion {
		obj = new(T)
		*w.kind.Status(obj) = n.status
	}
	if w.kind.Conditions.Get(obj, degraded).Status == metav1.ConditionTrue {
		return 0
	}
	if c := w.kind.Conditions.Get(obj, failing); c.Status == metav1.ConditionTrue {
		return max(0, r.Grace-w.now().Sub(c.Since))
	}
	return r.Grace
}
