package effect

import (
	"slices"
	"strconv"

	"golang.org/x/tools/go/ssa"

	"github.com/statuskit/statuskit/internal/model/flow"
	"github.com/statuskit/statuskit/internal/model/ir"
	"github.com/statuskit/statuskit/internal/model/library"
	"github.com/statuskit/statuskit/internal/model/object"
	"github.com/statuskit/statuskit/internal/model/pathcond"
)

// Recurrence says how often a write is sent, once nothing changes any more.
type Recurrence uint8

// The degrees of recurrence. The tests on the way to a write can only raise it.
const (
	// EveryPass means that nothing on the way depends on whether there is anything to write.
	EveryPass Recurrence = iota
	// Occasional means that it takes an event, or a state that does not last.
	Occasional
	// Guarded means that a test of whether the object changed decides it, or that it is never reached.
	Guarded
)

// A Test is an outcome that decides a write, with the roles that its form lets it have.
type Test struct {
	Roles Role
	Deps  pathcond.CondDeps
}

// A Role is a way in which a test can keep a write from repeating.
type Role uint16

// The roles, and what qualifies them, usable as a set.
const (
	guards   Role = 1 << iota // it may ask whether the write is needless
	tracks                    // it may ask how far a state machine has come
	differs                   // it may be the unequal outcome of a comparison
	operator                  // it is a comparison, and no flag
	foreign                   // it looks at objects of other kinds
	iterates                  // it is a loop's
	deletes                   // it says that an object is being deleted
	needsOn                   // it is a parameter, which has to be true
	needsOff                  // or false
)

// maxOpen is how many tests a write leaves to its callers, one by one. Further
// ones are judged by what any caller passes.
const maxOpen = 8

// withTests applies the conditions at an instruction to a write.
func (p writes) withTests(w Write, at ssa.Instruction) Write {
	s := p.situationAt(at)
	w.Failing, w.Deleting = w.Failing || s.failing, w.Deleting || s.deleting
	if w.Recurrence == Guarded {
		w.Open = nil
		return w
	}
	for _, flag := range s.flags {
		w = p.requiring(w, flag.Cond, flag.Truth, flag.If)
	}
	for _, test := range s.tests {
		w = p.judge(w, Test{p.rolesOf(test, w), p.conds.LocalDeps(test.Cond)})
	}
	if w.Recurrence == EveryPass && p.isOccasional(w, at) {
		w.Recurrence = Occasional
	}
	return w
}

// liftTests judges the open tests by the arguments of one call.
func (p writes) liftTests(w Write, hop ir.Hop) Write {
	open := w.Open
	w.Open = nil
	for _, test := range open {
		if test.Roles&(needsOn|needsOff) == 0 {
			w = p.judge(w, Test{test.Roles, p.conds.Bind(test.Deps.Inputs, hop)})
		} else if arg, bound := p.flow.Arg(hop, test.Deps.Inputs[0].Param); arg != nil {
			w = p.requiring(w, arg, test.Roles&needsOn != 0, hop.At)
		} else if !bound {
			w = p.judge(w, test)
		}
	}
	return w
}

func (p writes) closeTests(w Write, fn *ssa.Function) Write {
	open := w.Open
	w.Open = nil
	for _, test := range open {
		if slices.ContainsFunc(test.Deps.Inputs, func(in pathcond.Input) bool { return !p.flow.InScope(in.Param, fn) }) {
			test.Deps = p.conds.Resolve(test.Deps)
		}
		w = p.judge(w, test)
	}
	return w
}

// requiring notes that a write is only reached if a flag has some value.
func (p writes) requiring(w Write, flag ssa.Value, truth bool, at ssa.Instruction) Write {
	origins := p.flow.Origins(flag, "", at)
	if len(origins) != 1 {
		return w
	}
	if slot, ok := p.slotOf(origins[0]); ok && slot.Path == "" {
		role := map[bool]Role{true: needsOn, false: needsOff}[truth]
		return p.judge(w, Test{role, pathcond.CondDeps{Inputs: []pathcond.Input{{Param: slot.Param}}}})
	}
	if origins[0].Literal == strconv.FormatBool(!truth) {
		w.Recurrence, w.Open = Guarded, nil
	}
	return w
}

// judge applies what a test is known to look at, and leaves the rest open.
func (p writes) judge(w Write, test Test) Write {
	if len(w.Open) == maxOpen {
		test.Deps = p.conds.Resolve(test.Deps)
	}
	if slices.ContainsFunc(test.Deps.Readings, func(r pathcond.Reading) bool { return !r.Concerns(w.Kind) }) {
		test.Roles |= foreign
	}
	if w.Recurrence = max(w.Recurrence, p.recurrenceUnder(w, test)); w.Recurrence == Guarded {
		w.Open = nil
		return w
	}
	if built := (Write{Kind: w.Kind, Changes: anyChange}); !w.Status && w.Object.Source == Given {
		w.IfBuilt = max(w.IfBuilt, p.recurrenceUnder(built, test))
	}
	test.Deps = pathcond.CondDeps{Inputs: test.Deps.Inputs}
	known := func(other Test) bool {
		return other.Roles == test.Roles && slices.Equal(other.Deps.Inputs, test.Deps.Inputs)
	}
	if len(test.Deps.Inputs) > 0 && !slices.ContainsFunc(w.Open, known) {
		w.Open = append(slices.Clip(w.Open), test)
	}
	return w
}

func (p writes) recurrenceUnder(w Write, test Test) Recurrence {
	has := func(role Role) bool { return test.Roles&role != 0 }
	reads := func(is func(pathcond.Reading) bool) bool { return slices.ContainsFunc(test.Deps.Readings, is) }
	// A flag that comes from objects of other kinds says nothing of this one.
	remembers := test.Deps.Opaque && (has(operator) || !has(foreign))
	tellsNeedless := func(r pathcond.Reading) bool {
		// A list is made of whole objects, which says nothing of how they were picked.
		return (!has(iterates) || r.Path != flow.Whole || r.Compared) && w.guardedBy(r)
	}
	// Controllers keep their own progress in the status of custom resources.
	tellsProgress := func(r pathcond.Reading) bool {
		if r.Path.Within(flow.Metadata + ".DeletionTimestamp") {
			return has(deletes) && !r.Concerns(w.Kind)
		}
		return r.Path.Within(flow.Status) && r.Kind != "" && !library.IsBuiltIn(r.Kind)
	}
	// A comparison about another object is no guard, but it seldom finds a difference.
	compares := func(r pathcond.Reading) bool { return r.Compared && !slices.ContainsFunc(unchanging, r.Path.Within) }
	switch {
	case has(guards) && (remembers || reads(tellsNeedless)):
		return Guarded
	case has(tracks) && reads(tellsProgress), has(differs) && (test.Deps.Opaque || reads(compares)):
		return Occasional
	}
	return EveryPass
}

func (p writes) rolesOf(test pathcond.Cond, w Write) Role {
	var roles Role
	add := func(role Role, applies bool) {
		if applies {
			roles |= role
		}
	}
	lasts, idle := p.staysPresent(test, w), p.otherwiseWrites(test)
	tested, _ := test.NilTest()
	_, isOperator := test.Cond.(*ssa.BinOp)
	add(guards, !lasts && (tested == nil || !isOtherKind(tested, w)))
	add(tracks, !lasts && !idle)
	add(differs, tested == nil && !idle && mayDiffer(test))
	add(operator, isOperator)
	add(iterates, test.Pred == pathcond.Iterating)
	add(deletes, test.Pred == pathcond.Deleting || test.Pred == pathcond.Opaque && test.Truth)
	return roles
}

// staysPresent reports whether an outcome says that a part of the status is set,
// and the write does not clear it.
func (p writes) staysPresent(test pathcond.Cond, w Write) bool {
	if test.Pred != pathcond.Present || !w.Status || len(w.Changes) == 0 {
		return false
	}
	part, ok := object.PartOf(p.flow, test.X.Value, test.X.Path)
	return ok && part.Path.Within(flow.Status) &&
		!slices.ContainsFunc(w.Changes, func(c Change) bool { return part.Path.Within(c.Path) && (!c.Fills || c.Path != part.Path) })
}

func isOtherKind(v ssa.Value, w Write) bool {
	kind := object.Kind(v.Type())
	return w.Kind != "" && kind != nil && object.KindName(kind) != w.Kind
}

// otherwiseWrites reports whether an outcome is the way past "if changed { write; return }".
func (p writes) otherwiseWrites(test pathcond.Cond) bool {
	other := test.Other().Taken()
	sends := func(call ssa.CallInstruction) bool {
		return other.Dominates(call.Block()) && p.flow.Together(other.Instrs[0], call)
	}
	return !test.Truth && p.conds.IsMainLine(test.Branch) && slices.ContainsFunc(p.activityOf(other.Parent()).sending, sends)
}

// mayDiffer reports whether an outcome can mean that two values are not equal. A
// comparison with a constant may be of a difference that was worked out before.
func mayDiffer(test pathcond.Cond) bool {
	if operator, ok := test.Cond.(*ssa.BinOp); ok {
		_, left := operator.X.(*ssa.Const)
		_, right := operator.Y.(*ssa.Const)
		return left || right || test.Pred == pathcond.Differs
	}
	return test.Pred != pathcond.Equal
}

// unchanging lists what no write changes.
var unchanging = []flow.Path{
	"*.TypeMeta", flow.Metadata + ".Name", flow.Metadata + ".Namespace", flow.Metadata + ".UID",
	flow.Metadata + ".CreationTimestamp", flow.Metadata + ".DeletionTimestamp",
}

// guardedBy reports whether a look at an object can tell that the write is needless.
func (w Write) guardedBy(r pathcond.Reading) bool {
	switch {
	case !r.Concerns(w.Kind) || slices.ContainsFunc(unchanging, r.Path.Within):
		return false
	case w.Kind == "" && r.Kind != "" && !r.Compared && r.Path.Overlaps(flow.Spec):
		return false // the owner, which says what to build
	case r.Path == flow.Whole || r.Path.Within("*.Object"):
		return true
	case r.Path == flow.Metadata+".Generation" || r.Path == flow.ResourceVersion:
		return r.Compared
	case w.Status != r.Path.Within(flow.Status):
		return !w.Status && r.Compared
	case r.Compared || len(w.Changes) == 0:
		return true
	}
	return slices.ContainsFunc(w.Changes, func(c Change) bool {
		return c.Path.Overlaps(r.Path) && (c.Key == "" || r.Key == "" || c.Key == r.Key)
	})
}
