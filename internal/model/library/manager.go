package library

import (
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"
)

const runtimeManager = RuntimeRoot + "/pkg/manager"

// ManagerOptions returns the options of a call that makes a controller-runtime manager, or nil.
func ManagerOptions(call *ssa.CallCommon) ssa.Value {
	var maker types.Object
	if fn := Callee(call); fn != nil {
		maker = fn
	} else if load, ok := call.Value.(*ssa.UnOp); ok { // ctrl.NewManager is a variable
		if global, ok := load.X.(*ssa.Global); ok {
			maker = global.Object()
		}
	}
	if maker == nil || !strings.HasPrefix(PathOf(maker), RuntimeRoot) || !strings.HasPrefix(maker.Name(), "New") {
		return nil
	}
	if i := slices.IndexFunc(call.Args, func(arg ssa.Value) bool { return IsType(arg.Type(), runtimeManager, "Options") }); i >= 0 {
		return call.Args[i]
	}
	return nil
}

// IsQuietPackage reports whether statusgen -quiet made a package.
func IsQuietPackage(pkg *types.Package) bool {
	return pkg.Scope().Lookup("Wrap") != nil && pkg.Scope().Lookup("NewClient") != nil && pkg.Scope().Lookup("WithoutStatusRetry") != nil
}
