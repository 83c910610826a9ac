package condition

import (
	"go/token"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/statuskit/statuskit/internal/model/flow"
	"github.com/statuskit/statuskit/internal/model/ir"
	"github.com/statuskit/statuskit/internal/model/library"
	"github.com/statuskit/statuskit/internal/model/pathcond"
)

// A state is what the tests on every way to a block have shown of objects.
type state struct {
	absent   []Values // types that were looked up and not found
	empty    bool     // a list of conditions is empty
	deleting bool
	phases   []Values // kinds whose status is in a certain state, or behind the spec
}

func (m *Model) stateAt(instr ssa.Instruction) *state {
	block := instr.Block()
	if s, ok := m.states[block]; ok {
		return s
	}
	s := &state{}
	m.states[block] = s
	if dominator := block.Idom(); dominator != nil {
		*s = *m.stateAt(dominator.Instrs[0])
	} else if sites := m.flow.RunSites(block.Parent()); len(sites) == 1 {
		*s = *m.stateAt(sites[0])
	}
	// With several ways in, each has to show something.
	all, shown := *s, true
	for _, way := range waysInto(block) {
		shown = m.learn(&all, way) && shown
	}
	if shown {
		*s = all
	}
	return s
}

// learn adds what a branch shows, and reports whether that is anything.
func (m *Model) learn(s *state, branch ir.Branch) bool {
	switch c := m.conds.Classify(branch); {
	case c.Pred == pathcond.Deleting:
		s.deleting = true
		return true
	case c.Pred == pathcond.Empty && isList(c.X):
		s.empty = true
		return true
	case c.Pred == pathcond.NotDeleting, c.Pred == pathcond.Present && isList(c.X):
		return false
	}
	operands, equal := []ssa.Value{branch.Cond}, !branch.Truth
	switch cond := branch.Cond.(type) {
	case *ssa.BinOp:
		operands, equal = []ssa.Value{cond.X, cond.Y}, HoldsEqual(branch)
		if cond.Op == token.GTR && isZero(cond.Y) {
			equal = !branch.Truth
		}
	case *ssa.Call:
		if callee := library.Callee(&cond.Call); callee != nil && callee.Name() == "IsZero" && len(cond.Call.Args) == 1 {
			operands, equal = cond.Call.Args, branch.Truth
		}
	}
	// A side branch is for one state. The main line is for all the others.
	enclosed := !m.conds.IsMainLine(branch)
	for _, operand := range operands {
		call, _ := ir.CallOf(operand)
		if call != nil && library.CallsBuiltin(call, "len") && isZero(operands[len(operands)-1]) {
			operand, call = call.Call.Args[0], nil
		}
		path := string(m.flow.PlaceOf(operand).Path)
		_, field := fieldRead(operand)
		switch {
		case OfList(operand.Type()) != nil && equal:
			s.empty = true
		case call != nil && equal && m.Callee(call).Compares == Type && len(m.UsesAt(call)) > 0:
			s.absent = append(slices.Clip(s.absent), m.UsesAt(call)[0].Type)
		case strings.HasSuffix(path, "Generation") && !equal,
			strings.Contains(path, ".Status.") && !strings.HasSuffix(path, "Generation") && !strings.Contains(path, "[]") && field == 0 && (equal || enclosed),
			strings.Contains(path, ".Annotations[]") && enclosed:
			s.phases = append(slices.Clip(s.phases), m.KindOf(operand))
		case call != nil && library.IsBool(operand.Type()) && enclosed && m.subjectOf(call) != nil:
			s.phases = append(slices.Clip(s.phases), m.KindOf(m.subjectOf(call)))
		default:
			continue
		}
		return true
	}
	return false
}

func isList(ref flow.Ref) bool {
	t := ref.Path.TypeIn(ref.Value.Type())
	return t != nil && OfList(t) != nil
}

// subjectOf returns the object that a predicate is asked about, or nil.
func (m *Model) subjectOf(call *ssa.Call) ssa.Value {
	if m.comparedBy(call) != 0 {
		return nil
	}
	for _, arg := range library.Args(&call.Call) {
		if library.IsObject(arg.Type()) {
			return arg
		}
	}
	return nil
}

// onCreated reports whether an instruction works on the answer to a Create.
func (m *Model) onCreated(instr ssa.Instruction) bool {
	for _, operand := range instr.Operands(nil) {
		if *operand == nil {
			continue
		}
		if call, _ := ir.CallOf(m.flow.PlaceOf(*operand).Root); call != nil && m.flow.ClientCall(call).Verb == library.Create {
			return true
		}
	}
	return false
}

// Absent reports whether instr runs only where a condition was not found.
func (m *Model) Absent(instr ssa.Instruction) bool {
	s := m.stateAt(instr)
	return s.empty || len(s.absent) > 0
}

// InPhase reports whether instr runs only in a certain state of an object of the kind.
func (m *Model) InPhase(instr ssa.Instruction, kind Values) bool {
	s := m.stateAt(instr)
	return s.deleting || slices.ContainsFunc(s.phases, kind.Overlaps)
}
