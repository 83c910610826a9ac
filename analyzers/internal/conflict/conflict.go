// Package conflict works out what a package does about 409 Conflict: where an
// error is tested for it, and which code is retried on it.
package conflict

import (
	"go/types"
	"reflect"
	"slices"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/ssa"

	"github.com/statuskit/statuskit/analyzers/internal/flow"
	"github.com/statuskit/statuskit/analyzers/internal/library"
)

// Analyzer yields a *Package, which is used under the flow analysis's lock.
var Analyzer = &analysis.Analyzer{
	Name:       "statusconflict",
	Doc:        "find the tests for conflicts and the retries on them",
	Run:        run,
	Requires:   []*analysis.Analyzer{flow.Analyzer},
	ResultType: reflect.TypeFor[*Package](),
	FactTypes:  []analysis.Fact{new(helper), new(handledMethod)},
}

// helper is a fact on a function that tests an error for a conflict, or that
// retries a function on one. Parameters count the receiver.
type helper struct {
	Tests   []int
	Retries []int
}

func (*helper) AFact()         {}
func (*helper) String() string { return "conflict helper" }

// handledMethod is a fact on an interface method: its own package calls it, and
// handles the conflict at every call.
type handledMethod struct{}

func (*handledMethod) AFact()         {}
func (*handledMethod) String() string { return "handled method" }

// A Package knows the conflict handling of one package.
type Package struct {
	// Retries has the conflict retries, in source order.
	Retries []Retry

	pass      *analysis.Pass
	flow      *flow.Package
	helpers   map[*ssa.Function]*helper
	attempts  map[*ssa.Function]bool
	polled    map[*ssa.Function]bool
	errorUses map[ssa.Value]*ErrorUses
	handled   map[ssa.CallInstruction]bool
	driven    map[*ssa.Function]bool // by an imported controller that handles conflicts

	fieldTested *bool // nil until asked
}

func run(pass *analysis.Pass) (any, error) {
	p := &Package{
		pass:      pass,
		flow:      pass.ResultOf[flow.Analyzer].(*flow.Package),
		helpers:   map[*ssa.Function]*helper{},
		attempts:  map[*ssa.Function]bool{},
		polled:    map[*ssa.Function]bool{},
		errorUses: map[ssa.Value]*ErrorUses{},
		handled:   map[ssa.CallInstruction]bool{},
		driven:    map[*ssa.Function]bool{},
	}
	if p.flow == nil {
		return p, nil
	}
	p.flow.Lock()
	defer p.flow.Unlock()
	for _, fn := range p.flow.Functions {
		drivers := p.flow.Drivers(fn)
		p.driven[fn] = len(drivers) > 0 && !slices.ContainsFunc(drivers, func(method *types.Func) bool {
			return !pass.ImportObjectFact(method, new(handledMethod))
		})
		if h := p.helperOf(fn); len(h.Tests)+len(h.Retries) > 0 {
			for _, name := range p.flow.ExportedAs(fn) {
				pass.ExportObjectFact(name, h)
			}
		}
	}
	p.exportHandledMethods()
	return p, nil
}

func (p *Package) exportHandledMethods() {
	handled := map[*types.Func]bool{}
	for _, fn := range p.flow.Functions {
		for _, site := range p.flow.Calls(fn) {
			if method := site.Common().Method; method != nil && method.Pkg() == p.pass.Pkg && method.Exported() {
				before, known := handled[method.Origin()]
				handled[method.Origin()] = (before || !known) && p.IsHandled(site)
			}
		}
	}
	for method, always := range handled {
		if always {
			p.pass.ExportObjectFact(method, new(handledMethod))
		}
	}
}

// helperOf learns what a function does with its parameters, and records the
// retries in it on the way.
func (p *Package) helperOf(fn *ssa.Function) *helper {
	if h, ok := p.helpers[fn]; ok {
		return h
	}
	h := new(helper)
	p.helpers[fn] = h
	for i, param := range fn.Params {
		if library.IsError(param.Type()) && len(p.follow(param).Tests) > 0 {
			h.Tests = append(h.Tests, i)
		}
	}
	for _, site := range p.flow.Calls(fn) {
		p.findRetries(site)
	}
	for _, closure := range fn.AnonFuncs {
		p.helperOf(closure)
	}
	return h
}

// helpersAt yields what is known of each callee of a call.
func (p *Package) helpersAt(site ssa.CallInstruction, yield func(h *helper, args []ssa.Value)) {
	for _, call := range p.flow.Callees(site) {
		if call.Body != nil {
			yield(p.helperOf(call.Body), call.Args)
		} else if h := new(helper); call.Callee != nil && call.Callee.Pkg() != nil && p.pass.ImportObjectFact(call.Callee, h) {
			yield(h, call.Args)
		}
	}
}
