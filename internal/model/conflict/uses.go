package conflict

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/statuskit/statuskit/internal/model/ir"
	"github.com/statuskit/statuskit/internal/model/library"
)

// ErrorUses is what becomes of an error inside one function.
type ErrorUses struct {
	Tests     []*ssa.Call  // that ask whether it is a conflict
	NilTests  []*ssa.BinOp // that compare it with nil
	Returned  bool         // bare or wrapped
	Kept      bool         // put in a field, a map or a channel, for who knows whom
	Flattened *ssa.Call    // makes a new error of its text
}

// ErrorUsesOf follows the error that a call returns.
func (p *Package) ErrorUsesOf(site ssa.CallInstruction) *ErrorUses {
	if call := site.Value(); call != nil {
		return p.follow(call)
	}
	return new(ErrorUses)
}

func (p *Package) follow(start ssa.Value) *ErrorUses {
	if uses, ok := p.errorUses[start]; ok {
		return uses
	}
	uses := new(ErrorUses)
	p.errorUses[start] = uses
	seen := map[ssa.Value]bool{}
	for pending := []ssa.Value{start}; len(pending) > 0; pending = pending[1:] {
		if err := pending[0]; !seen[err] {
			seen[err] = true
			for _, user := range *err.Referrers() {
				pending = append(pending, p.step(uses, err, user)...)
			}
		}
	}
	return uses
}

// step notes one use of an error, and returns the values that carry it on.
func (p *Package) step(uses *ErrorUses, err ssa.Value, user ssa.Instruction) []ssa.Value {
	switch user := user.(type) {
	case *ssa.Extract:
		if library.IsError(user.Type()) {
			return []ssa.Value{user}
		}
	case *ssa.Phi, *ssa.ChangeInterface, *ssa.MakeInterface, *ssa.Slice:
		return []ssa.Value{user.(ssa.Value)}
	case *ssa.BinOp:
		uses.NilTests = append(uses.NilTests, user)
	case *ssa.Return:
		uses.Returned = true
	case *ssa.Store:
		if element, ok := user.Addr.(*ssa.IndexAddr); ok {
			if array, ok := element.X.(*ssa.Alloc); ok {
				return []ssa.Value{array}
			}
		}
		readers := p.flow.Readers(user)
		uses.Kept = uses.Kept || len(readers) == 0
		return readers
	case *ssa.Send, *ssa.MapUpdate:
		uses.Kept = true
	case *ssa.Call:
		return p.passed(uses, err, user)
	}
	return nil
}

func (p *Package) passed(uses *ErrorUses, err ssa.Value, call *ssa.Call) []ssa.Value {
	name := library.CalleeName(&call.Call)
	tested := library.TestsConflict(name)
	for s, args := range p.summariesAt(call) {
		tested = tested || slices.Contains(s.Tests, slices.Index(args, err))
	}
	switch {
	case tested:
		uses.Tests = append(uses.Tests, call)
	case name == "fmt.Errorf" && !wraps(call), name == "errors.New":
		uses.Flattened = call
		return nil
	case library.ProductOf(&call.Call) == library.ErrorText:
		for _, user := range *call.Referrers() {
			if search, ok := user.(*ssa.Call); ok && library.CalleeName(&search.Call) == "strings.Contains" {
				uses.Tests = append(uses.Tests, search)
			} else if ok && library.CalleeName(&search.Call) == "errors.New" {
				uses.Flattened = search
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

// A Handling is how the function around a call treats its conflict.
type Handling uint8

// The ways to handle a conflict.
const (
	Returned Handling = iota // the callers decide
	Handled                  // tested for, or retried
	Ignored                  // logged or dropped like any other error
)

// HandlingOf returns what the function around a call does with its conflict.
func (p *Package) HandlingOf(site ssa.CallInstruction) Handling {
	fn, uses := site.Parent(), p.ErrorUsesOf(site)
	switch {
	case len(uses.Tests) > 0 || p.insideAttempt(fn) || uses.Kept && p.testsField():
		return Handled
	case p.polled[fn] && p.goesRoundAfter(site) || p.fallsBackOnRetry(fn, uses) || p.loopsOnAnyError(site):
		return Handled
	case !uses.Returned:
		return Ignored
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
	return slices.ContainsFunc(ir.Returns(site.Parent()), func(ret *ssa.Return) bool {
		if len(ret.Results) != 2 {
			return false
		}
		done, isConstant := ir.Returned(ret, 0).(*ssa.Const)
		_, noError := ir.Returned(ret, 1).(*ssa.Const)
		return isConstant && noError && done.Value != nil && done.Value.String() == "false" && p.flow.Reaches(site, ret)
	})
}

// fallsBackOnRetry reports whether a conflict retry of fn runs only after an
// error, as when a first, optimistic write goes from the cache.
func (p *Package) fallsBackOnRetry(fn *ssa.Function, uses *ErrorUses) bool {
	failed := func(branch ir.Branch) bool {
		test, ok := branch.Cond.(*ssa.BinOp)
		_, isNil := branch.NilTest()
		return ok && !isNil && slices.Contains(uses.NilTests, test)
	}
	return !uses.Returned && slices.ContainsFunc(p.retries[ir.Outermost(fn)], func(retry Retry) bool {
		return retry.Site.Parent() == fn && slices.ContainsFunc(p.flow.DominatingConds(retry.Site), failed)
	})
}

func (p *Package) insideAttempt(fn *ssa.Function) bool {
	return fn != nil && (p.attempts[fn] || p.insideAttempt(fn.Parent()))
}

// hiddenAt returns the call that keeps only the text of the error of every write
// that site makes, or nil if some conflict may get out. In another package, site stands in.
func (p *Package) hiddenAt(site ssa.CallInstruction) *ssa.Call {
	uses := p.ErrorUsesOf(site)
	if len(uses.Tests) > 0 || p.flow.ClientCall(site).Verb == library.Create {
		return nil
	}
	if !uses.Returned {
		return uses.Flattened
	}
	var hidden *ssa.Call
	for s := range p.summariesAt(site) {
		if !s.Hides {
			return nil
		}
		hidden = cmp.Or(s.hiddenAt, site.Value())
	}
	return hidden
}

// HiddenIn returns a call that keeps only the text of an error, if no conflict of fn gets out otherwise.
func (p *Package) HiddenIn(fn *ssa.Function) (hidden *ssa.Call) {
	for _, site := range p.flow.Calls(fn) {
		if p.flow.Sent(site) != 0 {
			if hidden = p.hiddenAt(site); hidden == nil {
				return nil
			}
		}
	}
	return hidden
}
