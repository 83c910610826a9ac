package effect

import (
	"fmt"
	"go/types"
	"maps"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/statuskit/statuskit/internal/model/conflict"
	"github.com/statuskit/statuskit/internal/model/ir"
)

// handling returns what becomes of a conflict that has got as far as an instruction.
func (p *Package) handling(so conflict.Handling, at ssa.Instruction) conflict.Handling {
	if call, ok := at.(ssa.CallInstruction); ok && so == conflict.Returned {
		return p.conflicts.HandlingOf(call)
	}
	return so
}

// isHandledElsewhere reports whether the imported controllers that call a method
// through their interfaces all handle its conflict.
func (p *Package) isHandledElsewhere(fn *ssa.Function) bool {
	drivers := p.flow.Drivers(fn)
	return len(drivers) > 0 && !slices.ContainsFunc(drivers, func(method *types.Func) bool { return !p.imports.Handled(method) })
}

// HandledMethods returns the exported methods of the package's interfaces whose
// conflict it handles at every call.
func (p *Package) HandledMethods() []*types.Func {
	handled := map[*types.Func]bool{}
	for _, site := range solve(p.flow.Package, dispatches{p}).sites {
		method := site.Call().Common().Method.Origin()
		so, known := handled[method]
		handled[method] = (so || !known) && !slices.ContainsFunc(site.Outcomes, func(h conflict.Handling) bool { return h != conflict.Handled })
	}
	maps.DeleteFunc(handled, func(_ *types.Func, always bool) bool { return !always })
	return slices.Collect(maps.Keys(handled))
}

// dispatches is the domain of the conflicts that come out of the package's own interfaces.
type dispatches struct{ *Package }

func (p dispatches) sites(call ssa.CallInstruction) []*Site[conflict.Handling] {
	if method := call.Common().Method; method == nil || method.Pkg() != p.flow.Types || !method.Exported() || !p.flow.OnReconcilePath(call.Parent()) {
		return nil
	}
	return []*Site[conflict.Handling]{{At: call, start: []conflict.Handling{p.conflicts.HandlingOf(call)}}}
}

func (p dispatches) lift(h conflict.Handling, hop ir.Hop) []conflict.Handling {
	return []conflict.Handling{p.handling(h, hop.At)}
}

func (p dispatches) arrive(h conflict.Handling, root *ssa.Function) conflict.Handling {
	if h == conflict.Returned && p.isHandledElsewhere(root) {
		return conflict.Handled
	}
	return h
}

func (dispatches) close(h conflict.Handling, _ *ssa.Function) []conflict.Handling {
	return []conflict.Handling{h}
}
func (dispatches) key(h conflict.Handling) string                { return fmt.Sprint(h) }
func (dispatches) cite(h, _ conflict.Handling) conflict.Handling { return h }
func (dispatches) widen(h conflict.Handling) conflict.Handling   { return h }
