package flow

import (
	"go/types"

	"golang.org/x/tools/go/ssa"
)

// Driving returns the interface methods that this package's controllers call,
// and the exported functions that supply callbacks to them. What other packages
// implement or pass there is on a reconcile path.
func (p *Package) Driving() []*types.Func {
	var driving []*types.Func
	for _, fn := range p.Functions {
		if !p.OnReconcilePath(fn) {
			continue
		}
		for _, site := range p.Calls(fn) {
			call := site.Common()
			_, builtin := call.Value.(*ssa.Builtin)
			if call.IsInvoke() && call.Method.Pkg() == p.Types && call.Method.Exported() {
				driving = append(driving, call.Method.Origin())
			} else if _, static := p.Invoked(site).(*ssa.Function); !static && !call.IsInvoke() && !builtin {
				driving = append(driving, p.callbackTakers(site)...)
			}
		}
	}
	return driving
}

// callbackTakers returns the exported functions that supply the function value
// that a controller calls at site.
func (p *Package) callbackTakers(site ssa.CallInstruction) []*types.Func {
	var takers []*types.Func
	for _, o := range p.Trace(p.Invoked(site), "", site) {
		// A helper that runs its callback at once does so as often as it is called.
		if param := o.Param(); param != nil && o.Path == "" && (!p.OnReconcilePath(param.Parent()) || p.IsController(param.Parent())) {
			takers = append(takers, p.ExportedAs(param.Parent())...)
		}
	}
	return takers
}
