package condition

import (
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/statuskit/statuskit/internal/model/flow"
	"github.com/statuskit/statuskit/internal/model/ir"
	"github.com/statuskit/statuskit/internal/model/library"
	"github.com/statuskit/statuskit/internal/model/pathcond"
)

// findFlips marks each Set that a later one of the same pass takes back, with the
// line of the later one. Both move the time, though the status ends as it was.
func (b *body) findFlips() {
	byType := map[string][]Use{}
	for _, use := range b.uses {
		if use.Op == Set && use.Type.Known() && len(use.Type.Texts()) == 1 && !use.Is(Initial) {
			byType[use.Type[0].Text] = append(byType[use.Type[0].Text], use)
		}
	}
	for i := range b.uses {
		first := &b.uses[i]
		if first.Op != Set || !first.Is(KeepsTime) || first.Is(Uncertain|Timeless|Initial|hazards) || first.List.Fresh() ||
			!first.Type.Known() || len(first.Type.Texts()) != 1 || !first.Status.Known() || len(first.Status.Texts()) != 1 {
			continue
		}
		sets := byType[first.Type[0].Text]
		for _, second := range sets {
			if !b.takesBack(second, *first) {
				continue
			}
			// A callee that sets it on just some ways may do so on passing occasions.
			doubtful := second.Is(Occasional) || second.Is(Uncertain) && !slices.ContainsFunc(sets, func(other Use) bool {
				return other.At == second.At && !other.Status.Overlaps(second.Status) && !other.Status.Overlaps(first.Status)
			})
			if !first.Is(Flips) || first.Is(Loose) && !doubtful {
				first.Traits = first.Traits&^Loose | Flips
				if doubtful {
					first.Traits |= Loose
				}
				first.Where, first.entry, first.Partner = b.flow.Where(ir.Pos(first.At)), first.At, b.flow.Where(ir.Pos(second.At))
			}
		}
	}
}

// takesBack reports whether a Set follows another on the same list, with another status, in a state that can last.
func (b *body) takesBack(second, first Use) bool {
	if second.At == first.At || second.At.Parent() != first.At.Parent() || !b.flow.Dominates(first.At, second.At) || !second.SameKind(first.Effect) ||
		!slices.ContainsFunc(second.Status.Texts(), func(status string) bool { return !first.Status.Has(status) }) || !b.shareHolder(first.At, second.At) {
		return false
	}
	// A write, or its failure, is an event.
	for _, c := range b.conds.At(second.At) {
		if !b.flow.Reaches(first.At, c.If) || b.conds.IsMainLine(c.Branch) && !c.Fails() {
			continue
		}
		if c.Pred == pathcond.NotFound || b.examines(c.Cond) != 0 || b.conds.Failed(first.At, second.At) || slices.ContainsFunc(b.flow.Requests(second.At.Parent()), func(r flow.Request) bool {
			return r.Direct && (b.conds.Failed(r.At, second.At) || !r.Status && c.Taken().Dominates(r.At.Block()))
		}) {
			return false
		}
	}
	return true
}

// shareHolder reports whether two instructions are given the same object or list.
func (b *body) shareHolder(first, second ssa.Instruction) bool {
	holders := func(instr ssa.Instruction) (roots []ssa.Value) {
		for _, operand := range instr.Operands(nil) {
			if *operand == nil {
				continue
			}
			t := library.Unwrap(*operand).Type()
			if _, holds := ListIn(t); holds || library.IsObject(t) {
				roots = append(roots, b.flow.PlaceOf(*operand).Root)
			}
		}
		return roots
	}
	one, other := holders(first), holders(second)
	return len(one) == 0 || len(other) == 0 || slices.ContainsFunc(one, func(root ssa.Value) bool { return slices.Contains(other, root) })
}

// recurs reports whether an instruction still runs when the object has settled: no
// test on the way asks for a failure, for the object's status or for a change.
func (b *body) recurs(use *Use) bool {
	if b.Tested(use.At) != 0 || b.stateAt(use.At).deleting || slices.ContainsFunc(b.conds.At(use.At), pathcond.Cond.Fails) {
		return false
	}
	return !slices.ContainsFunc(b.conds.Tests(use.At), func(test ir.Branch) bool {
		deps, side := b.conds.LocalDeps(test.Cond), !b.conds.IsMainLine(test)
		return side && (deps.Opaque || len(deps.Inputs) > 0) || slices.ContainsFunc(deps.Readings, func(r pathcond.Reading) bool {
			own := r.Kind == "" || use.Kind.May(r.Kind)
			return side && (r.Compared || !r.Path.Within(flow.Spec)) || own && (r.Path.Overlaps(flow.Status) || r.Path == flow.Metadata+".Generation")
		})
	})
}

// settleFlips drops the flips that this function keeps from recurring, and tells
// callers which effects it does not always make.
func (b *body) settleFlips(restores bool) {
	for i := range b.uses {
		use := &b.uses[i]
		if use.Is(Flips) && (restores || !b.recurs(use)) {
			use.Traits &^= Flips | Loose
		}
		if use.Is(Flips) && b.comparedBeforeWrite(use.At) {
			use.Traits |= Loose
		}
		// A setter's own branches only find the entry.
		if use.Op != Set && use.Op != Remove || use.Type.Open() && (use.Op == Remove || b.Tested(use.At) != 0) {
			continue
		}
		if use.At.Parent() != b.fn || slices.ContainsFunc(b.flow.Exits(b.fn), func(exit *ssa.Return) bool { return !b.flow.Dominates(use.At, exit) }) {
			use.Traits |= Uncertain
		}
	}
}
