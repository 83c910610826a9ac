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
		if use.Op == Set && !use.Is(Initial) {
			for _, name := range use.typesSet() {
				byType[name] = append(byType[name], use)
			}
		}
	}
	for i := range b.uses {
		first := &b.uses[i]
		if first.Op != Set || !first.Is(KeepsTime) || first.Is(Uncertain|Timeless|Initial|hazards) || first.List.Fresh() || !first.Status.Known() || len(first.Status.Texts()) != 1 {
			continue
		}
		for _, name := range first.typesSet() {
			b.findFlip(first, name, byType[name])
		}
	}
}

// typesSet returns the types that an effect is certainly about.
func (e Effect) typesSet() []string {
	if texts := e.Type.Texts(); e.Type.Known() && (len(texts) == 1 || e.Is(Looped)) {
		return texts
	}
	return nil
}

// findFlip looks for the Set that takes the first back, among those of one type.
func (b *body) findFlip(first *Use, name string, sets []Use) {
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
			first.Type = constantOf(name).with(first.Type...) // a message names the first
			first.Where, first.entry, first.Partner = b.flow.Where(ir.Pos(first.At)), first.At, b.flow.Where(ir.Pos(second.At))
		}
	}
}

// loopOf returns the test of the loop over a list that runs an instruction in every round, or nil.
func (b *body) loopOf(instr ssa.Instruction) ssa.Instruction {
	if deps := b.flow.DirectControlDeps(instr.Block()); len(deps) == 1 && b.conds.Classify(deps[0]).Pred == pathcond.Iterating && b.flow.Reaches(instr, deps[0].If) {
		return deps[0].If
	}
	return nil
}

// precedes reports whether a use has always been made when an instruction runs.
func (b *body) precedes(use Use, instr ssa.Instruction) bool {
	if loop := b.loopOf(use.At); loop != nil && use.Is(Looped) && b.flow.Dominates(loop, instr) && !b.flow.Reaches(instr, loop) {
		return true
	}
	if fn := use.At.Parent(); fn.Parent() == instr.Parent() && len(b.flow.RunSites(fn)) == 1 {
		call, handed := b.flow.RunSites(fn)[0].(*ssa.Call)
		return handed && b.flow.Dominates(call, instr) && b.alwaysCalls(call, fn) && b.isCertainIn(fn, use)
	}
	return b.flow.Dominates(use.At, instr) || slices.ContainsFunc(b.flow.RunSites(instr.Parent()), func(site ssa.Instruction) bool {
		_, deferred := site.(*ssa.RunDefers)
		// What it does on a failure or a flag may never follow the use.
		return deferred && b.flow.Dominates(use.At, site) &&
			!slices.ContainsFunc(b.flow.ControlDeps(instr), func(test ir.Branch) bool { return b.conds.Classify(test).Pred != pathcond.NoFailure })
	})
}

// alwaysCalls reports whether a call has run a closure when it succeeds.
func (b *body) alwaysCalls(call *ssa.Call, closure *ssa.Function) bool {
	_, retries := library.RetryOf(&call.Call)
	return retries || slices.ContainsFunc(b.flow.Callers(closure), func(inner ir.Call) bool {
		helper := inner.Site.Parent()
		return inner.Site == call || helper == call.Call.StaticCallee() &&
			!slices.ContainsFunc(b.flow.Exits(helper), func(exit *ssa.Return) bool { return !b.flow.Dominates(inner.Site, exit) })
	})
}

// loopsOverTable reports whether an instruction is in a loop over a whole literal or package variable.
func (b *body) loopsOverTable(instr ssa.Instruction) bool {
	return slices.ContainsFunc(b.conds.At(instr), func(c pathcond.Cond) bool {
		length, ok := c.Y.(*ssa.Call)
		if c.Pred != pathcond.Iterating || !ok || !library.CallsBuiltin(length, "len") || !b.flow.Reaches(instr, c.If) {
			return false
		}
		list := length.Call.Args[0]
		if load, ok := list.(*ssa.UnOp); ok {
			_, global := load.X.(*ssa.Global)
			return global
		}
		return library.Elements(list) != nil
	})
}

// isCertainIn reports whether a function has always made a use when it succeeds.
func (b *body) isCertainIn(fn *ssa.Function, use Use) bool {
	return !slices.ContainsFunc(b.flow.Exits(fn), func(exit *ssa.Return) bool { return !b.precedes(use, exit) })
}

// takesBack reports whether a Set follows another on the same list, with another status, in a state that can last.
func (b *body) takesBack(second, first Use) bool {
	if second.At == first.At || !b.precedes(first, second.At) || !second.SameKind(first.Effect) ||
		!slices.ContainsFunc(second.Status.Texts(), func(status string) bool { return !first.Status.Has(status) }) || !b.shareHolder(first.At, second.At) {
		return false
	}
	// A write, or its failure, is an event.
	for _, c := range b.conds.At(second.At) {
		if c.If.Parent() == first.At.Parent() && !b.flow.Reaches(first.At, c.If) || b.conds.IsMainLine(c.Branch) && !c.Fails() {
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
func (b *body) recurs(use *Use, at ssa.Instruction) bool {
	if b.Tested(at) != 0 || b.stateAt(at).deleting || b.conds.AfterError(at) ||
		slices.ContainsFunc(b.flow.RunSites(at.Parent()), func(site ssa.Instruction) bool { return !b.recurs(use, site) }) {
		return false
	}
	return !slices.ContainsFunc(b.conds.Tests(at), func(test ir.Branch) bool {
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
		if use.Is(Flips) && (restores || !b.recurs(use, use.At)) {
			use.Traits &^= Flips | Loose
		}
		if use.Is(Flips) && b.comparedBeforeWrite(use.At) {
			use.Traits |= Loose
		}
		// A setter's own branches only find the entry.
		if use.Op != Set && use.Op != Remove || use.Type.Open() && (use.Op == Remove || b.Tested(use.At) != 0) {
			continue
		}
		if !b.isCertainIn(b.fn, *use) {
			use.Traits |= Uncertain
		}
	}
}
