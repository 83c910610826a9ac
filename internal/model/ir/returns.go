package ir

import (
	"go/token"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/statuskit/statuskit/internal/model/library"
)

// Returns returns the return instructions of a function.
func Returns(fn *ssa.Function) []*ssa.Return {
	var returns []*ssa.Return
	for _, block := range fn.Blocks {
		if ret, ok := Last(block).(*ssa.Return); ok && block != fn.Recover {
			returns = append(returns, ret)
		}
	}
	return returns
}

// Exits returns the returns of a function that may be a success, or all of
// them if it always fails.
func (p *Package) Exits(fn *ssa.Function) []*ssa.Return {
	exits, ok := p.exits[fn]
	if !ok {
		if exits = slices.DeleteFunc(Returns(fn), p.Fails); len(exits) == 0 {
			exits = Returns(fn)
		}
		p.exits[fn] = exits
	}
	return exits
}

// Fails reports whether a return has an error that is known not to be nil.
func (p *Package) Fails(ret *ssa.Return) bool {
	if len(ret.Results) == 0 || !library.IsError(ret.Results[len(ret.Results)-1].Type()) {
		return false
	}
	err := Returned(ret, len(ret.Results)-1)
	// A variable that functions assign may hold no error.
	if library.IsSentinel(err) && !slices.ContainsFunc(p.assignments[variableAt(err.(*ssa.UnOp).X)], func(s *ssa.Store) bool { return s.Parent().Synthetic == "" }) {
		return true
	}
	switch made := err.(type) {
	case *ssa.Const:
		return false
	case *ssa.MakeInterface:
		return true
	case *ssa.Call:
		if library.MakesError(&made.Call) {
			return true
		}
	}
	// The nearest test of an error decides: what is returned there wraps it.
	for block := p.lastDecided(ret.Block()); block != nil; block = p.lastDecided(block.Idom()) {
		branch, _ := entryBranch(block)
		if tested, isNil := branch.NilTest(); tested != nil && library.IsError(tested.Type()) {
			return !isNil
		}
	}
	return false
}

// Returned returns the value that a return statement names. In a function that
// defers, SSA passes it through a variable first.
func Returned(ret *ssa.Return, index int) ssa.Value {
	result := ret.Results[index]
	if load, ok := result.(*ssa.UnOp); ok && load.Op == token.MUL {
		for _, instr := range slices.Backward(ret.Block().Instrs) {
			if store, ok := instr.(*ssa.Store); ok && store.Addr == load.X {
				return store.Val
			}
		}
	}
	return result
}
