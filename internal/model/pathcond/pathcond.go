// Package pathcond gives the conditions under which an instruction runs: which
// tests decide it (Tests), what each outcome says (Cond), and which parts of
// objects it looks at (CondDeps). Unlike a value's data dependences, the last
// includes the tests behind a flag or behind a function's answer.
package pathcond

import (
	"fmt"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/statuskit/statuskit/internal/model/flow"
	"github.com/statuskit/statuskit/internal/model/ir"
	"github.com/statuskit/statuskit/internal/model/library"
)

// A Summary says what each result of a function depends on.
type Summary struct {
	Results []CondDeps
	// Means has what the answers false and true of a predicate say, such as
	// "return !w.DeletionTimestamp.IsZero()".
	Means [2]Pred
	// Operand is the part of a parameter that they say it of, or nil.
	Operand *Input
}

// A Package answers questions about the tests of one package.
type Package struct {
	flow      *flow.Package
	summaries ir.Summaries[Summary]
	tests     map[*ssa.BasicBlock][]ir.Branch
	weights   map[*ssa.BasicBlock]int
	local     map[ssa.Value]CondDeps
	resolved  map[Input]CondDeps
	stores    map[*ssa.Function]map[ssa.Value][]*flow.Store
	state     map[types.Object]bool // fields and variables that change as the program runs
}

// New sums up the functions of a package, given the summaries of those that it imports.
func New(f *flow.Package, imported func(*types.Func) []*Summary) *Package {
	p := &Package{
		flow:      f,
		summaries: ir.NewSummaries(imported),
		tests:     map[*ssa.BasicBlock][]ir.Branch{},
		weights:   map[*ssa.BasicBlock]int{},
		local:     map[ssa.Value]CondDeps{},
		resolved:  map[Input]CondDeps{},
		stores:    map[*ssa.Function]map[ssa.Value][]*flow.Store{},
		state:     map[types.Object]bool{},
	}
	for _, fn := range f.Functions {
		p.indexStores(fn)
	}
	p.summaries.Solve(f.Package, f.Functions, ir.Problem[Summary]{Needs: p.needs, Summarize: p.summarize, Claims: (*Summary).claims})
	return p
}

// Export returns the summary of a function for other packages, or nil if it gives no answer.
func (p *Package) Export(fn *ssa.Function) *Summary {
	if !givesAnswer(fn) {
		return nil
	}
	return p.summaries.Of(fn)
}

func givesAnswer(fn *ssa.Function) bool {
	return fn.Signature.Results().Len() > 0 && !library.IsError(fn.Signature.Results().At(0).Type())
}

// needs includes the callees of the function around a closure, whose variables it sees.
func (p *Package) needs(fn *ssa.Function) []*ssa.Function {
	switch {
	case !givesAnswer(fn):
		return nil
	case fn.Parent() != nil:
		return append(p.flow.Dependencies(fn), p.flow.DeclaredCallees(ir.Outermost(fn))...)
	}
	return append(p.flow.Dependencies(fn), p.flow.DeclaredCallees(fn)...)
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

func (p *Package) summarize(fn *ssa.Function) *Summary {
	summary := &Summary{Results: make([]CondDeps, fn.Signature.Results().Len())}
	if !givesAnswer(fn) {
		return summary
	}
	for i := range summary.Results {
		s := p.newSlice()
		if s.summarized = fn; !library.IsError(fn.Signature.Results().At(i).Type()) {
			s.result(fn, i)
		}
		s.Inputs = slices.DeleteFunc(s.Inputs, func(in Input) bool { return !p.flow.InScope(in.Param, fn) })
		summary.Results[i] = s.CondDeps
	}
	if returns := ir.Returns(fn); len(returns) == 1 && len(summary.Results) == 1 && library.IsBool(returns[0].Results[0].Type()) {
		for i, truth := range []bool{false, true} {
			c := p.Classify(ir.Outcome(nil, ir.Returned(returns[0], 0), truth))
			if operand := p.inputAt(fn, c.X); c.Pred.crossesCalls(operand != nil) {
				summary.Means[i], summary.Operand = c.Pred, operand
			}
		}
	}
	return summary
}

// inputAt returns the part of a parameter of fn that ref is, or nil.
func (p *Package) inputAt(fn *ssa.Function, ref flow.Ref) *Input {
	if ref.Value == nil {
		return nil
	}
	place := p.flow.PlaceAt(ref.Value, ref.Path)
	if param, ok := place.Root.(*ssa.Parameter); ok && param.Parent() == fn && !place.Path.ExceedsDepth(param.Type()) && !strings.Contains(string(place.Path), "[]") {
		return &Input{Param: p.flow.ParamOf(param), Path: place.Path}
	}
	return nil
}

func (s *Summary) claims() []string {
	claims := []string{fmt.Sprint(s.Means)}
	for i, deps := range s.Results {
		claims = append(claims, fmt.Sprint(i, deps.Opaque))
		for _, reading := range deps.Readings {
			claims = append(claims, fmt.Sprint(i, reading))
		}
		for _, input := range deps.Inputs {
			claims = append(claims, fmt.Sprint(i, input))
		}
	}
	return claims
}

// LocalDeps returns what a condition depends on, as far as the parameters.
func (p *Package) LocalDeps(condition ssa.Value) CondDeps {
	deps, ok := p.local[condition]
	if !ok {
		s := p.newSlice()
		s.value(condition, "", readMode{})
		deps = s.CondDeps
		p.local[condition] = deps
	}
	return deps
}

// Bind follows inputs to the arguments of one call. The others stay inputs.
func (p *Package) Bind(inputs []Input, hop ir.Hop) CondDeps {
	s := p.newSlice()
	s.bind(inputs, hop, readMode{})
	return s.CondDeps
}

// Deps returns what a condition depends on, in any of the package's callers.
func (p *Package) Deps(condition ssa.Value) CondDeps { return p.Resolve(p.LocalDeps(condition)) }

// Resolve replaces the inputs by what any of the package's callers pass for them.
func (p *Package) Resolve(deps CondDeps) CondDeps {
	inputs := deps.Inputs
	deps.Inputs = nil
	for _, input := range inputs {
		passed, ok := p.resolved[input]
		if !ok {
			s := p.newSlice()
			for s.input(input); len(s.Inputs) > 0; s.Inputs = s.Inputs[1:] {
				s.callers(s.Inputs[0])
			}
			passed = s.CondDeps
			p.resolved[input] = passed
		}
		deps.Opaque, deps.Readings = deps.Opaque || passed.Opaque, slices.Concat(deps.Readings, passed.Readings)
	}
	return deps
}
