package condition

import (
	"fmt"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/statuskit/statuskit/internal/model/flow"
	"github.com/statuskit/statuskit/internal/model/ir"
)

// An Op is something that code does with conditions.
type Op uint8

// The operations.
const (
	Set     Op = iota + 1 // stores a condition, or some of its fields
	Remove                // takes one type out of the list
	Test                  // looks one type up
	Replace               // puts another list in place of the stored one
	Restore               // copies the times of old conditions to new ones
)

// A Trait says how, or under what circumstances, an effect comes about.
type Trait uint16

// The traits, usable as a set.
const (
	// Edit marks a Set that assigns single fields of a condition in a list.
	Edit Trait = 1 << iota
	// KeepsTime marks a Set by a setter that looks at the old condition first,
	// and a Restore that happens whenever the status is written.
	KeepsTime
	// Overwrites marks a Set or a Replace that discards the old condition's time.
	Overwrites
	// Appends marks a Set that adds an entry whether or not the type is there.
	Appends
	// Empties marks a Replace by an empty list.
	Empties
	// Refilled marks an emptied list in which conditions are then set.
	Refilled
	// Narrow marks a Test that matches on more than the type, or an append after one.
	Narrow
	// Loose marks an overwrite that any change of status, reason or message allows,
	// and a flip that may be seldom or never stored.
	Loose
	// Initial means that the condition is absent or the object is new.
	Initial
	// Occasional means that it takes a certain state of the object, such as a phase.
	Occasional
	// Flips marks a Set that a later one of the same pass gives another status.
	Flips
	// Uncertain marks a Set or a Remove that a callee does not always make.
	Uncertain
	// Timeless marks a Set through a library that does not write a time which moved alone.
	Timeless
	// Carries marks a Replace by the list of another copy of the object.
	Carries
	// Failing marks a Set that is made only after an error.
	Failing
	// Looped marks a Set that a loop makes for each of its types.
	Looped

	// hazards are the traits that make an effect a fault unless a caller guards it.
	hazards = Overwrites | Appends | Empties | Flips
)

// An Effect is an operation on conditions, in terms of constants and of the
// parameters of the function that has it. Values that the operation does not
// involve are nil.
type Effect struct {
	Op     Op
	Traits Trait
	Shape  *Shape // nil if unknown

	Type, Status, Reason, Message, Time, Generation Values
	// List is the list that the effect changes, as it was before.
	List Values
	// From is the list that a Replace puts in its place, if callers supply that.
	From Values
	// Kind is the type of the object that has the list.
	Kind Values

	// Where is the line of a hazard, or else of the code that names the type.
	Where ir.Line
	// Partner is the line of the Set that makes an effect Refilled or that it Flips with,
	// or of the removal that makes a Set overwrite.
	Partner ir.Line
	// Ignored has the rules that are suppressed at a hazard.
	Ignored []string

	entry ssa.Instruction // the innermost instruction of this package that has the effect
}

// Is reports whether the effect has any of the traits.
func (e Effect) Is(traits Trait) bool { return e.Traits&traits != 0 }

// Entry returns the innermost instruction in this package that has the effect.
func (e Effect) Entry() ssa.Instruction { return e.entry }

// stampsAlone reports whether the effect is that of a general setter that
// overwrites with the current time, whatever its callers pass.
func (e Effect) stampsAlone() bool {
	return e.Is(Overwrites) && e.Type.Open() && e.Time.All(flow.Clock)
}

// SameKind reports whether two effects may be on the same kind of object.
func (e Effect) SameKind(other Effect) bool {
	return e.Kind.Overlaps(other.Kind) && e.sameShape(other)
}

func (e Effect) sameShape(other Effect) bool {
	return e.Shape == nil || other.Shape == nil || e.Shape.Name == other.Shape.Name
}

// A Use is an effect of one instruction: an assignment, a comparison, or a call
// with the callee's parameters replaced by its arguments.
type Use struct {
	Effect
	At ssa.Instruction
	// Inherited means that a callee in this package already has this use, with
	// the same type and status.
	Inherited bool
}

// Imported reports whether the code at Where is in another package.
func (e Effect) Imported(p *flow.Package) bool { return e.Where != p.Where(ir.Pos(e.entry)) }

// A Value is one thing that a field may hold: a flow.Origin that can be part of a fact.
type Value struct {
	Kind flow.Kind // Constant, Parameter, Clock, ErrorText, JSON or Unknown; for a list also Built, or LiveRead for any stored one
	Text string    // of a constant
	// Format means that Text has verbs such as %s in place of unknown parts.
	Format bool
	Param  int
	Path   flow.Path
	Where  ir.Line
	// Callee means that a callee supplies the value, and was judged for it.
	Callee bool
}

// Values are all the things that a field may hold.
type Values []Value

var unknown = Values{{Kind: flow.Unknown}}

func constantOf(text string) Values { return Values{{Kind: flow.Constant, Text: text}} }

func (v Value) known() bool { return v.Kind == flow.Constant && !v.Format }

// Texts returns the constants among the values.
func (vs Values) Texts() []string {
	var texts []string
	for _, v := range vs {
		if v.known() && !slices.Contains(texts, v.Text) {
			texts = append(texts, v.Text)
		}
	}
	return texts
}

// Has reports whether text is among the constants.
func (vs Values) Has(text string) bool { return slices.Contains(vs.Texts(), text) }

// Known reports whether there are values, and all are constants.
func (vs Values) Known() bool {
	return len(vs) > 0 && !slices.ContainsFunc(vs, func(v Value) bool { return !v.known() })
}

// Only reports whether text is the one value.
func (vs Values) Only(text string) bool { return vs.Known() && len(vs.Texts()) == 1 && vs.Has(text) }

// May reports whether the field may hold text.
func (vs Values) May(text string) bool { return !vs.Known() || vs.Has(text) }

// Overlaps reports whether two fields may hold the same.
func (vs Values) Overlaps(other Values) bool {
	return !vs.Known() || slices.ContainsFunc(vs.Texts(), other.May)
}

// Any reports whether some value is of the kind.
func (vs Values) Any(kind flow.Kind) bool {
	return slices.ContainsFunc(vs, func(v Value) bool { return v.Kind == kind })
}

// All reports whether there are values, and each is of one of the kinds.
func (vs Values) All(kinds ...flow.Kind) bool {
	return len(vs) > 0 && !slices.ContainsFunc(vs, func(v Value) bool { return !slices.Contains(kinds, v.Kind) })
}

// Open reports whether a caller supplies some value.
func (vs Values) Open() bool { return vs.Any(flow.Parameter) }

// Fresh reports whether a list was made by the code in view.
func (vs Values) Fresh() bool { return vs.All(flow.Built, flow.Constant) }

// same reports whether two fields certainly hold the same.
func (vs Values) same(other Values) bool {
	return len(vs) == 1 && len(other) == 1 && vs.All(flow.Constant, flow.Parameter) &&
		vs[0].Kind == other[0].Kind && vs[0].Text == other[0].Text && vs[0].Param == other[0].Param && vs[0].Path == other[0].Path
}

func (vs Values) with(more ...Value) Values {
	for _, v := range more {
		if !slices.Contains(vs, v) {
			vs = append(slices.Clip(vs), v)
		}
	}
	return vs
}

// key is what the effects that a summary lists as one have in common.
func (e Effect) key() string {
	key := fmt.Sprint(e.Op, e.Traits, e.Type, e.Status, e.Reason, e.Message, e.Time, e.Generation, e.List, e.Kind, e.From)
	if e.Is(hazards) {
		key += string(e.Where)
	}
	return key
}
