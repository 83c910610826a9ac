package conflict

import (
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/statuskit/statuskit/analyzers/internal/flow"
	"github.com/statuskit/statuskit/analyzers/internal/library"
)

// A Course is what becomes of an error inside one function.
type Course struct {
	Tests     []*ssa.Call  // that ask whether it is a conflict
	NilTests  []*ssa.BinOp // that compare it with nil
	Returned  bool         // bare or wrapped
	Kept      bool         // put in a field, a map or a channel, for who knows whom
	Flattened *ssa.Call    // makes a new error of its text
}

// CourseOf follows the error that a call returns.
func (p *Package) CourseOf(site ssa.CallInstruction) *Course {
	if call := site.Value(); call != nil {
		return p.follow(call)
	}
	return new(Course)
}

func (p *Package) follow(start ssa.Value) *Course {
	if course, ok := p.courses[start]; ok {
		return course
	}
	course := new(Course)
	p.courses[start] = course
	seen := map[ssa.Value]bool{}
	for pending := []ssa.Value{start}; len(pending) > 0; pending = pending[1:] {
		if err := pending[0]; !seen[err] {
			seen[err] = true
			for _, user := range *err.Referrers() {
				pending = append(pending, p.step(course, err, user)...)
			}
		}
	}
	return course
}

// step notes one use of an error, and returns the values that carry it on.
func (p *Package) step(course *Course, err ssa.Value, user ssa.Instruction) []ssa.Value {
	switch user := user.(type) {
	case *ssa.Extract:
		if library.IsError(user.Type()) {
			return []ssa.Value{user}
		}
	case *ssa.Phi, *ssa.ChangeInterface, *ssa.MakeInterface, *ssa.Slice:
		return []ssa.Value{user.(ssa.Value)}
	case *ssa.BinOp:
		course.NilTests = append(course.NilTests, user)
	case *ssa.Return:
		course.Returned = true
	case *ssa.Store:
		if element, ok := user.Addr.(*ssa.IndexAddr); ok {
			if array, ok := element.X.(*ssa.Alloc); ok {
				return []ssa.Value{array}
			}
		}
		readers := p.flow.Readers(user)
		course.Kept = course.Kept || len(readers) == 0
		return readers
	case *ssa.Send, *ssa.MapUpdate:
		course.Kept = true
	case *ssa.Call:
		return p.passed(course, err, user)
	}
	return nil
}

func (p *Package) passed(course *Course, err ssa.Value, call *ssa.Call) []ssa.Value {
	name := library.CalleeName(&call.Call)
	tested := library.TestsConflict(name)
	p.helpersAt(call, func(h *helper, args []ssa.Value) {
		tested = tested || slices.Contains(h.Tests, slices.Index(args, err))
	})
	switch {
	case tested:
		course.Tests = append(course.Tests, call)
	case name == "fmt.Errorf" && !wraps(call), name == "errors.New":
		course.Flattened = call
		return nil
	case library.ProductOf(&call.Call) == library.ErrorText:
		for _, user := range *call.Referrers() {
			if search, ok := user.(*ssa.Call); ok && library.CalleeName(&search.Call) == "strings.Contains" {
				course.Tests = append(course.Tests, search)
			} else if ok && library.CalleeName(&search.Call) == "errors.New" {
				course.Flattened = search
			}
		}
		return nil
	}
	if library.CallsBuiltin(call, "append") {
		return []ssa.Value{call}
	}
	if results := call.Call.Signature().Results(); results.Len() > 0 && library.Method(results.At(results.Len()-1).Type(), "Error") != nil {
		return []ssa.Value{call}
	}
	return nil
}

func wraps(errorf *ssa.Call) bool {
	format, known := library.StringConstant(errorf.Call.Args[0])
	return !known || strings.Contains(format, "%w") || strings.Contains(format, "]w")
}

// A Fate is how the declared function around a call treats its conflict.
type Fate uint8

// The fates.
const (
	Returned Fate = iota // the callers decide
	Handled              // tested for, or retried
	Ignored              // logged or dropped like any other error
)

// FateOf returns what becomes of a call's conflict in its declared function.
func (p *Package) FateOf(site ssa.CallInstruction) Fate {
	fn, course := site.Parent(), p.CourseOf(site)
	switch {
	case len(course.Tests) > 0 || p.insideAttempt(fn) || course.Kept && p.testsField():
		return Handled
	case p.polled[fn] && p.goesRoundAfter(site) || p.fallsBackOnRetry(fn, course) || p.loopsOnAnyError(site):
		return Handled
	case !course.Returned:
		return Ignored
	case fn.Parent() == nil:
		return Returned
	case p.handledByCallers(fn):
		return Handled
	}
	// The error leaves a closure, and comes back out of the call that ran it.
	for _, run := range p.flow.RunSites(fn) {
		if outer, ok := run.(ssa.CallInstruction); ok {
			return p.FateOf(outer)
		}
	}
	return Returned
}

// testsField reports whether the package tests an error that it finds in a struct
// field for a conflict, as a runner of steps does with their results.
func (p *Package) testsField() bool {
	if p.fieldTested == nil {
		p.fieldTested = new(slices.ContainsFunc(p.flow.Functions, func(fn *ssa.Function) bool {
			return slices.ContainsFunc(p.flow.Calls(fn), func(site ssa.CallInstruction) bool {
				return slices.ContainsFunc(site.Common().Args, func(arg ssa.Value) bool {
					return library.IsError(arg.Type()) && strings.Contains(string(p.flow.PlaceOf(arg).Path), ".") && len(p.follow(arg).Tests) > 0
				})
			})
		}))
	}
	return *p.fieldTested
}

// goesRoundAfter reports whether a poll's condition can answer "not yet" after a
// call, as one does that tries again on any error.
func (p *Package) goesRoundAfter(site ssa.CallInstruction) bool {
	return slices.ContainsFunc(flow.Returns(site.Parent()), func(ret *ssa.Return) bool {
		if len(ret.Results) != 2 {
			return false
		}
		done, isConstant := flow.Returned(ret, 0).(*ssa.Const)
		_, noError := flow.Returned(ret, 1).(*ssa.Const)
		return isConstant && noError && done.Value != nil && done.Value.String() == "false" && p.flow.Reaches(site, ret)
	})
}

// fallsBackOnRetry reports whether a conflict retry of fn runs only after an
// error, as when a first, optimistic write goes from the cache.
func (p *Package) fallsBackOnRetry(fn *ssa.Function, course *Course) bool {
	failed := func(branch flow.Branch) bool {
		test, ok := branch.Cond.(*ssa.BinOp)
		_, isNil := branch.NilTest()
		return ok && !isNil && slices.Contains(course.NilTests, test)
	}
	return !course.Returned && slices.ContainsFunc(p.Retries, func(retry Retry) bool {
		return retry.Site.Parent() == fn && slices.ContainsFunc(p.flow.Holds(retry.Site), failed)
	})
}

func (p *Package) insideAttempt(fn *ssa.Function) bool {
	return fn != nil && (p.attempts[fn] || p.insideAttempt(fn.Parent()))
}

// IsHandled reports whether a call's conflict is handled, in its function or in
// every caller in this package.
func (p *Package) IsHandled(site ssa.CallInstruction) bool {
	handled, ok := p.handled[site]
	if !ok {
		p.handled[site] = true // a recursive call adds no way out
		fate := p.FateOf(site)
		handled = fate == Handled || fate == Returned && p.handledByCallers(flow.Outermost(site.Parent()))
		p.handled[site] = handled
	}
	return handled
}

func (p *Package) handledByCallers(fn *ssa.Function) bool {
	callers := p.flow.Callers(fn)
	return (len(callers) > 0 || p.driven[fn]) && !slices.ContainsFunc(callers, func(c flow.Call) bool { return !p.IsHandled(c.Site) })
}
