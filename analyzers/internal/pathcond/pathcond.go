// Package pathcond works out which tests decide whether an instruction runs, and
// what those tests look at. Unlike a value's data dependences, that includes the
// tests behind a flag or behind a function's answer.
package pathcond

import (
	"go/types"
	"reflect"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/ssa"

	"github.com/statuskit/statuskit/analyzers/internal/flow"
	"github.com/statuskit/statuskit/analyzers/internal/ir"
	"github.com/statuskit/statuskit/analyzers/internal/library"
)

// Analyzer yields a *Package, which is nil where the flow analysis has none.
var Analyzer = &analysis.Analyzer{
	Name:       "statusguard",
	Doc:        "find what the tests of a package look at",
	Requires:   []*analysis.Analyzer{flow.Analyzer},
	Run:        run,
	ResultType: reflect.TypeFor[*Package](),
	FactTypes:  []analysis.Fact{new(answers)},
}

// answers is a fact: the deps of each result of a function.
type answers struct{ Results []CondDeps }

func (*answers) AFact()         {}
func (*answers) String() string { return "answers" }

// A Package answers questions about one package. It is used under the lock of
// that package's flow analysis.
type Package struct {
	flow    *flow.Package
	answers map[*ssa.Function]*answers
	foreign map[*types.Func]*answers
	tests   map[*ssa.BasicBlock][]ir.Branch
	deps    map[ssa.Value]CondDeps
	stores  map[*ssa.Function]map[ssa.Value][]*flow.Store
	state   map[types.Object]bool // fields and variables that change as the program runs
}

func run(pass *analysis.Pass) (any, error) {
	f := pass.ResultOf[flow.Analyzer].(*flow.Package)
	if f == nil {
		return (*Package)(nil), nil
	}
	f.Lock()
	defer f.Unlock()
	p := &Package{
		flow:    f,
		answers: map[*ssa.Function]*answers{},
		foreign: map[*types.Func]*answers{},
		tests:   map[*ssa.BasicBlock][]ir.Branch{},
		deps:    map[ssa.Value]CondDeps{},
		stores:  map[*ssa.Function]map[ssa.Value][]*flow.Store{},
		state:   map[types.Object]bool{},
	}
	for _, fn := range f.Functions {
		p.indexStores(fn)
		for _, site := range f.Calls(fn) {
			for _, call := range f.Callees(site) {
				if known := new(answers); call.Body == nil && call.Callee != nil && pass.ImportObjectFact(call.Callee, known) {
					p.foreign[call.Callee] = known
				}
			}
		}
	}
	for _, fn := range f.Functions {
		if names := f.ExportedAs(fn); len(names) > 0 && givesAnswer(fn.Signature) {
			pass.ExportObjectFact(names[0], p.answersOf(fn))
		}
	}
	return p, nil
}

func givesAnswer(signature *types.Signature) bool {
	return signature.Results().Len() > 0 && !library.IsError(signature.Results().At(0).Type())
}

func (p *Package) indexStores(fn *ssa.Function) {
	p.stores[fn] = map[ssa.Value][]*flow.Store{}
	for _, store := range p.flow.Stores(fn) {
		root := store.Place.Root
		p.stores[fn][root] = append(p.stores[fn][root], store)
		if variable := variableAt(store.Place); variable != nil && fn.Synthetic == "" && !isLocal(root) && !isSetUp(p.flow, fn) {
			p.state[variable] = true
		}
	}
}

// isSetUp reports whether fn is known to run before the controllers do.
func isSetUp(f *flow.Package, fn *ssa.Function) bool {
	return len(f.Controllers) > 0 && !f.OnReconcilePath(fn)
}

func isLocal(root ssa.Value) bool {
	switch root.(type) {
	case *ssa.Parameter, *ssa.Global:
		return false
	}
	return true
}

// variableAt returns the last struct field on the way to a place, or else the
// package variable that it starts at.
func variableAt(place flow.Place) types.Object {
	var variable types.Object
	if global, ok := place.Root.(*ssa.Global); ok {
		variable = global.Object()
	}
	t := place.Root.Type()
	for step := range place.Path.Steps() {
		if step[0] == '.' {
			if owner, ok := t.Underlying().(*types.Struct); ok {
				for field := range owner.Fields() {
					if field.Name() == string(step[1:]) {
						variable = field.Origin()
					}
				}
			}
		}
		if t = step.TypeIn(t); t == nil {
			break
		}
	}
	return variable
}

// answersOf sums up a function of this package. A recursive call adds nothing.
func (p *Package) answersOf(fn *ssa.Function) *answers {
	if known, ok := p.answers[fn]; ok {
		return known
	}
	summary := &answers{Results: make([]CondDeps, fn.Signature.Results().Len())}
	p.answers[fn] = summary
	for i := range summary.Results {
		s := p.newSlice(fn)
		if !library.IsError(fn.Signature.Results().At(i).Type()) {
			s.result(fn, i)
		}
		summary.Results[i] = s.CondDeps
	}
	return summary
}

// Of returns the deps of a condition, with parameters followed to the callers.
func (p *Package) Of(condition ssa.Value) CondDeps {
	deps, ok := p.deps[condition]
	if !ok {
		s := p.newSlice(nil)
		s.value(condition, "", readMode{})
		deps = s.CondDeps
		p.deps[condition] = deps
	}
	return deps
}
