// Package flow is the analysis that all rules share. It follows values backwards
// through the SSA form of a package, to the read, literal or parameter that
// they came from, and sums each function up in a fact for its callers.
//
// Values are named by access paths (Path, Place). A function's changes to memory
// and its requests (Store, Request) include those of its callees, so that a rule
// sees a helper as if it were written out at the call.
package flow

import (
	"go/types"
	"math"
	"reflect"
	"slices"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/ssa"

	"github.com/statuskit/statuskit/analyzers/internal/ir"
	"github.com/statuskit/statuskit/analyzers/internal/library"
)

// Analyzer yields a *Package, which is nil for a package that is not examined.
var Analyzer = &analysis.Analyzer{
	Name:       "statusflow",
	Doc:        "follow Kubernetes objects through a package",
	Run:        run,
	ResultType: reflect.TypeFor[*Package](),
	FactTypes:  []analysis.Fact{new(examined), new(summary), new(drives)},
}

// examined marks a package whose source is analysed, so that its importers' is too.
type examined struct{}

func (*examined) AFact()         {}
func (*examined) String() string { return "examined" }

// A Package answers questions about the values of one package.
type Package struct {
	*ir.Package

	pass               *analysis.Pass
	managerMayBeDirect bool

	summaries ir.Summaries[summary]
	places    map[ssa.Value]Place
	effects   map[*ssa.Function]*effects
	stored    map[ssa.Value]bool // the roots of all stores
	uses      map[ssa.CallInstruction][]use
	answers   map[question]answer
	allowance int // the steps left for the summary in the making
	objects   map[types.Type]bool
	deleting  map[*ssa.Function]bool
}

func run(pass *analysis.Pass) (any, error) {
	if !examines(pass) {
		return (*Package)(nil), nil
	}
	pass.ExportPackageFact(new(examined))
	source := ir.Source{Fset: pass.Fset, Types: pass.Pkg, Files: pass.Files, Info: pass.TypesInfo}
	imported := map[*types.Func][]*summary{}
	p := &Package{
		Package: ir.New(source, func(fn *types.Func) bool { return pass.ImportObjectFact(fn, new(drives)) }),
		pass:    pass,
		summaries: ir.NewSummaries(func(fn *types.Func) []*summary {
			if s := new(summary); imported[fn] == nil && fn.Pkg() != pass.Pkg && pass.ImportObjectFact(fn, s) {
				imported[fn] = []*summary{s}
			}
			return imported[fn]
		}),
		allowance: math.MaxInt,
		places:    map[ssa.Value]Place{},
		effects:   map[*ssa.Function]*effects{},
		stored:    map[ssa.Value]bool{},
		uses:      map[ssa.CallInstruction][]use{},
		objects:   map[types.Type]bool{},
		answers:   map[question]answer{},
		deleting:  map[*ssa.Function]bool{},
	}
	p.doubtManager()
	p.summaries.Solve(p.Package, p.Declared(), ir.Problem[summary]{Needs: p.needs, Summarize: p.summarize, Claims: (*summary).claims})
	p.exportSummaries()
	p.exportDrivers()
	return p, nil
}

// examines is the one test of whether a package's source is analysed. It agrees
// with analyzers.NeedOf, which decides what the standalone command loads.
func examines(pass *analysis.Pass) bool {
	return !library.Described(pass.Pkg.Path()) && slices.ContainsFunc(pass.Pkg.Imports(), func(imported *types.Package) bool {
		return library.Kubernetes(imported.Path()) || pass.ImportPackageFact(imported, new(examined))
	})
}

func (p *Package) exportSummaries() {
	byName := map[*types.Func][]*summary{}
	for _, fn := range p.Functions {
		names := p.ExportedAs(fn)
		if len(names) == 0 {
			continue
		}
		s := p.summaries.Of(fn)
		for _, store := range s.Stores {
			p.settleClients(fn, store.Sources)
		}
		for _, e := range slices.Concat(s.Results...) {
			p.settleClients(fn, e.Sources)
		}
		for _, name := range names {
			byName[name] = append(byName[name], s)
		}
	}
	for name, summaries := range byName {
		p.pass.ExportObjectFact(name, merged(summaries))
	}
}

func (p *Package) isObject(t types.Type) bool {
	is, ok := p.objects[t]
	if !ok {
		is = library.IsObject(t)
		p.objects[t] = is
	}
	return is
}
