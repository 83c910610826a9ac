package library

import (
	"go/types"
	"path"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"
)

const runtimeManager = RuntimeRoot + "/pkg/manager"

// ManagerOptions returns the options of a call that makes a controller-runtime manager, or nil.
func ManagerOptions(call *ssa.CallCommon) ssa.Value {
	if maker := CalleeName(call); !strings.HasPrefix(maker, RuntimeRoot) || !strings.HasPrefix(path.Ext(maker), ".New") {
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
