package conflict

import (
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/statuskit/statuskit/internal/model/flow"
	"github.com/statuskit/statuskit/internal/model/ir"
	"github.com/statuskit/statuskit/internal/model/library"
)

// A Retry is code that runs again on a conflict: a function given to a retry
// helper, or the body of a loop.
type Retry struct {
	Site    ssa.CallInstruction // the helper's call, or the call whose error the loop tests
	Attempt *ssa.Function       // the function, or the one that holds the loop
	// SelfTesting means that the attempt itself tests for the conflict.
	SelfTesting bool

	loop  map[*ssa.BasicBlock]bool
	tests []*ssa.Function // OnError's, which runs between the attempts
}

// Contains reports whether an instruction runs again in each attempt.
func (r Retry) Contains(instr ssa.Instruction) bool {
	if instr.Parent() == r.Attempt {
		return r.loop == nil || r.loop[instr.Block()]
	}
	for fn := instr.Parent(); fn != nil; fn = fn.Parent() {
		if fn == r.Attempt || slices.Contains(r.tests, fn) {
			return true
		}
	}
	return false
}

// A retrySearch collects the retries that a function and its closures make.
type retrySearch struct {
	*Package
	fn     *ssa.Function
	found  []Retry
	params []int // of fn, that are retried
}

func (p *retrySearch) at(site ssa.CallInstruction) {
	if retry, ok := library.RetryOf(site.Common()); ok && (retry.Accepts == nil || p.acceptsConflicts(retry.Accepts)) {
		first := len(p.found)
		p.addAttempt(site, retry.Attempt, false)
		for i := first; retry.Accepts != nil && i < len(p.found); i++ {
			p.found[i].tests = p.flow.FunctionsIn(retry.Accepts)
		}
		return
	}
	for s, args := range p.summariesAt(site) {
		for _, i := range s.Retries {
			if i < len(args) {
				p.addAttempt(site, args[i], false)
			}
		}
	}
	if library.Polls(site.Common()) {
		condition := site.Common().Args[len(site.Common().Args)-1]
		if slices.ContainsFunc(p.flow.FunctionsIn(condition), p.testsSomeConflict) {
			p.addAttempt(site, condition, true)
		}
		for _, fn := range p.flow.FunctionsIn(condition) {
			p.polled[fn] = true
		}
	}
	if loop := p.retryLoop(site); loop != nil {
		p.found = append(p.found, Retry{Site: site, Attempt: site.Parent(), SelfTesting: true, loop: loop})
		p.noteWrapper(p.flow.Invoked(site))
	}
}

// acceptsConflicts reports whether OnError's test lets a conflict through: it
// asks for one, or it asks nothing about the error.
func (p *Package) acceptsConflicts(test ssa.Value) bool {
	if fn, ok := library.Unwrap(test).(*ssa.Function); ok && fn.Object() != nil && library.TestsConflict(library.PathOf(fn.Object())+"."+fn.Name()) {
		return true
	}
	return slices.ContainsFunc(p.flow.FunctionsIn(test), func(fn *ssa.Function) bool {
		err := fn.Params[len(fn.Params)-1]
		return len(p.follow(err).Tests) > 0 || len(*err.Referrers()) == len(p.follow(err).NilTests)
	})
}

func (p *Package) testsSomeConflict(fn *ssa.Function) bool {
	return slices.ContainsFunc(p.flow.Calls(fn), func(site ssa.CallInstruction) bool { return len(p.ErrorUsesOf(site).Tests) > 0 })
}

func (p *retrySearch) addAttempt(site ssa.CallInstruction, attempt ssa.Value, selfTesting bool) {
	if p.noteWrapper(attempt) {
		return
	}
	for _, fn := range p.flow.FunctionsIn(attempt) {
		p.attempts[fn] = true
		p.found = append(p.found, Retry{Site: site, Attempt: fn, SelfTesting: selfTesting})
		for _, inner := range p.flow.Calls(fn) {
			if uses := p.ErrorUsesOf(inner); !inner.Common().IsInvoke() && (uses.Returned || len(uses.Tests) > 0) {
				p.noteWrapper(p.flow.Invoked(inner))
			}
		}
	}
}

// noteWrapper records that a function retries its own parameter, if that is
// what the retried value is.
func (p *retrySearch) noteWrapper(retried ssa.Value) bool {
	place := p.flow.PlaceOf(retried)
	param, ok := place.Root.(*ssa.Parameter)
	if !ok || place.Path != "" || !ir.IsFunction(param.Type()) {
		return false
	}
	if i := slices.Index(p.fn.Params, param); i >= 0 && !slices.Contains(p.params, i) {
		p.params = append(p.params, i)
	}
	return true
}

// retryLoop returns the loop that goes round when a call conflicts and ends
// when it succeeds. A loop over several objects goes round on both.
func (p *Package) retryLoop(site ssa.CallInstruction) map[*ssa.BasicBlock]bool {
	if results := site.Common().Signature().Results(); results.Len() == 0 || !library.IsError(results.At(results.Len()-1).Type()) {
		return nil
	}
	uses := p.ErrorUsesOf(site)
	if len(uses.Tests) == 0 {
		return nil
	}
	loop := innermostLoop(site.Block())
	var again, otherAgain, successAgain, successTested bool
	for block := range loop {
		if len(block.Succs) != 2 {
			continue
		}
		for i, next := range block.Succs {
			branch := ir.BranchTo(block, i)
			if test, ok := branch.Cond.(*ssa.Call); ok && slices.Contains(uses.Tests, test) {
				again, otherAgain = again || branch.Truth && loop[next], otherAgain || !branch.Truth && loop[next]
			}
			if test, ok := branch.Cond.(*ssa.BinOp); ok && slices.Contains(uses.NilTests, test) {
				if _, isNil := branch.NilTest(); isNil {
					successTested, successAgain = true, successAgain || loop[next]
				}
			}
		}
	}
	if again && !p.takesElements(site, loop) && (successTested && !successAgain || !successTested && !otherAgain) {
		return loop
	}
	return nil
}

// loopsOnAnyError reports whether a loop ends when a call succeeds, and else reads again.
func (p *Package) loopsOnAnyError(site ssa.CallInstruction) bool {
	if !p.flow.Reaches(site, site) {
		return false
	}
	loop := innermostLoop(site.Block())
	reads := func(call ssa.CallInstruction) bool { return loop[call.Block()] && p.flow.Reads(call) }
	return slices.ContainsFunc(p.flow.Calls(site.Parent()), reads) && slices.ContainsFunc(p.ErrorUsesOf(site).NilTests, func(test *ssa.BinOp) bool {
		block := test.Block()
		if !loop[block] || len(block.Succs) != 2 || ir.BranchTo(block, 0).Cond != test {
			return false
		}
		success, failure := block.Succs[0], block.Succs[1]
		if _, isNil := ir.BranchTo(block, 0).NilTest(); !isNil {
			success, failure = failure, success
		}
		return !loop[success] && loop[failure] && !p.takesElements(site, loop)
	})
}

// takesElements reports whether a loop gives a call another object each time.
func (p *Package) takesElements(site ssa.CallInstruction, loop map[*ssa.BasicBlock]bool) bool {
	return slices.ContainsFunc(site.Common().Args, func(arg ssa.Value) bool {
		picked, ok := library.Unwrap(arg).(ssa.Instruction)
		return ok && loop[picked.Block()] && library.IsObject(arg.Type()) && strings.Contains(string(p.flow.PlaceOf(arg).Path), "[]")
	})
}

// innermostLoop returns the blocks of the smallest natural loop around a block.
func innermostLoop(inside *ssa.BasicBlock) map[*ssa.BasicBlock]bool {
	for header := inside; header != nil; header = header.Idom() {
		pending := slices.DeleteFunc(slices.Clone(header.Preds), func(pred *ssa.BasicBlock) bool { return !header.Dominates(pred) })
		loop := map[*ssa.BasicBlock]bool{header: len(pending) > 0}
		for ; len(pending) > 0; pending = pending[1:] {
			if block := pending[0]; !loop[block] {
				loop[block] = true
				pending = append(pending, block.Preds...)
			}
		}
		if loop[inside] {
			return loop
		}
	}
	return nil
}

// IsRetriedWithin reports whether a request of a retry's attempt has a retry of
// its own further in, which is then the one to judge.
func (p *Package) IsRetriedWithin(outer Retry, request flow.Request) bool {
	return slices.ContainsFunc(p.retries[ir.Outermost(request.Inner.Parent())], func(inner Retry) bool {
		return inner.Site != outer.Site && inner.Attempt != outer.Attempt && inner.Contains(request.Inner) && outer.Contains(inner.Site)
	})
}
