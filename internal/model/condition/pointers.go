package condition

import (
	"go/token"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/statuskit/statuskit/internal/model/flow"
	"github.com/statuskit/statuskit/internal/model/ir"
	"github.com/statuskit/statuskit/internal/model/library"
)

// A Finder is the sort of pointer that a function returns for a type that it finds.
type Finder uint8

// The finders. Both return nil for a type that is absent.
const (
	FindsEntry Finder = iota + 1 // into the list
	FindsCopy
)

// FoundBy returns the call of a finder that v is the result of, or nil.
func (m *Model) FoundBy(v ssa.Value) (*ssa.Call, Finder) {
	if call, _ := ir.CallOf(v); call != nil && isPointer(v.Type()) && Of(v.Type()) != nil {
		if finds := m.Callee(call).Finds; finds != 0 {
			return call, finds
		}
	}
	return nil, 0
}

// InList reports whether a pointer to a condition points into a list.
func (m *Model) InList(pointer ssa.Value) bool {
	return m.pointsInto(pointer, map[ssa.Value]bool{})
}

func (m *Model) pointsInto(pointer ssa.Value, seen map[ssa.Value]bool) bool {
	if seen[pointer] {
		return false
	}
	seen[pointer] = true
	switch v := pointer.(type) {
	case *ssa.IndexAddr:
		return !isPointer(v.X.Type())
	case *ssa.UnOp: // an element of a list of pointers
		return v.Op == token.MUL && isPointer(v.Type()) && m.pointsInto(v.X, seen)
	case *ssa.Phi:
		return slices.ContainsFunc(v.Edges, func(edge ssa.Value) bool { return m.pointsInto(edge, seen) })
	}
	_, finds := m.FoundBy(pointer)
	return finds == FindsEntry
}

// RangeCopy returns the list that a variable holds a copy of an entry of, or nil.
func (m *Model) RangeCopy(variable ssa.Value) ssa.Value {
	if _, ok := variable.(*ssa.Alloc); !ok {
		return nil
	}
	for _, user := range *variable.Referrers() {
		if store, ok := user.(*ssa.Store); ok && store.Addr == variable && !isPointer(store.Val.Type()) {
			if load, ok := store.Val.(*ssa.UnOp); ok {
				if element, ok := load.X.(*ssa.IndexAddr); ok && OfList(element.X.Type()) != nil {
					return element.X
				}
			}
		}
	}
	return nil
}

func (m *Model) isRangeCopy(v ssa.Value) bool { return m.RangeCopy(v) != nil }

// TypeOf returns the type of the condition that a pointer is known to point to
// at an instruction: from the finder that gave it, or from a comparison.
func (m *Model) TypeOf(pointer ssa.Value, at ssa.Instruction) Values {
	if call, _ := ir.CallOf(pointer); call != nil && len(m.UsesAt(call)) > 0 {
		return m.UsesAt(call)[0].Type
	}
	for _, branch := range m.flow.DominatingConds(at) {
		if test, ok := branch.Cond.(*ssa.BinOp); ok && HoldsEqual(branch) {
			if _, field, other := m.compared(test); field == Type {
				return m.word(other, "", test)
			}
		}
	}
	return unknown
}

func returnsList(fn *ssa.Function) bool {
	results := fn.Signature.Results()
	return results.Len() > 0 && OfList(results.At(0).Type()) != nil
}

// describeResult learns finders, and setters that return their list.
func (b *body) describeResult(s *Summary) {
	if !b.compares.Has(Type) {
		return
	}
	s.ReturnsList = returnsList(b.fn) && !b.changesList && len(b.where(Set, Remove)) > 0 &&
		slices.ContainsFunc(b.fn.Params, func(p *ssa.Parameter) bool { return OfList(p.Type()) != nil }) &&
		slices.ContainsFunc(ir.Returns(b.fn), func(ret *ssa.Return) bool { return b.list(ret.Results[0], "", ret).Any(flow.Built) })

	for i := range b.fn.Signature.Results().Len() {
		if t := b.fn.Signature.Results().At(i).Type(); !isPointer(t) || Of(t) == nil || len(b.where(Set)) > 0 {
			continue
		}
		finds, absent := FindsCopy, false
		for _, ret := range ir.Returns(b.fn) {
			results := []ssa.Value{ir.Returned(ret, i)}
			if phi, ok := results[0].(*ssa.Phi); ok {
				results = phi.Edges
			}
			for _, result := range results {
				_, isNil := result.(*ssa.Const)
				call, _ := b.FoundBy(result)
				absent = absent || isNil || call != nil && !b.NilTested(result)
				if b.InList(result) {
					finds = FindsEntry
				}
			}
		}
		if absent {
			s.Finds = finds
		}
	}
}

// describePointers learns what the function needs of its condition parameters.
func (b *body) describePointers(s *Summary) {
	for i, param := range b.fn.Params {
		switch {
		case !isPointer(param.Type()) || Of(param.Type()) == nil:
		case b.NilTested(param):
			s.NilTests = append(s.NilTests, i)
		case b.Deref(param) != nil && b.Deref(param).Block() == b.fn.Blocks[0]:
			s.Derefs = append(s.Derefs, i)
		}
	}
}

// NilTested reports whether a pointer is compared with nil, here or in a
// callee, or goes where such a test could not be seen.
func (m *Model) NilTested(pointer ssa.Value) bool {
	return slices.ContainsFunc(*pointer.Referrers(), func(user ssa.Instruction) bool {
		switch user := user.(type) {
		case *ssa.BinOp, *ssa.MakeInterface, *ssa.Phi:
			return true
		case *ssa.Store:
			return user.Val == pointer
		case ssa.CallInstruction:
			return slices.Contains(m.Callee(user).NilTests, slices.Index(library.Args(user.Common()), pointer))
		}
		return false
	})
}

// Deref returns the first instruction that follows a pointer, itself or in a
// callee, or nil.
func (m *Model) Deref(pointer ssa.Value) ssa.Instruction {
	for _, user := range *pointer.Referrers() {
		switch user := user.(type) {
		case *ssa.FieldAddr, *ssa.UnOp:
			return user
		case ssa.CallInstruction:
			if slices.Contains(m.Callee(user).Derefs, slices.Index(library.Args(user.Common()), pointer)) {
				return user
			}
		}
	}
	return nil
}
