package ir

import (
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"
)

// Forward follows a value to its uses: through choices, conversions and local
// variables, and out of its function to the callers. It passes each other use to
// visit, which reports whether the result of that instruction carries the value on.
func (p *Package) Forward(v ssa.Value, visit func(use ssa.Instruction, v ssa.Value) bool) {
	seen := map[ssa.Value]bool{}
	for pending := []ssa.Value{v}; len(pending) > 0; pending = pending[1:] {
		v := pending[0]
		if seen[v] {
			continue
		}
		seen[v] = true
		for _, use := range *v.Referrers() {
			switch use := use.(type) {
			case *ssa.Phi, *ssa.Slice, *ssa.MakeInterface, *ssa.ChangeType, *ssa.Convert:
				pending = append(pending, use.(ssa.Value))
				continue
			case *ssa.Return:
				for _, call := range p.callers[use.Parent()] {
					if result := ResultOf(call.Site, slices.Index(use.Results, v)); result != nil {
						pending = append(pending, result)
					}
				}
			case *ssa.Store:
				pending = append(pending, p.Readers(use)...)
			}
			if visit(use, v) {
				pending = append(pending, use.(ssa.Value))
			}
		}
	}
}

// Result returns one result of a call or an assertion, or nil if nothing takes it.
func Result(v ssa.Value, index int) ssa.Value {
	if _, several := v.Type().(*types.Tuple); !several {
		return v
	}
	for _, use := range *v.Referrers() {
		if result, ok := use.(*ssa.Extract); ok && result.Index == index {
			return result
		}
	}
	return nil
}

// ResultOf is Result for a call that may be a go or a defer, which has none.
func ResultOf(site ssa.CallInstruction, index int) ssa.Value {
	if site.Value() == nil {
		return nil
	}
	return Result(site.Value(), index)
}
