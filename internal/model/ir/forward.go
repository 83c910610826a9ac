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
					if result := Result(call.Site.Value(), slices.Index(use.Results, v)); result != nil {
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

// Result returns one result of a call, or nil if there is no call or nothing takes it.
func Result(call *ssa.Call, index int) ssa.Value {
	if call == nil {
		return nil
	}
	if _, several := call.Type().(*types.Tuple); !several {
		return call
	}
	for _, use := range *call.Referrers() {
		if result, ok := use.(*ssa.Extract); ok && result.Index == index {
			return result
		}
	}
	return nil
}
