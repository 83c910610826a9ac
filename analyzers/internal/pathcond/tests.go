package pathcond

import (
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/statuskit/statuskit/analyzers/internal/ir"
)

// Tests returns the outcomes that decide whether instr runs when nothing fails.
// It leaves out those that only choose which errors can happen on the way.
func (p *Package) Tests(instr ssa.Instruction) []ir.Branch {
	target := instr.Block()
	tests, ok := p.tests[target]
	if !ok {
		way := p.wayTo(instr)
		tests = slices.DeleteFunc(slices.Clone(p.flow.ControlDeps(instr)), func(b ir.Branch) bool {
			tested, _ := ErrorTest(b)
			return tested != nil || !way(edge{b.If.Block(), b.Taken()}) || !p.avoids(edge{b.If.Block(), Otherwise(b)}, way)
		})
		tests = slices.Clone(tests) // most are gone
		p.tests[target] = tests
	}
	return tests
}

// Otherwise returns the block that the other outcome leads to.
func Otherwise(b ir.Branch) *ssa.BasicBlock {
	b.Truth = !b.Truth
	return b.Taken()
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
			if block.Dominates(pred) && block.Dominates(instr.Block()) && p.flow.Reaches(instr, pred.Instrs[len(pred.Instrs)-1]) {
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
				if _, failed := ErrorTest(ir.BranchTo(pending[0], i)); failed || p.fails(next) {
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

// fails reports whether a block ends by returning an error.
func (p *Package) fails(block *ssa.BasicBlock) bool {
	ret, ok := block.Instrs[len(block.Instrs)-1].(*ssa.Return)
	return ok && p.flow.Fails(ret)
}
