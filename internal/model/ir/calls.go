package ir

import (
	"go/types"
	"iter"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/statuskit/statuskit/internal/model/library"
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

// Local reports whether a function calls a closure of its own.
func (c Call) Local() bool {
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

// index makes the tables that need nothing but the instructions.
func (p *Package) index() {
	for i, fn := range p.Functions {
		p.numbers[fn] = i
		for instr := range Instructions(fn) {
			p.indexInstruction(instr)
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
		} else if method, ok := fn.Object().(*types.Func); ok && p.bodyOf(method) != nil {
			p.methodValues[p.bodyOf(method)] = append(p.methodValues[p.bodyOf(method)], instr)
		}
	case *ssa.MakeInterface:
		p.noteConversion(instr)
		if named := library.Named(instr.X.Type()); named != nil && named.Obj().Pkg() != p.Types && p.InProject(named.Obj().Pkg()) {
			p.addConcrete(named)
		}
	case *ssa.FieldAddr:
		p.noteReassignment(instr)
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

func (p *Package) bodyOf(fn *types.Func) *ssa.Function {
	if fn == nil {
		return nil
	}
	return p.bodies[fn.Origin()]
}

// MethodOf returns the body of a method of v in this package. It is nil if there is none, or if v is nil.
func (p *Package) MethodOf(v ssa.Value, name string) *ssa.Function {
	if v == nil {
		return nil
	}
	return p.bodyOf(library.Method(v.Type(), name))
}

func (p *Package) resolveCall(site ssa.CallInstruction) []Call {
	common := site.Common()
	args := library.Args(common)
	if _, forwarded, ok := p.throughWrapper(site); ok {
		args = forwarded
	} else if call := site.Value(); call != nil && call == p.forwardedCall(site.Parent()) {
		return nil // it counts at each call of the wrapper
	} else if callee := library.Callee(common); callee != nil {
		return p.dispatch(Call{Site: site, Callee: callee, Body: p.bodyOf(callee), Args: args}, common.Value.Type())
	}
	var calls []Call
	values := p.functionValues(p.Invoked(site))
	for _, held := range values {
		// The functions that pass through one generic helper are not told apart.
		if held.body != nil && held.body.Signature.Results().Len() != common.Signature().Results().Len() {
			continue
		}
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
	if !call.Site.Common().IsInvoke() || !p.InProject(call.Callee.Pkg()) || p.ClientCall(call.Site).Verb != library.None {
		return calls
	}
	for _, method := range p.implementations(receiver, call.Callee) {
		calls = append(calls, Call{Site: call.Site, Callee: method, Body: p.bodyOf(method), Args: call.Args})
	}
	return calls
}

// InProject reports whether a package is neither the standard
// library's nor one that the tables describe.
func (p *Package) InProject(pkg *types.Package) bool {
	if pkg == nil {
		return false
	}
	path := library.Unvendored(pkg.Path())
	first, _, _ := strings.Cut(path, "/")
	own, _, _ := strings.Cut(p.Types.Path(), "/")
	return (first == own || strings.Contains(first, ".")) && !library.Described(path) && !strings.HasPrefix(path, "github.com/go-logr/")
}

// ClientCall returns the request that a call makes through a Kubernetes client.
func (p *Package) ClientCall(site ssa.CallInstruction) library.Call {
	return p.clientCalls[site]
}

// LeavesPackage reports whether a call names a function of another package.
func (p *Package) LeavesPackage(site ssa.Instruction) bool {
	callee := library.Callee(site.(ssa.CallInstruction).Common())
	return callee != nil && callee.Pkg() != p.Types
}

// Declared returns the Functions that are not closures.
func (p *Package) Declared() []*ssa.Function {
	return slices.DeleteFunc(slices.Clone(p.Functions), func(fn *ssa.Function) bool { return fn.Parent() != nil })
}

// DeclaredCallees returns the declared functions of this package that fn or its
// closures call, other than as callbacks.
func (p *Package) DeclaredCallees(fn *ssa.Function) []*ssa.Function {
	var callees []*ssa.Function
	for call := range p.CallsWithin(fn) {
		if call.Body != nil && call.Body.Parent() == nil && !call.Callback {
			callees = append(callees, call.Body)
		}
	}
	return callees
}

// CallsWithin yields the edges from a function and its closures.
func (p *Package) CallsWithin(fn *ssa.Function) iter.Seq[Call] {
	return func(yield func(Call) bool) {
		for _, caller := range WithClosures(fn) {
			for _, site := range p.sites[caller] {
				for _, call := range p.callees[site] {
					if !yield(call) {
						return
					}
				}
			}
		}
	}
}

// Dependencies returns the functions of this package that fn calls, makes or passes on.
func (p *Package) Dependencies(fn *ssa.Function) []*ssa.Function {
	used := slices.Clone(p.successors(fn))
	for _, site := range p.sites[fn] {
		for _, call := range p.callees[site] {
			if call.Body != nil && call.Callback {
				used = append(used, call.Body)
			}
		}
		for _, arg := range site.Common().Args {
			if IsFunction(arg.Type()) {
				used = append(used, p.FunctionsIn(arg)...)
			}
		}
	}
	return used
}
