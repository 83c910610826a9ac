package flow

import (
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/statuskit/statuskit/analyzers/internal/library"
)

// A Call is an edge of the call graph.
type Call struct {
	Site   ssa.CallInstruction
	Callee *types.Func   // nil for a closure
	Body   *ssa.Function // nil if it is in another package, generated or abstract
	Args   []ssa.Value   // one for each parameter, the receiver first
	// Callback means that the caller got the callee as an argument.
	Callback bool

	oneOfMany bool // callbacks that this site calls
}

// Arg returns the argument for a parameter of the callee, or nil if it is not
// known. A helper that hands its own parameter to its callback pairs each
// caller's value with that caller's callback, which one edge cannot say.
func (c Call) Arg(param *ssa.Parameter) ssa.Value {
	if i := slices.Index(c.Body.Params, param); i >= 0 && i < len(c.Args) && (!c.oneOfMany || !passedThrough(c.Args[i])) {
		return c.Args[i]
	}
	return nil
}

// passedThrough reports whether v is a parameter or a captured variable, or a
// part or copy of one.
func passedThrough(v ssa.Value) bool {
	switch v := library.Unwrap(v).(type) {
	case *ssa.Parameter, *ssa.FreeVar:
		return true
	case *ssa.UnOp:
		return passedThrough(v.X)
	case *ssa.FieldAddr:
		return passedThrough(v.X)
	case *ssa.TypeAssert:
		return passedThrough(v.X)
	case *ssa.Extract:
		return passedThrough(v.Tuple)
	case *ssa.Call:
		args := library.Args(&v.Call)
		return len(args) == 1 && library.Transfers(&v.Call) != nil && passedThrough(args[0])
	}
	return false
}

// local reports whether a function calls a closure of its own.
func (c Call) local() bool {
	return c.Body != nil && c.Body.Parent() != nil && !c.Callback && Outermost(c.Body) == Outermost(c.Site.Parent())
}

// Outermost returns the declared function that fn is, or is a closure in.
func Outermost(fn *ssa.Function) *ssa.Function {
	for fn.Parent() != nil {
		fn = fn.Parent()
	}
	return fn
}

// Calls returns the call, go and defer instructions of a function.
func (p *Package) Calls(fn *ssa.Function) []ssa.CallInstruction { return p.sites[fn] }

// Callees returns what a call may run: the function that it names, the
// implementations in view of a project's interface, or the functions that this
// package puts in the variable or field.
func (p *Package) Callees(site ssa.CallInstruction) []Call { return p.callees[site] }

// Callers returns the calls of fn in this package.
func (p *Package) Callers(fn *ssa.Function) []Call { return p.callers[fn] }

// RunSites returns where a closure runs, as seen from the function that makes
// it: the calls of it, the calls that it is passed to, and the exits if it is
// deferred. Where it is stored or returned, that instruction stands in.
func (p *Package) RunSites(closure *ssa.Function) []ssa.Instruction { return p.runSites[closure] }

// ExportedAs returns the objects by which other packages can call fn: its own, and
// the methods of this package's interfaces that it implements. Its own
// comes first.
func (p *Package) ExportedAs(fn *ssa.Function) []*types.Func {
	declared, ok := fn.Object().(*types.Func)
	if !ok || !declared.Exported() {
		return nil
	}
	return append([]*types.Func{declared}, p.implemented[fn]...)
}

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

// index makes the tables that need nothing but the instructions.
func (p *Package) index() {
	for _, fn := range p.Functions {
		for _, block := range fn.Blocks {
			for _, instr := range block.Instrs {
				p.indexInstruction(instr)
			}
		}
	}
	for _, fn := range p.Functions {
		for _, site := range p.sites[fn] {
			for _, call := range p.resolveCall(site) {
				p.callees[site] = append(p.callees[site], call)
				if call.Body != nil {
					p.callers[call.Body] = append(p.callers[call.Body], call)
				}
			}
		}
	}
	for _, closure := range p.closures {
		fn := closure.Fn.(*ssa.Function)
		for _, site := range p.runSitesOf(closure) {
			if site.Parent() == fn.Parent() && !slices.Contains(p.runSites[fn], site) {
				p.runSites[fn] = append(p.runSites[fn], site)
				p.closuresRun[site] = append(p.closuresRun[site], fn)
			}
		}
		if len(p.runSites[fn]) == 0 {
			p.runSites[fn] = []ssa.Instruction{closure}
			p.closuresRun[closure] = append(p.closuresRun[closure], fn)
		}
	}
	p.indexInterfaces()
}

func (p *Package) indexInstruction(instr ssa.Instruction) {
	switch instr := instr.(type) {
	case ssa.CallInstruction:
		p.sites[instr.Parent()] = append(p.sites[instr.Parent()], instr)
		body := p.bodyOf(library.Callee(instr.Common()))
		if request := library.Classify(instr.Common()); request.Verb != library.None && (body == nil || mayBeClient(body)) {
			p.clientCalls[instr] = request
		}
		if body != nil {
			p.staticSites[body] = append(p.staticSites[body], instr)
		}
	case *ssa.MakeClosure:
		if fn := instr.Fn.(*ssa.Function); fn.Parent() != nil {
			p.closures = append(p.closures, instr)
			for i, binding := range instr.Bindings {
				p.bindings[fn.FreeVars[i]] = binding
			}
		}
	case *ssa.MakeInterface:
		p.noteConversion(instr)
		if named := library.Named(instr.X.Type()); named != nil && named.Obj().Pkg() != p.pass.Pkg && p.inProject(named.Obj()) {
			p.addConcrete(named)
		}
	case *ssa.Store:
		if variable := variableAt(instr.Addr); variable != nil {
			p.assignments[variable] = append(p.assignments[variable], instr)
		}
	}
}

// mayBeClient tells a method that only has a client's signature from one that
// forwards to a client or talks to the server itself.
func mayBeClient(method *ssa.Function) bool {
	for _, block := range method.Blocks {
		for _, instr := range block.Instrs {
			if site, ok := instr.(ssa.CallInstruction); ok && (library.Classify(site.Common()).Verb != library.None || library.SendsRequest(site.Common())) {
				return true
			}
		}
	}
	return false
}

// variableAt returns the struct field or package variable at an address, or nil.
func variableAt(address ssa.Value) types.Object {
	switch address := address.(type) {
	case *ssa.FieldAddr:
		return library.FieldOf(address.X.Type(), address.Field)
	case *ssa.Global:
		return address.Object()
	}
	return nil
}

func (p *Package) bodyOf(fn *types.Func) *ssa.Function {
	if fn == nil {
		return nil
	}
	return p.bodies[fn.Origin()]
}

func (p *Package) resolveCall(site ssa.CallInstruction) []Call {
	common := site.Common()
	args := library.Args(common)
	if callee := library.Callee(common); callee != nil {
		return p.dispatch(Call{Site: site, Callee: callee, Body: p.bodyOf(callee), Args: args}, common.Value.Type())
	}
	var calls []Call
	values := p.functionValues(common.Value)
	for _, held := range values {
		call := Call{Site: site, Callee: held.declared, Body: held.body, Args: args, Callback: held.callback, oneOfMany: held.callback && len(values) > 1}
		if held.receiver != nil {
			call.Args = append([]ssa.Value{held.receiver}, args...)
		}
		calls = append(calls, call)
	}
	return calls
}

// dispatch adds the implementations to a call of an interface method.
func (p *Package) dispatch(call Call, receiver types.Type) []Call {
	calls := []Call{call}
	if !call.Site.Common().IsInvoke() || !p.inProject(call.Callee) || p.ClientCall(call.Site).Verb != library.None {
		return calls
	}
	for _, method := range p.implementations(receiver, call.Callee) {
		calls = append(calls, Call{Site: call.Site, Callee: method, Body: p.bodyOf(method), Args: call.Args})
	}
	return calls
}

// inProject reports whether a declaration is neither the standard
// library's nor one that the tables describe.
func (p *Package) inProject(obj types.Object) bool {
	path := library.PathOf(obj)
	first, _, _ := strings.Cut(path, "/")
	own, _, _ := strings.Cut(p.pass.Pkg.Path(), "/")
	return (first == own || strings.Contains(first, ".")) && !library.Described(path) && !strings.HasPrefix(path, "github.com/go-logr/")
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
// order. The call graph comes first, so it cannot use Origins.
func (p *Package) functionSources(v ssa.Value) []ssa.Value {
	var sources []ssa.Value
	switch v := v.(type) {
	case *ssa.Phi:
		return v.Edges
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
			return library.Elements(element.X)
		}
		if variable, ok := p.resolve(Ref{Value: v.X}).Value.(*ssa.Alloc); ok {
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
		if call, index := CallOf(v); call != nil {
			if body := p.bodyOf(library.Callee(&call.Call)); body != nil {
				for _, ret := range Returns(body) {
					sources = append(sources, ret.Results[index])
				}
			}
		}
	}
	return sources
}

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
			if !ok || p.soleStore(variable) == nil {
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
