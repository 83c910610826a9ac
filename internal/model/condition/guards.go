package condition

import (
	"go/token"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/statuskit/statuskit/internal/model/ir"
	"github.com/statuskit/statuskit/internal/model/library"
)

// A Guard is how closely code is tied to a change of a condition.
type Guard uint8

// The guards.
const (
	NoGuard       Guard = iota
	AnyChange           // a test of the status, or of the reason or message
	StatusChanged       // a test of the status alone
)

// GuardOf returns the best test of a condition that decides whether instr runs.
func (m *Model) GuardOf(instr ssa.Instruction) Guard {
	tested := m.Tested(instr)
	if !tested.Has(Status | Reason | Message) {
		return NoGuard
	}
	if !tested.Has(Reason | Message) {
		return StatusChanged
	}
	for _, branch := range m.flow.DominatingConds(instr) {
		if fields := m.examines(branch.Cond); fields.Has(Status) && !fields.Has(Reason|Message) && !HoldsEqual(branch) {
			return StatusChanged
		}
	}
	return AnyChange
}

// HoldsEqual reports whether the branch is the equal outcome of a comparison.
func HoldsEqual(branch ir.Branch) bool {
	test, ok := branch.Cond.(*ssa.BinOp)
	return ok && (test.Op == token.EQL || test.Op == token.NEQ) && branch.Truth == (test.Op == token.EQL)
}

// Tested returns the fields of conditions on which it depends whether instr runs.
func (m *Model) Tested(instr ssa.Instruction) Field {
	tested, ok := m.guards[instr.Block()]
	if ok {
		return tested
	}
	m.guards[instr.Block()] = 0
	for _, branch := range m.flow.ControlDeps(instr) {
		tested |= m.examines(branch.Cond)
	}
	for _, site := range m.flow.RunSites(instr.Parent()) {
		if _, isCall := site.(ssa.CallInstruction); isCall {
			tested |= m.Tested(site)
		}
	}
	m.guards[instr.Block()] = tested
	return tested
}

// examines returns the fields of conditions that were compared to arrive at v.
func (m *Model) examines(v ssa.Value) Field {
	fields, ok := m.examined[v]
	if ok || library.IsError(v.Type()) {
		return fields
	}
	m.examined[v] = 0
	if _, fields = fieldRead(v); fields == 0 {
		fields = m.examinesDefinition(v)
	}
	m.examined[v] = fields
	return fields
}

func (m *Model) examinesDefinition(v ssa.Value) (fields Field) {
	switch v := v.(type) {
	case *ssa.BinOp:
		return m.examines(v.X) | m.examines(v.Y) | wholeFields(v.X)
	case *ssa.Extract:
		return m.examines(v.Tuple)
	case *ssa.ChangeType:
		return m.examines(v.X)
	case *ssa.Lookup:
		if _, key := fieldRead(v.Index); key == Type || m.keyedByType(v.X) {
			return Type
		}
	case *ssa.Phi:
		for i, edge := range v.Edges {
			fields |= m.examines(edge)
			if step, ok := edge.(*ssa.BinOp); ok && step.Op == token.ADD {
				continue // a loop's counter goes up whichever way the body took
			}
			for _, branch := range m.Chooses(v, i) {
				fields |= m.examines(branch.Cond)
			}
		}
	case *ssa.UnOp:
		if v.Op != token.MUL {
			return m.examines(v.X)
		}
		if library.IsBool(v.Type()) { // a flag in memory
			for _, store := range m.flow.Reaching(v.X, "*", v) {
				fields |= m.Tested(store.Inner)
				if store.Value != nil {
					fields |= m.examines(store.Value)
				}
			}
		}
	case *ssa.Call:
		fields = m.Callee(v).Compares | m.comparedBy(v)
		for _, arg := range v.Call.Args {
			if closure, ok := arg.(*ssa.MakeClosure); ok {
				arg = closure.Fn
			}
			if _, field := FieldAt(arg); field != 0 {
				fields |= field
			} else if predicate, ok := arg.(*ssa.Function); ok {
				fields |= m.examinesResults(predicate)
			} else if _, builtin := v.Call.Value.(*ssa.Builtin); builtin || library.IsString(arg.Type()) {
				fields |= m.examines(arg)
			}
		}
		for _, call := range m.flow.Callees(v) {
			if call.Callee == nil && call.Body != nil {
				fields |= m.examinesResults(call.Body)
			}
		}
	}
	return fields
}

func (m *Model) examinesResults(fn *ssa.Function) (fields Field) {
	for _, ret := range ir.Returns(fn) {
		fields |= m.Tested(ret)
		for _, result := range ret.Results {
			fields |= m.examines(result)
		}
	}
	return fields
}

func (m *Model) keyedByType(table ssa.Value) bool {
	return table.Referrers() != nil && slices.ContainsFunc(*table.Referrers(), func(user ssa.Instruction) bool {
		update, ok := user.(*ssa.MapUpdate)
		return ok && m.examines(update.Key).Has(Type)
	})
}

// wholeFields returns all fields if v is a condition by value.
func wholeFields(v ssa.Value) Field {
	if Of(v.Type()) != nil && !isPointer(v.Type()) {
		return Type | Status | Reason | Message | Time
	}
	return 0
}

// comparedBy returns the fields that a call such as DeepEqual compares.
func (m *Model) comparedBy(site ssa.CallInstruction) Field {
	callee, args := library.Callee(site.Common()), site.Common().Args
	if callee == nil || !strings.HasSuffix(callee.Name(), "Equal") || len(args) < 2 || !m.Callee(site).empty() {
		return 0
	}
	for _, arg := range args {
		t := library.Unwrap(arg).Type()
		if _, holds := ListIn(t); holds || Of(t) != nil {
			if callee.Signature().Variadic() && !isEmpty(args[len(args)-1]) {
				return Type | Status | Reason | Message // the options are there to skip the time
			}
			return Type | Status | Reason | Message | Time
		}
	}
	return 0
}

// Chooses returns the outcomes that make a phi take the value of one edge.
func (m *Model) Chooses(phi *ssa.Phi, edge int) []ir.Branch {
	var branches []ir.Branch
	for to, from := phi.Block(), phi.Block().Preds[edge]; from != nil; to, from = from, from.Idom() {
		if len(from.Succs) == 2 && (len(to.Preds) == 1 || to == phi.Block()) {
			branches = append(branches, ir.BranchTo(from, slices.Index(from.Succs, to)))
		} else if to != phi.Block() {
			branches = append(branches, waysInto(to)...)
		}
		if from == phi.Block().Idom() {
			break
		}
	}
	return branches
}

// waysInto returns the outcomes that lead into a block if nothing else does, as
// for the body of "if a || b".
func waysInto(block *ssa.BasicBlock) (ways []ir.Branch) {
	for _, pred := range block.Preds {
		if len(pred.Succs) != 2 {
			return nil
		}
		ways = append(ways, ir.BranchTo(pred, slices.Index(pred.Succs, block)))
	}
	return ways
}

// TestsIn returns the look-ups whose results went into v.
func (m *Model) TestsIn(v ssa.Value) (tests []Use) {
	seen := map[ssa.Value]bool{}
	var visit func(v ssa.Value)
	visit = func(v ssa.Value) {
		instr, ok := v.(ssa.Instruction)
		if !ok || seen[v] || library.IsError(v.Type()) {
			return
		}
		seen[v] = true
		for _, use := range m.UsesAt(instr) {
			if use.Op == Test {
				tests = append(tests, use)
			}
		}
		if phi, ok := v.(*ssa.Phi); ok && library.IsBool(v.Type()) {
			for i := range phi.Edges {
				for _, branch := range m.Chooses(phi, i) {
					visit(branch.Cond)
				}
			}
		}
		_, isCall := v.(*ssa.Call)
		for _, operand := range instr.Operands(nil) {
			if *operand != nil && (!isCall || Of((*operand).Type()) != nil) {
				visit(*operand)
			}
		}
	}
	visit(v)
	return tests
}

// Before reports whether b can run after a, where either may be in a closure.
func (m *Model) Before(a, b ssa.Instruction) bool {
	switch depthA, depthB := depth(a.Parent()), depth(b.Parent()); {
	case a.Parent() == b.Parent():
		return m.flow.Reaches(a, b)
	case len(m.flow.RunSites(a.Parent()))+len(m.flow.RunSites(b.Parent())) == 0:
		return ir.Pos(a) < ir.Pos(b) // a closure that captures nothing
	case depthA >= depthB:
		return slices.ContainsFunc(m.flow.RunSites(a.Parent()), func(site ssa.Instruction) bool { return site == b || m.Before(site, b) })
	default:
		return slices.ContainsFunc(m.flow.RunSites(b.Parent()), func(site ssa.Instruction) bool { return m.Before(a, site) })
	}
}

func depth(fn *ssa.Function) (n int) {
	for ; fn.Parent() != nil; fn = fn.Parent() {
		n++
	}
	return n
}
