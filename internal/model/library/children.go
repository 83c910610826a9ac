package library

import "golang.org/x/tools/go/ssa"

// appliedChild returns which argument a generated child writer fills with the
// live object. It does so by reflection, which no summary shows.
func appliedChild(call *ssa.CallCommon) (arg int, ok bool) {
	callee := Callee(call)
	if callee == nil || callee.Pkg() == nil || callee.Name() != "Apply" && callee.Name() != "ApplyTyped" {
		return 0, false
	}
	scope := callee.Pkg().Scope()
	return len(Args(call)) - 2, scope.Lookup("NewWriter") != nil && scope.Lookup("CreateOnly") != nil && scope.Lookup("IsNotOwned") != nil
}
