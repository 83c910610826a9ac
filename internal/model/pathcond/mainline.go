package pathcond

import (
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/statuskit/statuskit/internal/model/flow"
	"github.com/statuskit/statuskit/internal/model/ir"
)

// IsMainLine reports whether an outcome is the way on past an early exit, and not
// one case among others. It does not matter which arm the source puts first.
//
//	if paused(w) {
//		return nil
//	}
//	… // the main line
func (p *Package) IsMainLine(b ir.Branch) bool {
	taken, other := b.Taken(), b.Other().Taken()
	rest := p.weight(other)
	if other.Dominates(b.If.Block()) {
		rest = 0 // the next round of a loop
	}
	rejoins := len(other.Preds) > 1 && p.flow.Reaches(taken.Instrs[0], other.Instrs[0])
	return (rest == 0 || !rejoins && rest <= p.weight(taken)) && !p.undone(b)
}

// undone reports whether the code under a test makes that test false:
//
//	if w.Status.Phase != "Running" {
//		w.Status.Phase = "Running"
func (p *Package) undone(b ir.Branch) bool {
	c := p.Classify(b)
	wanted, ok := c.Y.(*ssa.Const)
	if c.Pred != Differs || !ok {
		return false
	}
	tested := p.flow.PlaceOf(c.X.Value)
	return slices.ContainsFunc(p.stores[b.If.Parent()][tested.Root], func(store *flow.Store) bool {
		assigned, ok := store.Value.(*ssa.Const)
		return ok && store.Place == tested && assigned.String() == wanted.String() && b.Taken().Dominates(store.At.Block())
	})
}

// weight counts the calls and assignments in the blocks that a block dominates.
func (p *Package) weight(block *ssa.BasicBlock) int {
	weight, ok := p.weights[block]
	if !ok {
		for _, instr := range block.Instrs {
			switch instr.(type) {
			case *ssa.Call, *ssa.Store, *ssa.MapUpdate:
				weight++
			}
		}
		for _, dominated := range block.Dominees() {
			weight += p.weight(dominated)
		}
		p.weights[block] = weight
	}
	return weight
}
