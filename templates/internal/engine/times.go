//go:build go1.24

package engine

import (
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// carryTimes gives whatever has not changed its stored time, and takes the time
// away from whatever has, for stampTimes to fill. A transition keeps a new time
// of the caller's if trustCaller is set.
func (s Schema) carryTimes(n node, trustCaller bool) {
	carry := func(name string, unchanged bool) {
		if stored, ok := n.other[name]; ok && unchanged {
			n.fields[name] = stored
		} else {
			delete(n.fields, name)
		}
	}
	//statusgen:if Since
	for name, field := range n.Fields {
		if field.Since != "" {
			carry(name, s.equal(n.Fields[field.Since], n.fields[field.Since], n.other[field.Since]))
		}
	}
	//statusgen:if Condition
	if rules := n.Condition; rules != nil {
		unchanged := n.other != nil && n.fields["status"] == n.other["status"]
		if name := rules.TransitionTime; name != "" && (unchanged || !trustCaller || n.fields[name] == n.other[name]) {
			carry(name, unchanged)
		}
		for _, name := range rules.UpdateTimes {
			if noTime(n.fields[name]) {
				carry(name, unchanged && n.fields["reason"] == n.other["reason"] && n.fields["message"] == n.other["message"])
			}
		}
	}
}

// stampTimes sets the times that are missing.
func (s Schema) stampTimes(n node, now time.Time) {
	stamp := func(name string) {
		if name == "" || !noTime(n.fields[name]) {
			return
		}
		layout := time.RFC3339
		if n.Fields[name].Micro {
			layout = metav1.RFC3339Micro
		}
		n.fields[name] = now.UTC().Format(layout)
	}
	//statusgen:if Since
	for name, field := range n.Fields {
		// A sibling that never had a value has never changed.
		if field.Since != "" && (field.Required || n.fields[field.Since] != nil || n.other[field.Since] != nil) {
			stamp(name)
		}
	}
	//statusgen:if Condition
	if n.Condition != nil {
		stamp(n.Condition.TransitionTime)
		for _, name := range n.Condition.UpdateTimes {
			stamp(name)
		}
	}
}

// noTime reports whether value is the wire form of a zero metav1.Time, string or time.Time.
func noTime(value any) bool { return value == nil || value == "" || value == "0001-01-01T00:00:00Z" }

// WrapTime sets a field whose JSON is that of a time, whatever its Go type.
func WrapTime[W any](field *W, t time.Time) {
	var wrapped W
	if !t.IsZero() {
		_ = convert(t.UTC().Format(metav1.RFC3339Micro), &wrapped) // if this fails, the Writer fills the time in
	}
	*field = wrapped
}

// UnwrapTime reads a field that WrapTime can set.
func UnwrapTime[W any](field *W) time.Time {
	var text string
	_ = convert(field, &text) // leaves "", which is no time
	return ParseTime(text)
}

// ParseTime reads a time as the API writes it. Anything else is the zero time.
func ParseTime(text string) time.Time {
	t, err := time.Parse(time.RFC3339, text)
	if err != nil {
		return time.Time{}
	}
	return t
}
