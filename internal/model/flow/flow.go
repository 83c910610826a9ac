// Package flow is the analysis that all rules share. It follows values backwards
// through the SSA form of a package, to the read, literal or parameter that
// they came from, and sums each function up for its callers.
//
// Values are named by access paths (Path, Place). A function's changes to memory
// and its requests (Store, Request) include those of its callees, so that a rule
// sees a helper as if it were written out at the call.
package flow

import (
	"go/types"
	"math"

	"golang.org/x/tools/go/ssa"

	"github.com/statuskit/statuskit/internal/model/ir"
	"github.com/statuskit/statuskit/internal/model/library"
)

// A Package answers questions about the values of one package.
type Package struct {
	*ir.Package

	manager manager

	summaries ir.Summaries[Summary]
	places    map[ssa.Value]Place
	effects   map[*ssa.Function]*effects
	stored    map[ssa.Value]bool // the roots of all stores
	uses      map[ssa.CallInstruction][]use
	answers   map[question]answer
	idleWalks []*walk
	allowance int // the steps left for the summary in the making
	objects   map[types.Type]bool
	traced    map[traceKey][]Origin
	during    map[*ssa.Function]ir.Call // see During
}

// New sums up the functions of a package, given the summaries of those that it imports.
func New(pkg *ir.Package, imported func(*types.Func) []*Summary) *Package {
	p := &Package{
		Package:   pkg,
		summaries: ir.NewSummaries(imported),
		allowance: math.MaxInt,
		places:    map[ssa.Value]Place{},
		effects:   map[*ssa.Function]*effects{},
		stored:    map[ssa.Value]bool{},
		uses:      map[ssa.CallInstruction][]use{},
		objects:   map[types.Type]bool{},
		answers:   map[question]answer{},
		traced:    map[traceKey][]Origin{},
		during:    map[*ssa.Function]ir.Call{},
	}
	p.readManager()
	p.summaries.Solve(pkg, pkg.Declared(), ir.Problem[Summary]{Needs: p.needs, Summarize: p.summarize, Claims: (*Summary).claims})
	for _, fn := range p.Functions {
		if len(p.ExportedAs(fn)) > 0 {
			p.settleClients(fn)
		}
	}
	return p
}

// Export returns the summary of a declared function, for other packages.
func (p *Package) Export(fn *ssa.Function) *Summary { return p.summaries.Of(fn) }

func (p *Package) isObject(t types.Type) bool {
	is, ok := p.objects[t]
	if !ok {
		is = library.IsObject(t)
		p.objects[t] = is
	}
	return is
}
