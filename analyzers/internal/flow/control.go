package flow

import (
	"go/token"
	"math/big"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/statuskit/statuskit/analyzers/internal/library"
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

// BranchTo returns the outcome that leads from a block that ends in a test to
// its successor of that index.
func BranchTo(block *ssa.BasicBlock, successor int) Branch {
	test := last(block).(*ssa.If)
	return outcome(test, test.Cond, successor == 0)
}

func outcome(test *ssa.If, cond ssa.Value, truth bool) Branch {
	branch := Branch{test, cond, truth}
	for not, ok := branch.Cond.(*ssa.UnOp); ok && not.Op == token.NOT; not, ok = branch.Cond.(*ssa.UnOp) {
		branch.Cond, branch.Truth = not.X, !branch.Truth
	}
	return branch
}

// NilTest returns the value that the branch compares with nil, and whether it
// is nil on this outcome.
func (b Branch) NilTest() (v ssa.Value, isNil bool) {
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
	for block := instr.Block(); block != nil; block = block.Idom() {
		if branch, ok := entryBranch(block); ok {
			branches = append(branches, branch)
		}
	}
	return branches
}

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
		deleting = len(p.callers[fn]) > 0 && !slices.ContainsFunc(p.callers[fn], func(call Call) bool { return !p.Deleting(call.Site) })
		p.deleting[fn] = deleting
	}
	return deleting
}

func (p *Package) testedDeleting(instr ssa.Instruction) bool {
	return slices.ContainsFunc(p.DominatingConds(instr), func(branch Branch) bool {
		if call, ok := branch.Cond.(*ssa.Call); ok {
			// A predicate of one expression stands for that expression.
			if body := p.bodyOf(library.Callee(&call.Call)); body != nil && len(body.Blocks) == 1 && len(Returns(body)) == 1 {
				branch = outcome(branch.If, Returned(Returns(body)[0], 0), branch.Truth)
			}
		}
		tested, unset := branch.NilTest()
		if call, ok := branch.Cond.(*ssa.Call); ok && library.CalleeName(&call.Call) == library.MetaV1+".Time.IsZero" {
			tested, unset = call.Call.Args[0], branch.Truth
		}
		return tested != nil && !unset && strings.HasSuffix(string(p.PlaceOf(tested).Path), ".DeletionTimestamp")
	})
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
	fn := instr.Parent()
	if p.dependences[fn] == nil {
		p.dependences[fn] = controlDependence(fn)
	}
	var branches []Branch
	seen := make([][2]bool, len(fn.Blocks)) // by the test's block and its truth
	for pending := []*ssa.BasicBlock{instr.Block()}; len(pending) > 0; pending = pending[1:] {
		for _, branch := range p.dependences[fn][pending[0].Index] {
			visited := &seen[branch.If.Block().Index][0]
			if branch.Truth {
				visited = &seen[branch.If.Block().Index][1]
			}
			if !*visited {
				*visited = true
				branches = append(branches, branch)
				pending = append(pending, branch.If.Block())
			}
		}
	}
	return branches
}

// controlDependence returns, for each block, the outcomes that lead to it for
// certain while the other outcome may avoid it.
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
func reachableBlocks(fn *ssa.Function) []big.Int {
	sets := make([]big.Int, len(fn.Blocks))
	order := fn.DomPostorder()
	var next big.Int
	for changed := true; changed; {
		changed = false
		for _, block := range order {
			set := &sets[block.Index]
			next.Set(set)
			for _, successor := range block.Succs {
				next.SetBit(next.Or(&next, &sets[successor.Index]), successor.Index, 1)
			}
			if next.Cmp(set) != 0 {
				set.Set(&next)
				changed = true
			}
		}
	}
	return sets
}

// Dominates reports whether a has always run when b does, in one function.
func (p *Package) Dominates(a, b ssa.Instruction) bool {
	if a.Block() == b.Block() {
		return p.indexOf(a) < p.indexOf(b)
	}
	return a.Parent() == b.Parent() && a.Block().Dominates(b.Block())
}

// Returns returns the return instructions of a function.
func Returns(fn *ssa.Function) []*ssa.Return {
	var returns []*ssa.Return
	for _, block := range fn.Blocks {
		if ret, ok := last(block).(*ssa.Return); ok && block != fn.Recover {
			returns = append(returns, ret)
		}
	}
	return returns
}

// Exits returns the returns of a function that may be a success, or all of
// them if it always fails.
func (p *Package) Exits(fn *ssa.Function) []*ssa.Return {
	exits, ok := p.exits[fn]
	if !ok {
		if exits = slices.DeleteFunc(Returns(fn), p.Fails); len(exits) == 0 {
			exits = Returns(fn)
		}
		p.exits[fn] = exits
	}
	return exits
}

// Fails reports whether a return has an error that is known not to be nil.
func (p *Package) Fails(ret *ssa.Return) bool {
	if len(ret.Results) == 0 || !library.IsError(ret.Results[len(ret.Results)-1].Type()) {
		return false
	}
	err := Returned(ret, len(ret.Results)-1)
	// A variable that functions assign may hold no error.
	if library.IsSentinel(err) && !slices.ContainsFunc(p.assignments[variableAt(err.(*ssa.UnOp).X)], func(s *ssa.Store) bool { return s.Parent().Synthetic == "" }) {
		return true
	}
	switch made := err.(type) {
	case *ssa.Const:
		return false
	case *ssa.MakeInterface:
		return true
	case *ssa.Call:
		if name := library.CalleeName(&made.Call); name == "fmt.Errorf" || name == "errors.New" {
			return true
		}
	}
	// The nearest test of an error decides: what is returned there wraps it.
	for block := ret.Block(); block != nil; block = block.Idom() {
		if branch, ok := entryBranch(block); ok {
			if tested, isNil := branch.NilTest(); tested != nil && library.IsError(tested.Type()) {
				return !isNil
			}
		}
	}
	return false
}

// Returned returns the value that a return statement names. In a function that
// defers, SSA passes it through a variable first.
func Returned(ret *ssa.Return, index int) ssa.Value {
	result := ret.Results[index]
	if load, ok := result.(*ssa.UnOp); ok && load.Op == token.MUL {
		for _, instr := range slices.Backward(ret.Block().Instrs) {
			if store, ok := instr.(*ssa.Store); ok && store.Addr == load.X {
				return store.Val
			}
		}
	}
	return result
}
