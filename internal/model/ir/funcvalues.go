package ir

import (
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/statuskit/statuskit/internal/model/library"
)

// FunctionsIn returns the functions of this package that a value may hold.
func (p *Package) FunctionsIn(v ssa.Value) []*ssa.Function {
	var bodies []*ssa.Function
	for _, held := range p.functionValues(v) {
		if held.body != nil {
			bodies = append(bodies, held.body)
		}
	}
	return bodies
}

// A functionValue is a function that a value may hold.
type functionValue struct {
	declared *types.Func
	body     *ssa.Function
	receiver ssa.Value // of a method value
	callback bool
}

func (p *Package) functionValues(v ssa.Value) []functionValue {
	var held []functionValue
	seen := map[ssa.Value]bool{}
	var visit func(v ssa.Value, callback bool)
	add := func(fn *ssa.Function, bindings []ssa.Value, callback bool) {
		value := functionValue{body: fn, callback: callback}
		if fn.Parent() == nil {
			declared, ok := fn.Object().(*types.Func)
			if !ok {
				return
			}
			value.declared, value.body = declared.Origin(), p.bodyOf(declared)
			if len(bindings) == 1 {
				value.receiver = bindings[0]
			}
		}
		held = append(held, value)
	}
	visit = func(v ssa.Value, callback bool) {
		if v = library.Unwrap(v); seen[v] {
			return
		}
		seen[v] = true
		switch v := v.(type) {
		case *ssa.Function:
			add(v, nil, callback)
		case *ssa.MakeClosure:
			add(v.Fn.(*ssa.Function), v.Bindings, callback)
		default:
			_, passed := v.(*ssa.Parameter)
			for _, from := range p.functionSources(v) {
				visit(from, callback || passed)
			}
		}
	}
	visit(v, false)
	return held
}

// functionSources takes one step back from a function value, with no regard to
// order. A list or a map stands for the functions in it. The call graph comes first, so it cannot use Origins.
func (p *Package) functionSources(v ssa.Value) []ssa.Value {
	var sources []ssa.Value
	switch v := v.(type) {
	case *ssa.Phi:
		return v.Edges
	case *ssa.Slice:
		return library.Elements(v)
	case *ssa.Lookup:
		return []ssa.Value{v.X}
	case *ssa.MakeMap:
		for _, user := range *v.Referrers() {
			if update, ok := user.(*ssa.MapUpdate); ok {
				sources = append(sources, update.Value)
			}
		}
	case *ssa.Parameter:
		i := slices.Index(v.Parent().Params, v)
		for _, site := range p.staticSites[v.Parent()] {
			sources = append(sources, library.Args(site.Common())[i])
		}
	case *ssa.Field:
		for _, store := range p.assignments[library.FieldOf(v.X.Type(), v.Field)] {
			sources = append(sources, store.Val)
		}
	case *ssa.UnOp:
		if v.Op != token.MUL {
			return nil
		}
		if element, ok := v.X.(*ssa.IndexAddr); ok {
			return []ssa.Value{element.X}
		}
		if variable, ok := p.Variable(v.X).(*ssa.Alloc); ok {
			for _, user := range p.variableUsers(variable) {
				if store, ok := user.(*ssa.Store); ok {
					sources = append(sources, store.Val)
				}
			}
		}
		for _, store := range p.assignments[variableAt(v.X)] {
			sources = append(sources, store.Val)
		}
	default:
		if found, ok := v.(*ssa.Extract); ok {
			if lookup, ok := found.Tuple.(*ssa.Lookup); ok {
				return []ssa.Value{lookup}
			}
		}
		if call, index := CallOf(v); call != nil {
			if library.CallsBuiltin(call, "append") {
				return call.Call.Args
			}
			if body := p.bodyOf(library.Callee(&call.Call)); body != nil {
				for _, ret := range Returns(body) {
					sources = append(sources, ret.Results[index])
				}
			}
		}
	}
	return sources
}

// RunSites returns where a closure runs, as seen from the function that makes
// it: the calls of it, the calls that it is passed to, and the exits if it is
// deferred. Where it is stored or returned, that instruction stands in.
func (p *Package) RunSites(closure *ssa.Function) []ssa.Instruction { return p.runSites[closure] }

func (p *Package) runSitesOf(closure ssa.Value) []ssa.Instruction {
	var sites []ssa.Instruction
	for _, user := range *closure.Referrers() {
		switch user := user.(type) {
		case *ssa.ChangeType:
			sites = append(sites, p.runSitesOf(user)...)
		case *ssa.Defer:
			for _, block := range user.Parent().Blocks {
				for _, instr := range block.Instrs {
					if _, exit := instr.(*ssa.RunDefers); exit && user.Block().Dominates(block) {
						sites = append(sites, instr)
					}
				}
			}
		case *ssa.Store:
			variable, ok := user.Addr.(*ssa.Alloc)
			if !ok || p.SoleStore(variable) == nil {
				sites = append(sites, user)
				continue
			}
			for _, load := range *variable.Referrers() {
				if load, ok := load.(*ssa.UnOp); ok {
					sites = append(sites, p.runSitesOf(load)...)
				}
			}
		default:
			sites = append(sites, user)
		}
	}
	return sites
}

// IsDeferred reports whether a closure runs at the exits of the function that makes it.
func (p *Package) IsDeferred(closure *ssa.Function) bool {
	return slices.ContainsFunc(p.runSites[closure], func(site ssa.Instruction) bool { _, exit := site.(*ssa.RunDefers); return exit })
}

// ClosuresRun is the inverse of RunSites.
func (p *Package) ClosuresRun(instr ssa.Instruction) []*ssa.Function { return p.closuresRun[instr] }

// IsFunction reports whether t is a function type.
func IsFunction(t types.Type) bool {
	_, ok := t.Underlying().(*types.Signature)
	return ok
}
