package pathcond

import (
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/statuskit/statuskit/internal/model/ir"
	"github.com/statuskit/statuskit/internal/model/library"
)

// Tests returns the outcomes that decide whether instr runs when nothing fails.
// It leaves out those that only choose which errors can happen on the way.
func (p *Package) Tests(instr ssa.Instruction) []ir.Branch {
	target := instr.Block()
	tests, ok := p.tests[target]
	if !ok {
		way := p.wayTo(instr)
		tests = slices.DeleteFunc(p.candidates(target), func(b ir.Branch) bool {
			return testsError(b) || !way(edge{b.If.Block(), b.Taken()}) || !p.avoids(edge{b.If.Block(), b.Other().Taken()}, way)
		})
		p.tests[target] = tests
	}
	return tests
}

// candidates returns the control dependences of a block. Above a test that is in
// no loop it takes that test's own Tests, so that a long function is read once.
func (p *Package) candidates(target *ssa.BasicBlock) []ir.Branch {
	var branches []ir.Branch
	seen := map[ir.Branch]bool{}
	add := func(b ir.Branch) bool {
		if seen[b] {
			return false
		}
		seen[b], branches = true, append(branches, b)
		return true
	}
	for pending := []*ssa.BasicBlock{target}; len(pending) > 0; pending = pending[1:] {
		for _, branch := range p.flow.DirectControlDeps(pending[0]) {
			switch {
			case !add(branch):
			case p.flow.Reaches(branch.If, branch.If):
				pending = append(pending, branch.If.Block())
			default:
				for _, earlier := range p.Tests(branch.If) {
					add(earlier)
				}
			}
		}
	}
	return branches
}

// testsError and failure are Classify for errors alone. They use no summary, as
// the summaries rest on Tests.
func testsError(b ir.Branch) bool { return failure(b) || failure(b.Other()) }

func failure(b ir.Branch) bool {
	if tested, isNil := b.NilTest(); tested != nil {
		return !isNil && library.IsError(tested.Type())
	}
	call, ok := b.Cond.(*ssa.Call)
	return ok && b.Truth && len(call.Call.Args) > 0 && library.IsError(call.Call.Args[0].Type())
}

type edge struct{ from, to *ssa.BasicBlock }

// wayTo tells the edges that lead to instr within one round of the loops around it.
func (p *Package) wayTo(instr ssa.Instruction) func(edge) bool {
	if !p.flow.Reaches(instr, instr) {
		return func(e edge) bool { return e.to == instr.Block() || p.flow.Reaches(e.to.Instrs[0], instr) }
	}
	way := map[edge]bool{}
	seen := map[*ssa.BasicBlock]bool{instr.Block(): true}
	for pending := []*ssa.BasicBlock{instr.Block()}; len(pending) > 0; pending = pending[1:] {
		block := pending[0]
		for _, pred := range block.Preds {
			if block.Dominates(pred) && block.Dominates(instr.Block()) && p.flow.Reaches(instr, ir.Last(pred)) {
				continue // to the next round
			}
			if way[edge{pred, block}] = true; !seen[pred] {
				seen[pred] = true
				pending = append(pending, pred)
			}
		}
	}
	return func(e edge) bool { return way[e] }
}

// avoids reports whether the code that only an outcome runs can leave the way
// to the target, other than by failing.
func (p *Package) avoids(outcome edge, way func(edge) bool) bool {
	if !way(outcome) {
		return true
	}
	start := outcome.to
	if len(start.Preds) > 1 {
		return false
	}
	seen := map[*ssa.BasicBlock]bool{start: true}
	for pending := []*ssa.BasicBlock{start}; len(pending) > 0; pending = pending[1:] {
		for i, next := range pending[0].Succs {
			if len(pending[0].Succs) == 2 {
				if failure(ir.BranchTo(pending[0], i)) || p.fails(next) {
					continue
				}
			}
			if !way(edge{pending[0], next}) {
				return true
			}
			if !seen[next] && start.Dominates(next) {
				seen[next] = true
				pending = append(pending, next)
			}
		}
	}
	return false
}

// Escapes reports whether the code that only an outcome runs can leave the way to
// target, other than by failing or after an instruction that stops it.
func (p *Package) Escapes(outcome ir.Branch, target ssa.Instruction, stops func(ssa.Instruction) bool) bool {
	start, way := outcome.Taken(), p.wayTo(target)
	seen := map[*ssa.BasicBlock]bool{start: true}
	for pending := []*ssa.BasicBlock{start}; len(pending) > 0; pending = pending[1:] {
		block := pending[0]
		if slices.ContainsFunc(block.Instrs, stops) || p.fails(block) {
			continue
		}
		if len(block.Succs) == 0 {
			return true
		}
		for i, next := range block.Succs {
			rejoins := !start.Dominates(next) && way(edge{block, next})
			if !seen[next] && !rejoins && (len(block.Succs) != 2 || !failure(ir.BranchTo(block, i))) {
				seen[next] = true
				pending = append(pending, next)
			}
		}
	}
	return false
}

// fails reports whether a block ends by returning an error.
func (p *Package) fails(block *ssa.BasicBlock) bool {
	ret, ok := ir.Last(block).(*ssa.Return)
	return ok && p.flow.Fails(ret)
}
