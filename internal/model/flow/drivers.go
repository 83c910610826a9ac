package flow

import (
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/statuskit/statuskit/internal/model/ir"
	"github.com/statuskit/statuskit/internal/model/library"
)

// Driving returns the interface methods that this package's controllers call,
// and the exported functions and fields that supply callbacks to them. What other packages
// implement or pass there is on a reconcile path.
func (p *Package) Driving() map[types.Object]ir.Drive {
	driving := map[types.Object]ir.Drive{}
	add := func(driver types.Object, site ssa.CallInstruction) {
		if drive := p.driveAt(site); driving[driver] == ir.NotDriven || drive == ir.Driven {
			driving[driver] = drive
		}
	}
	for _, fn := range p.Functions {
		if !p.OnReconcilePath(fn) {
			continue
		}
		for _, site := range p.Calls(fn) {
			call := site.Common()
			_, builtin := call.Value.(*ssa.Builtin)
			if call.IsInvoke() && call.Method.Pkg() == p.Types && call.Method.Exported() {
				add(call.Method.Origin(), site)
			} else if _, static := p.Invoked(site).(*ssa.Function); !static && !call.IsInvoke() && !builtin {
				for _, taker := range p.callbackTakers(site) {
					add(taker, site)
				}
				if field := loadedField(p.Invoked(site)); field != nil && field.Pkg() == p.Types && field.Exported() && p.IsController(fn) {
					add(field, site)
				}
			}
		}
	}
	return driving
}

func loadedField(v ssa.Value) *types.Var {
	if load, ok := v.(*ssa.UnOp); ok {
		if field, ok := load.X.(*ssa.FieldAddr); ok {
			return library.FieldOf(field.X.Type(), field.Field)
		}
	}
	return nil
}

// driveAt tells whether all the objects that a call passes may be stale.
func (p *Package) driveAt(site ssa.CallInstruction) ir.Drive {
	drive := ir.Driven
	for _, arg := range site.Common().Args {
		if !p.isObject(arg.Type()) {
			continue
		}
		if !slices.ContainsFunc(p.Trace(arg, ResourceVersion, site), func(o Origin) bool { return p.Freshness(o) >= Stale }) {
			return ir.Driven
		}
		drive = ir.DrivenOnRead
	}
	return drive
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
