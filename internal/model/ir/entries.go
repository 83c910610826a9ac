package ir

import (
	"iter"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/statuskit/statuskit/internal/model/library"
)

// An Entry is one way in which a function comes to run, as hops from it outwards.
// A plain call is one hop. A callback has one to the call in the wrapper, and one
// from there to the call that passed it, which keeps a wrapper's callers apart.
type Entry struct {
	Callee *ssa.Function
	Hops   []Hop
}

// Caller returns the function in which the last hop lands.
func (e Entry) Caller() *ssa.Function { return e.Hops[len(e.Hops)-1].At.Parent() }

// entries is the call graph that effects go up by.
type entries struct {
	into, from map[*ssa.Function][]Entry // by callee, and by caller
	roots      map[*ssa.Function]bool
}

// EntriesFrom returns the entries whose caller is fn.
func (p *Package) EntriesFrom(fn *ssa.Function) []Entry { return p.entries().from[fn] }

// IsRoot reports whether the package shows nothing that runs fn. For a function on
// a reconcile path only what is on such a path counts, not the code that starts it.
func (p *Package) IsRoot(fn *ssa.Function) bool { return p.entries().roots[fn] }

// OnSomePath reports whether a test holds at instr, or at a hop on some way to it.
func (p *Package) OnSomePath(instr ssa.Instruction, holds func(ssa.Instruction) bool) bool {
	return holds(instr) || p.someEntry(instr.Parent(), holds, true, map[*ssa.Function]bool{})
}

// OnEveryPath reports whether a test holds at instr, or at a hop on each way from a root to it.
func (p *Package) OnEveryPath(instr ssa.Instruction, holds func(ssa.Instruction) bool) bool {
	return holds(instr) || !p.someEntry(instr.Parent(), holds, false, map[*ssa.Function]bool{})
}

// someEntry searches for a way to fn on which a test holds, or for one from a root on which it does not.
func (p *Package) someEntry(fn *ssa.Function, holds func(ssa.Instruction) bool, wanted bool, seen map[*ssa.Function]bool) bool {
	seen[fn] = true
	return !wanted && p.IsRoot(fn) || slices.ContainsFunc(p.entries().into[fn], func(entry Entry) bool {
		if slices.ContainsFunc(entry.Hops, func(hop Hop) bool { return holds(hop.At) }) {
			return wanted
		}
		return !seen[entry.Caller()] && p.someEntry(entry.Caller(), holds, wanted, seen)
	})
}

func (p *Package) findEntries() *entries {
	e := &entries{into: map[*ssa.Function][]Entry{}, from: map[*ssa.Function][]Entry{}, roots: map[*ssa.Function]bool{}}
	for _, caller := range p.Functions {
		for _, site := range p.sites[caller] {
			for value, hop := range p.invocations(site) {
				for _, hops := range p.backToPasser(value, []Hop{hop}, map[ssa.Instruction]bool{}) {
					e.into[hop.callee] = append(e.into[hop.callee], p.backToMaker(Entry{hop.callee, hops}))
				}
			}
		}
	}
	for _, fn := range p.Functions {
		if fn.Parent() != nil && len(e.into[fn]) == 0 {
			for _, at := range p.mentions(fn) {
				e.into[fn] = append(e.into[fn], Entry{fn, []Hop{{At: at}}})
			}
		}
	}
	p.findRoots(e)
	for _, fn := range p.Functions {
		for _, entry := range e.into[fn] {
			e.from[entry.Caller()] = append(e.from[entry.Caller()], entry)
		}
	}
	return e
}

// invocations yields a hop from each function that a call runs, with the value
// that holds the function. Code that is out of view is taken to run what it is given.
func (p *Package) invocations(site ssa.CallInstruction) iter.Seq2[ssa.Value, Hop] {
	return func(yield func(ssa.Value, Hop) bool) {
		inView := false
		for _, call := range p.callees[site] {
			inView = inView || call.Body != nil
			_, deferred := site.(*ssa.Defer) // a deferred closure runs at the exits
			if call.Body != nil && (!deferred || !call.Local()) && !yield(p.Invoked(site), call.Hop()) {
				return
			}
		}
		for _, arg := range site.Common().Args {
			if inView || !IsFunction(arg.Type()) {
				continue
			}
			for _, fn := range p.FunctionsIn(arg) {
				if !yield(arg, Hop{At: site, callee: fn}) {
					return
				}
			}
		}
	}
}

// backToPasser extends the hops of a callback to each call that passes it, for as
// long as the value that holds it is a parameter.
func (p *Package) backToPasser(value ssa.Value, hops []Hop, seen map[ssa.Instruction]bool) [][]Hop {
	param := p.parameterIn(value)
	if param == nil {
		return [][]Hop{hops}
	}
	wrapper, invoker, out := param.Parent(), hops[len(hops)-1].At.Parent(), slices.Clip(hops)
	for fn := invoker; fn != wrapper && len(p.mentions(fn)) > 0; fn = fn.Parent() {
		out = append(out, Hop{At: p.mentions(fn)[0]})
	}
	var all [][]Hop
	stays := false
	for _, site := range p.staticSites[wrapper] {
		args := library.Args(site.Common())
		arg := args[slices.Index(wrapper.Params, param)]
		switch {
		case seen[site] || !slices.Contains(p.FunctionsIn(arg), hops[0].callee):
		case p.reconciling[invoker] && !p.reconciling[site.Parent()] && (p.controllers[invoker] || p.controllers[wrapper]):
			stays = true // the wrapper is the controller, and the call only starts it
		default:
			seen[site] = true
			all = append(all, p.backToPasser(arg, append(slices.Clip(out), Hop{At: site, callee: wrapper, args: args}), seen)...)
		}
	}
	if stays {
		all = append(all, hops)
	}
	return all
}

// parameterIn returns the parameter that v is, captured or not, or nil.
func (p *Package) parameterIn(v ssa.Value) *ssa.Parameter {
	v = library.Unwrap(v)
	if load, ok := v.(*ssa.UnOp); ok {
		if variable, ok := p.Variable(load.X).(*ssa.Alloc); ok && p.SoleStore(variable) != nil {
			v = p.SoleStore(variable).Val
		}
	}
	param, _ := v.(*ssa.Parameter)
	return param
}

// backToMaker leads the entry of a closure or a method value on to where it is made,
// if the tests there may decide whether it runs.
func (p *Package) backToMaker(entry Entry) Entry {
	var made ssa.Instruction
	switch values := p.methodValues[entry.Callee]; {
	case entry.Callee.Parent() != nil && len(*entry.Callee.Referrers()) > 0:
		made = (*entry.Callee.Referrers())[0]
	case len(values) == 1 && len(p.staticSites[entry.Callee]) == 0 && !entry.Hops[0].At.(ssa.CallInstruction).Common().IsInvoke():
		made = values[0]
	default:
		return entry
	}
	maker, last := made.Parent(), entry.Hops[len(entry.Hops)-1].At
	chosen := entry.Caller() == maker && made != last && !p.Dominates(made, last)
	if chosen || Outermost(entry.Caller()) != Outermost(maker) && p.reconciling[maker] {
		entry.Hops = append(slices.Clip(entry.Hops), Hop{At: made})
	}
	return entry
}

// mentions is RunSites, also for a closure that captures nothing.
func (p *Package) mentions(closure *ssa.Function) []ssa.Instruction {
	if len(p.runSites[closure]) > 0 || closure.Parent() == nil {
		return p.runSites[closure]
	}
	return *closure.Referrers()
}

// findRoots marks the roots, and drops the entries that only start them. The
// functions of a cycle count as one.
func (p *Package) findRoots(e *entries) {
	callers := func(fn *ssa.Function) []*ssa.Function {
		var callers []*ssa.Function
		for _, entry := range e.into[fn] {
			if p.reconciling[entry.Caller()] || !p.reconciling[fn] {
				callers = append(callers, entry.Caller())
			}
		}
		return callers
	}
	for _, cycle := range components(p.Functions, callers) {
		inCycle := map[*ssa.Function]bool{}
		for _, fn := range cycle {
			inCycle[fn] = true
		}
		entered := slices.ContainsFunc(cycle, func(fn *ssa.Function) bool {
			return slices.ContainsFunc(callers(fn), func(caller *ssa.Function) bool { return !inCycle[caller] })
		})
		controlled := slices.ContainsFunc(cycle, p.IsController)
		for _, fn := range cycle {
			if e.roots[fn] = !entered && (p.controllers[fn] || !controlled); e.roots[fn] {
				e.into[fn] = slices.DeleteFunc(e.into[fn], func(entry Entry) bool { return !inCycle[entry.Caller()] })
			}
		}
	}
}
