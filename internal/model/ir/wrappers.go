package ir

import (
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/statuskit/statuskit/internal/model/library"
)

// forwardedCall returns the call of a parameter that is all that a function does,
// as far as any rule can tell, or nil. Around it there may be logging or locking:
//
//	func timed(name string, step func(*Widget) error, w *Widget) error {
//		defer observe(name, time.Now())
//		return step(w)
//	}
//
// A call of such a wrapper counts as a call of the function that it is given.
func (p *Package) forwardedCall(fn *ssa.Function) *ssa.Call {
	forwarded, ok := p.forwarded[fn]
	if !ok {
		i := slices.IndexFunc(p.sites[fn], func(site ssa.CallInstruction) bool {
			return !site.Common().IsInvoke() && isParameter(site.Common().Value)
		})
		if i >= 0 && fn.Parent() == nil && p.onlyForwards(fn, p.sites[fn][i].Value()) {
			forwarded = p.sites[fn][i].Value()
		}
		p.forwarded[fn] = forwarded
	}
	return forwarded
}

func (p *Package) onlyForwards(fn *ssa.Function, call *ssa.Call) bool {
	if call == nil || len(fn.AnonFuncs) > 0 || p.Reaches(call, call) || call.Call.Signature().Results().Len() != fn.Signature.Results().Len() {
		return false
	}
	for _, v := range append([]ssa.Value{call.Call.Value}, call.Call.Args...) {
		if !isParameter(v) || len(*v.Referrers()) > 1 && !library.IsType(v.Type(), "context", "Context") {
			return false
		}
	}
	for _, ret := range Returns(fn) {
		for i := range ret.Results {
			if result := Result(call, i); Returned(ret, i) != result || len(*result.Referrers()) > 1 {
				return false
			}
		}
		if !p.Dominates(call, ret) {
			return false
		}
	}
	for instr := range Instructions(fn) {
		switch instr := instr.(type) {
		case ssa.CallInstruction:
			if instr != call && !p.isInert(instr) {
				return false
			}
		case *ssa.Store:
			if variableAt(instr.Addr) != nil {
				return false
			}
		}
	}
	return true
}

// isInert reports whether a call is to a library that knows nothing of Kubernetes,
// or takes nothing but strings, numbers and times.
func (p *Package) isInert(site ssa.CallInstruction) bool {
	callee := library.Callee(site.Common())
	if callee == nil {
		_, builtin := site.Common().Value.(*ssa.Builtin)
		return builtin
	}
	return !p.InProject(callee.Pkg()) && !library.Described(library.PathOf(callee)) || library.Logs(site.Common()) ||
		len(site.Common().Args) > 0 && !slices.ContainsFunc(library.Args(site.Common()), func(arg ssa.Value) bool {
			_, basic := arg.Type().Underlying().(*types.Basic)
			return !basic && !library.IsType(arg.Type(), "time", "Time")
		})
}

// throughWrapper returns the function value and the arguments of a call, with a
// wrapper that only forwards left out.
func (p *Package) throughWrapper(site ssa.CallInstruction) (value ssa.Value, args []ssa.Value, ok bool) {
	wrapper := p.bodyOf(library.Callee(site.Common()))
	if wrapper == nil || p.forwardedCall(wrapper) == nil {
		return nil, nil, false
	}
	passed := func(param ssa.Value) ssa.Value {
		return library.Args(site.Common())[slices.Index(wrapper.Params, param.(*ssa.Parameter))]
	}
	forwarded := p.forwardedCall(wrapper).Call
	for _, arg := range forwarded.Args {
		args = append(args, passed(arg))
	}
	return passed(forwarded.Value), args, true
}

// Invoked returns the value that a call runs, seen through a wrapper that only forwards.
func (p *Package) Invoked(site ssa.CallInstruction) ssa.Value {
	if value, _, ok := p.throughWrapper(site); ok {
		return value
	}
	return site.Common().Value
}
