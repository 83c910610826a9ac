package flow

import "golang.org/x/tools/go/ssa"

// drives is a fact on an interface method that a controller's loop calls, and
// on a function that takes a callback for such a loop.
type drives struct{}

func (*drives) AFact() {}

func (*drives) String() string { return "drives" }

// exportDrivers tells other packages which of their methods and callbacks this
// package's controllers will run.
func (p *Package) exportDrivers() {
	for _, fn := range p.Functions {
		if !p.OnReconcilePath(fn) {
			continue
		}
		for _, site := range p.Calls(fn) {
			call := site.Common()
			if call.IsInvoke() && call.Method.Pkg() == p.Types && call.Method.Exported() {
				p.pass.ExportObjectFact(call.Method.Origin(), new(drives))
			} else if call.StaticCallee() == nil && !call.IsInvoke() {
				p.exportCallbackTakers(site)
			}
		}
	}
}

// exportCallbackTakers marks the exported functions that supply the function
// value that a controller calls at site.
func (p *Package) exportCallbackTakers(site ssa.CallInstruction) {
	if _, builtin := site.Common().Value.(*ssa.Builtin); builtin {
		return
	}
	for _, o := range p.Trace(site.Common().Value, "", site) {
		// A helper that runs its callback at once does so as often as it is called.
		if param := o.Param(); param != nil && o.Path == "" && (!p.OnReconcilePath(param.Parent()) || p.IsController(param.Parent())) {
			for _, name := range p.ExportedAs(param.Parent()) {
				p.pass.ExportObjectFact(name, new(drives))
			}
		}
	}
}
