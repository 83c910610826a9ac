// Package flow is the analysis that all rules share. It follows values backwards
// through the SSA form of a package, to the read, literal or parameter that
// they came from, and sums each function up in a fact for its callers.
//
// Values are named by access paths (Path, Place). A function's changes to memory
// and its requests (Store, Request) include those of its callees, so that a rule
// sees a helper as if it were written out at the call.
package flow

import (
	"go/ast"
	"go/token"
	"go/types"
	"math"
	"math/big"
	"reflect"
	"slices"
	"strings"
	"sync"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/ssa"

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

// A Package answers questions about the values of one package. It remembers
// its answers, so a caller holds the lock while it asks.
type Package struct {
	sync.Mutex

	// Functions has the package's functions and closures in source order,
	// except for those in test files and generated files.
	Functions []*ssa.Function
	// Controllers has the functions at which reconcile paths start.
	Controllers []*ssa.Function
	// Exhausted has the functions in which a walk reached its limit.
	Exhausted []*ssa.Function

	pass   *analysis.Pass
	bodies map[*types.Func]*ssa.Function

	// The call graph.
	sites       map[*ssa.Function][]ssa.CallInstruction
	staticSites map[*ssa.Function][]ssa.CallInstruction
	callees     map[ssa.CallInstruction][]Call
	callers     map[*ssa.Function][]Call
	next        map[*ssa.Function][]*ssa.Function
	clientCalls map[ssa.CallInstruction]library.Call
	concrete    []*types.Named
	conversions map[*types.Named][]*types.Named // from a type to interfaces
	converted   map[*types.Named]bool           // the interfaces among those
	dispatched  map[dispatchKey][]*types.Func
	implemented map[*ssa.Function][]*types.Func
	drivers     map[*ssa.Function][]*types.Func
	reconciling map[*ssa.Function]bool
	once        map[*ssa.Function]bool
	onDelete    map[*ssa.Function]bool // for each event handler, whether that is its only event
	borrowers   map[*ssa.Function]bool // called with the objects of a cache

	managerMayBeDirect bool

	// Closures and variables.
	closures    []*ssa.MakeClosure
	bindings    map[*ssa.FreeVar]ssa.Value
	runSites    map[*ssa.Function][]ssa.Instruction
	closuresRun map[ssa.Instruction][]*ssa.Function
	soleStores  map[*ssa.Alloc]*ssa.Store
	assignments map[types.Object][]*ssa.Store // to fields and package variables

	// Values.
	places    map[ssa.Value]Place
	effects   map[*ssa.Function]*effects
	stored    map[ssa.Value]bool // the roots of all stores
	summaries map[*ssa.Function]*summary
	imported  map[*types.Func]*summary
	uses      map[ssa.CallInstruction][]use
	answers   map[question]answer
	allowance int // the steps left for the summary in the making
	objects   map[types.Type]bool

	// Control flow.
	indexes     map[ssa.Instruction]int
	exits       map[*ssa.Function][]*ssa.Return
	dependences map[*ssa.Function][][]Branch
	deleting    map[*ssa.Function]bool
	reachable   map[*ssa.Function][]big.Int
}

func newPackage(pass *analysis.Pass) *Package {
	return &Package{
		pass:        pass,
		allowance:   math.MaxInt,
		bodies:      map[*types.Func]*ssa.Function{},
		sites:       map[*ssa.Function][]ssa.CallInstruction{},
		staticSites: map[*ssa.Function][]ssa.CallInstruction{},
		callees:     map[ssa.CallInstruction][]Call{},
		callers:     map[*ssa.Function][]Call{},
		next:        map[*ssa.Function][]*ssa.Function{},
		clientCalls: map[ssa.CallInstruction]library.Call{},
		conversions: map[*types.Named][]*types.Named{},
		converted:   map[*types.Named]bool{},
		dispatched:  map[dispatchKey][]*types.Func{},
		implemented: map[*ssa.Function][]*types.Func{},
		drivers:     map[*ssa.Function][]*types.Func{},
		reconciling: map[*ssa.Function]bool{},
		once:        map[*ssa.Function]bool{},
		onDelete:    map[*ssa.Function]bool{},
		borrowers:   map[*ssa.Function]bool{},
		bindings:    map[*ssa.FreeVar]ssa.Value{},
		runSites:    map[*ssa.Function][]ssa.Instruction{},
		closuresRun: map[ssa.Instruction][]*ssa.Function{},
		soleStores:  map[*ssa.Alloc]*ssa.Store{},
		assignments: map[types.Object][]*ssa.Store{},
		places:      map[ssa.Value]Place{},
		effects:     map[*ssa.Function]*effects{},
		stored:      map[ssa.Value]bool{},
		summaries:   map[*ssa.Function]*summary{},
		imported:    map[*types.Func]*summary{},
		uses:        map[ssa.CallInstruction][]use{},
		objects:     map[types.Type]bool{},
		answers:     map[question]answer{},
		indexes:     map[ssa.Instruction]int{},
		exits:       map[*ssa.Function][]*ssa.Return{},
		dependences: map[*ssa.Function][][]Branch{},
		deleting:    map[*ssa.Function]bool{},
		reachable:   map[*ssa.Function][]big.Int{},
	}
}

func run(pass *analysis.Pass) (any, error) {
	if !examines(pass) {
		return (*Package)(nil), nil
	}
	pass.ExportPackageFact(new(examined))
	p := newPackage(pass)
	p.build()
	p.index()
	p.findControllers()
	p.doubtManager()
	for _, fn := range p.Functions {
		if fn.Parent() == nil {
			p.summaryOf(fn)
			p.answers = map[question]answer{} // few are asked for again
		}
	}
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

// IsEvidence reports whether the code of a file is analysed and reported on.
// What cgo makes of a hand-written file counts as that file.
func IsEvidence(fset *token.FileSet, file *ast.File) bool {
	if isTestFile(fset, file.Package) {
		return false
	}
	rewritten := fset.Position(file.Package).Filename != fset.File(file.Package).Name()
	return !ast.IsGenerated(file) || rewritten && strings.Contains(file.Comments[0].Text(), "cmd/cgo")
}

// isTestFile reports whether pos is in a _test.go file.
func isTestFile(fset *token.FileSet, pos token.Pos) bool {
	file := fset.File(pos)
	return file != nil && strings.HasSuffix(file.Name(), "_test.go")
}

func (p *Package) exportSummaries() {
	byName := map[*types.Func][]*summary{}
	for _, fn := range p.Functions {
		names := p.ExportedAs(fn)
		if len(names) == 0 {
			continue
		}
		s := p.summaries[fn]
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

func (p *Package) noteExhausted(fn *ssa.Function) {
	if fn != nil && !slices.Contains(p.Exhausted, fn) {
		p.Exhausted = append(p.Exhausted, fn)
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
