package ir

import (
	"go/types"

	"golang.org/x/tools/go/ssa"
)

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
