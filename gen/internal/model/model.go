// Package model is what statusgen knows about a kind once its packages are
// loaded, and all that the emitter sees.
package model

import (
	"fmt"
	"go/token"
	"go/types"
	"regexp"
	"slices"
	"unicode/utf8"
)

// Kind is a type of object with a status.
type Kind struct {
	Pos            token.Position
	Type           *types.TypeName
	Group, Version string
	Package        string // the name of the generated package
	OutputPath     string // the import path of the directory that holds it

	Meta   Access // of the ObjectMeta
	Status *Field

	Declared  []Declared
	Summaries []Summary // each after those that it depends on
	Rollout   *token.Position

	ApplyConfiguration *ApplyConfiguration
}

// Name is the kind's name in the API, and that of its Go type.
func (k *Kind) Name() string { return k.Type.Name() }

// APIVersion is the group and version as an object spells them.
func (k *Kind) APIVersion() string {
	if k.Group == "" {
		return k.Version
	}
	return k.Group + "/" + k.Version
}

// Value describes a Go type by its JSON form. If Struct, List and Map are all
// nil, it is a scalar or has an encoding of its own.
type Value struct {
	Type    types.Type // with no pointer
	Pointer bool

	Struct  *Struct
	List    *Value
	Map     *Value
	Time    TimeType
	Wrapped bool // the time is not of a metav1 type, though its JSON is

	Keys        []string // JSON names of the fields that tell a list's entries apart
	KeysGuessed bool     // no marker names them
	Merged      bool     // +listType=map
}

// TimeType says whether a value is a time, and how exact.
type TimeType int

// The time types, coarsest first.
const (
	NotTime   TimeType = iota
	Time               // like metav1.Time
	MicroTime          // like metav1.MicroTime
)

// Basic returns the properties of a boolean, number or string, and 0 for anything else.
func (v Value) Basic() types.BasicInfo {
	if basic, ok := v.Type.Underlying().(*types.Basic); ok {
		return basic.Info()
	}
	return 0
}

// Struct is a Go struct, with the fields of embedded ones in line. Structs may form cycles.
type Struct struct {
	Name      string // unique in a Kind
	Type      types.Type
	Fields    []*Field
	Condition *Condition // nil unless the struct is a condition
}

// Field returns the field with this JSON name, or nil.
func (s *Struct) Field(json string) *Field {
	if i := slices.IndexFunc(s.Fields, func(f *Field) bool { return f.JSON == json }); i >= 0 {
		return s.Fields[i]
	}
	return nil
}

// Conditions returns the struct's list of conditions, or nil: the one called
// conditions, or else the only one.
func (s *Struct) Conditions() *Field {
	var lists []*Field
	for _, f := range s.Fields {
		if f.Condition() == nil || f.Pointer {
			continue
		}
		if f.JSON == "conditions" {
			return f
		}
		lists = append(lists, f)
	}
	if len(lists) == 1 {
		return lists[0]
	}
	return nil
}

// Field is a field of a struct.
type Field struct {
	Value
	Access
	Pos    token.Position
	JSON   string
	GoName string

	Required bool
	Nullable bool
	OmitZero bool   // optional, and not valid at its zero value, which encoding/json would write
	Default  string // as JSON
	Text     Text
	Since    string // the JSON name of the sibling whose last change this field holds
	SincePos token.Position
}

// Condition describes the entries of a list of conditions. It is nil for any other field.
func (f *Field) Condition() *Condition {
	if f.List == nil || f.List.Struct == nil {
		return nil
	}
	return f.List.Struct.Condition
}

// Access says how Go code gets from a struct to one of its fields.
type Access struct {
	Selector []string
	Pointers []Pointer // embedded on the way, outermost first
}

// Pointer is an embedded struct that may be nil.
type Pointer struct {
	Selector []string
	Elem     types.Type
}

// Condition holds the fields of a condition struct. All but Type and Status may be nil.
type Condition struct {
	Type, Status, Reason, Message *Field
	TransitionTime, Generation    *Field
	UpdateTimes                   []*Field
}

// Text is what the schema demands of a string.
type Text struct {
	NotEmpty  bool
	MaxLength int
	Pattern   *regexp.Regexp
	Enum      []string
}

// Check returns why the server would reject s.
func (t Text) Check(s string) error {
	switch {
	case s == "":
		return fmt.Errorf("it is empty")
	case t.MaxLength > 0 && utf8.RuneCountInString(s) > t.MaxLength:
		return fmt.Errorf("it is longer than %d characters", t.MaxLength)
	case t.Pattern != nil && !t.Pattern.MatchString(s):
		return fmt.Errorf("it does not match %s", t.Pattern)
	case t.Enum != nil && !slices.Contains(t.Enum, s):
		return fmt.Errorf("it is not one of %q", t.Enum)
	}
	return nil
}

// Declared is a condition that a marker declares.
type Declared struct {
	Pos     token.Position
	Type    string
	GoName  string // empty unless the marker gives one
	Doc     string
	Reasons []string
}

// Summary is a condition that follows from others.
type Summary struct {
	Declared
	Reason    string
	DependsOn []string // healthy when True
	Unless    []string // healthy when False
}

// RolloutTypes are the conditions of a rollout that are always there.
var RolloutTypes = []string{"Available", "Progressing", "Degraded"}

// RolloutFailing is the condition that times a rollout's grace period.
const RolloutFailing = "Failing"

// ApplyConfiguration is where a kind's apply configuration is.
type ApplyConfiguration struct {
	Package    *types.Package
	Namespaced bool
}

// Errorf returns an error in the form that editors can jump to.
func Errorf(pos token.Position, format string, args ...any) error {
	return fmt.Errorf("%s: %w", pos, fmt.Errorf(format, args...))
}
