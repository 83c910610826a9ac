package flow

import (
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/statuskit/statuskit/analyzers/internal/ir"
	"github.com/statuskit/statuskit/analyzers/internal/library"
)

// Deleting reports whether instr runs only for an object with a deletion
// timestamp, by a test in its function or in every caller.
func (p *Package) Deleting(instr ssa.Instruction) bool {
	if p.testedDeleting(instr) {
		return true
	}
	fn := instr.Parent()
	deleting, ok := p.deleting[fn]
	if !ok {
		p.deleting[fn] = false
		deleting = len(p.Callers(fn)) > 0 && !slices.ContainsFunc(p.Callers(fn), func(call ir.Call) bool { return !p.Deleting(call.Site) })
		p.deleting[fn] = deleting
	}
	return deleting
}

func (p *Package) testedDeleting(instr ssa.Instruction) bool {
	return slices.ContainsFunc(p.DominatingConds(instr), func(branch ir.Branch) bool {
		if call, ok := branch.Cond.(*ssa.Call); ok {
			// A predicate of one expression stands for that expression.
			if body := p.BodyOf(library.Callee(&call.Call)); body != nil && len(body.Blocks) == 1 && len(ir.Returns(body)) == 1 {
				branch = ir.Outcome(branch.If, ir.Returned(ir.Returns(body)[0], 0), branch.Truth)
			}
		}
		tested, unset := branch.NilTest()
		if call, ok := branch.Cond.(*ssa.Call); ok && library.CalleeName(&call.Call) == library.MetaV1+".Time.IsZero" {
			tested, unset = call.Call.Args[0], branch.Truth
		}
		return tested != nil && !unset && strings.HasSuffix(string(p.PlaceOf(tested).Path), ".DeletionTimestamp")
	})
}
