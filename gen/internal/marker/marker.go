// Package marker parses +statusgen: comments.
package marker

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"sigs.k8s.io/controller-tools/pkg/loader"
	"sigs.k8s.io/controller-tools/pkg/markers"
)

// Marker is a Condition, Summary, Rollout, Since or List.
type Marker interface {
	// Target returns the kind and the path of the field that the marker names.
	// They are empty in a marker that stands on what it describes.
	Target() (kind, field string)
	// OnField reports whether the marker describes a field, not a kind.
	OnField() bool
}

// Condition declares a condition and its reasons.
type Condition struct {
	Type    string
	Reasons []string
	Name    string `marker:",optional"`
	Doc     string `marker:",optional"`
	Kind    string `marker:",optional"`
}

// Summary declares a condition that follows from others.
type Summary struct {
	Type      string   `marker:",optional"`
	DependsOn []string `marker:",optional"`
	Unless    []string `marker:",optional"`
	Reason    string   `marker:",optional"`
	Name      string   `marker:",optional"`
	Doc       string   `marker:",optional"`
	Kind      string   `marker:",optional"`
}

// Rollout declares Available, Progressing and Degraded.
type Rollout struct {
	Kind string `marker:",optional"`
}

// Since makes a time field hold the moment when a sibling last changed.
type Since struct {
	Of    string
	Kind  string `marker:",optional"`
	Field string `marker:",optional"`
}

// List names the keys of a list without changing its schema.
type List struct {
	Keys  []string
	Kind  string `marker:",optional"`
	Field string `marker:",optional"`
}

func (m Condition) Target() (kind, field string) { return m.Kind, "" }
func (m Summary) Target() (kind, field string)   { return m.Kind, "" }
func (m Rollout) Target() (kind, field string)   { return m.Kind, "" }
func (m Since) Target() (kind, field string)     { return m.Kind, m.Field }
func (m List) Target() (kind, field string)      { return m.Kind, m.Field }

func (Condition) OnField() bool { return false }
func (Summary) OnField() bool   { return false }
func (Rollout) OnField() bool   { return false }
func (Since) OnField() bool     { return true }
func (List) OnField() bool      { return true }

const prefix = "+statusgen:"

var byName = map[string]Marker{"condition": Condition{}, "summary": Summary{}, "rollout": Rollout{}, "since": Since{}, "list": List{}}

// Parse parses a // comment. It returns nil, nil for one that is not meant as a
// statusgen marker, and an error for one that seems to be and is wrong.
func Parse(comment string) (Marker, error) {
	text, isLine := strings.CutPrefix(comment, "//")
	text = strings.TrimSpace(text)
	if !isLine || !meantForUs(text) {
		return nil, nil
	}
	head, _, hasValue := strings.Cut(text, "=")
	name, argument, _ := strings.Cut(strings.TrimPrefix(head, prefix), ":")
	zero := byName[name]
	if zero == nil {
		names := slices.Sorted(maps.Keys(byName))
		return nil, fmt.Errorf("unknown marker %q; the markers are %s%s", head, prefix, strings.Join(names, ", "+prefix))
	}
	if head != prefix+name && (!hasValue || argument == "" || strings.Contains(argument, ":")) || head == prefix+name && hasValue {
		return nil, fmt.Errorf("%s%s takes arguments in the form %[1]s%[2]s:name=value,name=value", prefix, name)
	}
	definition, err := markers.MakeDefinition(prefix[1:]+name, markers.DescribesPackage, zero)
	if err != nil {
		return nil, err
	}
	value, err := definition.Parse(text)
	if err != nil {
		arguments := slices.Sorted(maps.Keys(definition.Fields))
		return nil, fmt.Errorf("%s%s: %s (its arguments are %s)", prefix, name, describe(err), strings.Join(arguments, ", "))
	}
	m := value.(Marker)
	if kind, field := m.Target(); m.OnField() && (kind == "") != (field == "") {
		return nil, fmt.Errorf("%s%s needs both kind and field, or neither", prefix, name)
	}
	return m, nil
}

// meantForUs also accepts near misses such as +statusGen: and + statusgen:.
func meantForUs(text string) bool {
	rest, ok := strings.CutPrefix(text, "+")
	if !ok {
		return false
	}
	tool, _, hasColon := strings.Cut(rest, ":")
	tool = strings.ToLower(strings.NewReplacer("-", "", "_", "", " ", "").Replace(tool))
	return tool == "statusgen" && (hasColon || rest == "statusgen")
}

// describe returns the first cause in one of controller-tools' errors. The rest
// follow from it, except for missing arguments, which come in random order.
func describe(err error) string {
	var list loader.ErrList
	if !errors.As(err, &list) {
		return err.Error()
	}
	var causes []string
	for _, err := range list {
		cause := err.Error()
		if scan, ok := errors.AsType[*markers.ScannerError](err); ok {
			cause = scan.Msg
		}
		if !strings.HasPrefix(cause, "missing argument") {
			return cause
		}
		causes = append(causes, cause)
	}
	slices.Sort(causes)
	return strings.Join(causes, ", ")
}
