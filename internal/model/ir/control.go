package ir

import (
	"go/token"
	"math/big"
	"slices"

	"golang.org/x/tools/go/ssa"
)

// A Branch is one outcome of a test. Negations are folded into Truth.
type Branch struct {
	If    *ssa.If
	Cond  ssa.Value
	Truth bool
}

// Taken returns the block that the outcome leads to.
func (b Branch) Taken() *ssa.BasicBlock {
	if BranchTo(b.If.Block(), 0).Truth == b.Truth {
		return b.If.Block().Succs[0]
	}
	return b.If.Block().Succs[1]
}

// Other returns the other outcome of the same test.
func (b Branch) Other() Branch { return Branch{b.If, b.Cond, !b.Truth} }

// BranchTo returns the outcome that leads from a block that ends in a test to
// its successor of that index.
func BranchTo(block *ssa.BasicBlock, successor int) Branch {
	test := Last(block).(*ssa.If)
	return Outcome(test, test.Cond, successor == 0)
}

// Outcome returns the outcome of a test on which cond has the given truth.
func Outcome(test *ssa.If, cond ssa.Value, truth bool) Branch {
	branch := Branch{test, cond, truth}
	for not, ok := branch.Cond.(*ssa.UnOp); ok && not.Op == token.NOT; not, ok = branch.Cond.(*ssa.UnOp) {
		branch.Cond, branch.Truth = not.X, !branch.Truth
	}
	return branch
}

// NilTest returns the value that the branch compares with nil, and whether it is
// nil on this outcome. The comparison may be all that a helper of this package does.
func (b Branch) NilTest() (v ssa.Value, isNil bool) {
	if call, ok := b.Cond.(*ssa.Call); ok {
		if helper := call.Call.StaticCallee(); helper != nil && len(helper.Blocks) == 1 && len(Returns(helper)) == 1 {
			tested, isNil := Outcome(b.If, Returned(Returns(helper)[0], 0), b.Truth).comparesNil()
			if param, ok := tested.(*ssa.Parameter); ok {
				return call.Call.Args[slices.Index(helper.Params, param)], isNil
			}
		}
	}
	return b.comparesNil()
}

func (b Branch) comparesNil() (v ssa.Value, isNil bool) {
	test, ok := b.Cond.(*ssa.BinOp)
	if !ok || test.Op != token.EQL && test.Op != token.NEQ {
		return nil, false
	}
	for _, pair := range [][2]ssa.Value{{test.X, test.Y}, {test.Y, test.X}} {
		if constant, ok := pair[1].(*ssa.Const); ok && constant.IsNil() {
			return pair[0], b.Truth == (test.Op == token.EQL)
		}
	}
	return nil, false
}

// DominatingConds returns the outcomes that every way to instr has taken, innermost first.
func (p *Package) DominatingConds(instr ssa.Instruction) []Branch {
	var branches []Branch
	for block := p.lastDecided(instr.Block()); block != nil; block = p.lastDecided(block.Idom()) {
		branch, _ := entryBranch(block)
		branches = append(branches, branch)
	}
	return branches
}

// lastDecided returns the nearest dominator of a block, or the block itself,
// that one outcome of a test leads to. It is nil if there is none.
func (p *Package) lastDecided(block *ssa.BasicBlock) *ssa.BasicBlock {
	decided, known := p.decided[block]
	if block != nil && !known {
		if _, ok := entryBranch(block); ok {
			decided = block
		} else {
			decided = p.lastDecided(block.Idom())
		}
		p.decided[block] = decided
	}
	return decided
}

// entryBranch returns the outcome that is the only way into a block.
func entryBranch(block *ssa.BasicBlock) (Branch, bool) {
	if len(block.Preds) != 1 || len(block.Preds[0].Succs) != 2 {
		return Branch{}, false
	}
	return BranchTo(block.Preds[0], slices.Index(block.Preds[0].Succs, block)), true
}

// ControlDeps returns the outcomes that decide whether instr runs, nearest first.
// Unlike DominatingConds, it includes each arm of an "a || b".
func (p *Package) ControlDeps(instr ssa.Instruction) []Branch {
	var branches []Branch
	seen := map[Branch]bool{}
	for pending := []*ssa.BasicBlock{instr.Block()}; len(pending) > 0; pending = pending[1:] {
		for _, branch := range p.DirectControlDeps(pending[0]) {
			if !seen[branch] {
				seen[branch] = true
				branches = append(branches, branch)
				pending = append(pending, branch.If.Block())
			}
		}
	}
	return branches
}

// DirectControlDeps returns the outcomes that lead to a block for certain, while
// the other outcome may avoid it.
func (p *Package) DirectControlDeps(block *ssa.BasicBlock) []Branch {
	fn := block.Parent()
	if p.dependences[fn] == nil {
		p.dependences[fn] = controlDependence(fn)
	}
	return p.dependences[fn][block.Index]
}

func controlDependence(fn *ssa.Function) [][]Branch {
	after := postDominators(fn)
	dependences := make([][]Branch, len(fn.Blocks))
	for _, block := range fn.Blocks {
		if len(block.Succs) != 2 {
			continue
		}
		for i, successor := range block.Succs {
			for b := successor.Index; b != after[block.Index] && b != len(fn.Blocks); b = after[b] {
				dependences[b] = append(dependences[b], BranchTo(block, i))
			}
		}
	}
	return dependences
}

// postDominators returns the immediate post-dominator of each block, by Cooper,
// Harvey and Kennedy's iteration. The index len(fn.Blocks) stands for the exit.
func postDominators(fn *ssa.Function) []int {
	exit := len(fn.Blocks)
	var order []*ssa.BasicBlock // post-order, against the edges
	number := make([]int, exit+1)
	visited, leaves := make([]bool, exit), make([]bool, exit)
	var visit func(block *ssa.BasicBlock)
	visit = func(block *ssa.BasicBlock) {
		if !visited[block.Index] {
			visited[block.Index] = true
			for _, pred := range block.Preds {
				visit(pred)
			}
			number[block.Index], order = len(order), append(order, block)
		}
	}
	for _, block := range fn.Blocks {
		if leaves[block.Index] = len(block.Succs) == 0; leaves[block.Index] {
			visit(block)
		}
	}
	// An endless loop is given a way out at its first block.
	for _, block := range fn.Blocks {
		if !visited[block.Index] {
			leaves[block.Index] = true
			visit(block)
		}
	}
	number[exit] = exit

	after := slices.Repeat([]int{-1}, exit+1)
	after[exit] = exit
	meet := func(a, b int) int {
		for a >= 0 && a != b {
			if number[a] < number[b] {
				a = after[a]
			} else {
				b = after[b]
			}
		}
		return b
	}
	for changed := true; changed; {
		changed = false
		for _, block := range slices.Backward(order) {
			best := -1
			if leaves[block.Index] {
				best = exit
			}
			for _, successor := range block.Succs {
				if after[successor.Index] >= 0 {
					best = meet(best, successor.Index)
				}
			}
			changed = changed || after[block.Index] != best
			after[block.Index] = best
		}
	}
	return after
}

// Reaches reports whether b can run after a, in one function.
func (p *Package) Reaches(a, b ssa.Instruction) bool {
	if a.Parent() != b.Parent() {
		return false
	}
	if p.Dominates(a, b) {
		return true
	}
	fn := a.Parent()
	if p.reachable[fn] == nil {
		p.reachable[fn] = reachableBlocks(fn)
	}
	return p.reachable[fn][a.Block().Index].Bit(b.Block().Index) == 1
}

// reachableBlocks returns, for each block, the set of those that can follow it.
func reachableBlocks(fn *ssa.Function) []*big.Int {
	sets := make([]*big.Int, len(fn.Blocks))
	for _, component := range components(fn.Blocks, func(block *ssa.BasicBlock) []*ssa.BasicBlock { return block.Succs }) {
		set := new(big.Int)
		for _, block := range component {
			sets[block.Index] = set
		}
		for _, block := range component {
			for _, successor := range block.Succs {
				set.SetBit(set.Or(set, sets[successor.Index]), successor.Index, 1)
			}
		}
	}
	return sets
}

// Dominates reports whether a has always run when b does, in one function.
func (p *Package) Dominates(a, b ssa.Instruction) bool {
	if a.Block() == b.Block() {
		return p.IndexOf(a) < p.IndexOf(b)
	}
	return a.Parent() == b.Parent() && a.Block().Dominates(b.Block())
}

// IndexOf returns the position of an instruction in its block.
func (p *Package) IndexOf(instr ssa.Instruction) int {
	if _, ok := p.indexes[instr]; !ok {
		for i, sibling := range instr.Block().Instrs {
			p.indexes[sibling] = i
		}
	}
	return p.indexes[instr]
}

// Last returns the instruction that ends a block.
func Last(block *ssa.BasicBlock) ssa.Instruction { return block.Instrs[len(block.Instrs)-1] }

// Together reports whether each of two instructions runs whenever the other does:
// they are in one basic block, or only tests that come together again stand between.
func (p *Package) Together(a, b ssa.Instruction) bool {
	return a.Block() == b.Block() || (p.Dominates(a, b) || p.Dominates(b, a)) && slices.Equal(p.DirectControlDeps(a.Block()), p.DirectControlDeps(b.Block()))
}
