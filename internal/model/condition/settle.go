package condition

import (
	"cmp"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/statuskit/statuskit/internal/model/flow"
	"github.com/statuskit/statuskit/internal/model/ir"
	"github.com/statuskit/statuskit/internal/model/library"
)

// settle judges each use in the light of the others and of the tests around it.
func (b *body) settle() {
	b.nameEdits()
	b.learnFilter()
	b.foldRemovals()
	b.learnRestorer()
	lookups, restores := b.where(Test, Remove), len(b.where(Restore)) > 0
	for i := range b.uses {
		use := &b.uses[i]
		if use.Op == Test && use.Status == nil && !use.Inherited {
			use.Status = b.statuses
		}
		if use.Op != Set && use.Op != Replace {
			continue
		}
		b.addCircumstances(use)
		if use.List.Fresh() || use.Is(Initial) && !use.Is(Appends) {
			use.Traits &^= hazards
		}
		if restores || b.timeCopy != nil {
			use.Traits &^= Overwrites | Empties
		}
		b.guardOverwrite(use)
		b.guardAppend(use, lookups)
		b.findRefill(use)
	}
	b.findFlips()
	b.settleFlips(restores || b.timeCopy != nil && !b.isSetter())
	for i := range b.uses {
		if use := &b.uses[i]; use.Is(hazards) && use.entry == use.At {
			use.Ignored = append(slices.Clip(use.Ignored), b.ignoredAt(use.At)...)
		}
	}
}

// where returns the uses with one of the operations.
func (b *body) where(ops ...Op) []Use {
	var found []Use
	for _, use := range b.uses {
		if slices.Contains(ops, use.Op) {
			found = append(found, use)
		}
	}
	return found
}

// isSetter reports whether the function stores whole conditions of its caller's choice.
func (b *body) isSetter() bool {
	return slices.ContainsFunc(b.uses, func(u Use) bool { return u.Op == Set && !u.Is(Edit) && u.Type.Open() })
}

// nameEdits works out which type each edit is of. In a setter the edits are
// the other half of the append, and add nothing to it.
func (b *body) nameEdits() {
	setter := b.isSetter()
	for i, use := range b.uses {
		if store, ok := use.At.(*ssa.Store); ok && use.Is(Edit) {
			from, _ := FieldAt(store.Addr)
			b.uses[i].Type = b.TypeOf(from, store)
		}
	}
	b.uses = slices.DeleteFunc(b.uses, func(u Use) bool {
		_, own := u.At.(*ssa.Store)
		return own && setter && u.Is(Edit) && !u.Type.Known() && !u.Status.Known() && u.Status != nil
	})
}

// learnFilter turns the searches of a function that makes a list, and adds
// nothing to it, into removals. Such a list does not count as a replacement.
func (b *body) learnFilter() {
	// Keeping only the entries of some types drops all the others.
	if len(b.carried) > 0 && !slices.ContainsFunc(b.carried, func(s *ssa.Store) bool { return !b.TypeOf(s.Val, s).Known() }) {
		b.add(b.carried[0], Effect{Op: Remove, Type: unknown, Shape: b.shapeOf(Of(b.carried[0].Val.Type()))})
	}
	filters := (b.changesList || returnsList(b.fn)) && !b.editsEntry
	for _, use := range b.uses {
		filters = filters && use.Op != Set
	}
	searched := false
	for i, use := range b.uses {
		if _, isCall := use.At.(ssa.CallInstruction); use.Op == Test && !isCall {
			searched = true
			if filters {
				b.uses[i].Op = Remove
			} else if site := b.deletions[use.At.Parent()]; site != nil {
				b.add(site, Effect{Op: Remove, Type: use.Type, Shape: use.Shape})
			} else if b.shortens && !use.Type.Open() || len(b.carried) > 0 && use.Type.Known() {
				b.add(use.At, Effect{Op: Remove, Type: use.Type, Kind: use.Kind, Shape: use.Shape})
			}
		}
	}
	b.uses = slices.DeleteFunc(b.uses, func(u Use) bool {
		store, own := u.At.(*ssa.Store)
		if u.Op != Replace || !own || u.Is(Empties) {
			return false
		}
		return searched && len(b.carried) > 0 || b.examines(store.Val).Has(Type)
	})
}

// foldRemovals makes an overwrite of a Set that follows a removal of the same type.
// Of several such Sets the last stands for all, as one change cures them.
func (b *body) foldRemovals() {
	for _, removal := range b.where(Remove) {
		var sets []*Use
		for i := range b.uses {
			if use := &b.uses[i]; use.Op == Set && !use.Is(Edit|Timeless) && use.At != removal.At && use.Type.same(removal.Type) && use.SameKind(removal.Effect) &&
				b.flow.Dominates(removal.At, use.At) && (!removal.Is(Uncertain) || b.alwaysFollows(removal.At, use.At)) {
				sets = append(sets, use)
			}
		}
		if len(sets) == 0 {
			continue
		}
		last := slices.MaxFunc(sets, func(x, y *Use) int { return cmp.Compare(ir.Pos(x.At), ir.Pos(y.At)) }).At
		for _, set := range sets {
			if set.Is(KeepsTime) && (set.Time == nil || set.Time.All(flow.Constant, flow.Clock)) {
				set.Time = Values{{Kind: flow.Clock, Where: b.flow.Where(ir.Pos(last))}}
			}
			if set.List == nil {
				set.List = unknown
			}
			set.Traits = set.Traits&^(Appends|KeepsTime) | Overwrites
			set.Where, set.entry, set.Partner = b.flow.Where(ir.Pos(last)), last, b.flow.Where(ir.Pos(removal.At))
		}
		if slices.ContainsFunc(sets, func(set *Use) bool { return b.alwaysFollows(removal.At, set.At) }) {
			i := slices.IndexFunc(b.uses, func(u Use) bool { return u.Op == Remove && u.At == removal.At && u.Type.same(removal.Type) })
			b.uses[i].Op = Test
		}
	}
}

// alwaysFollows reports whether second runs whenever first has.
func (b *body) alwaysFollows(first, second ssa.Instruction) bool {
	return b.flow.Dominates(first, second) && len(b.flow.ControlDeps(first)) == len(b.flow.ControlDeps(second))
}

// learnRestorer tells a setter that keeps the old time from a function that
// restores the times of a whole list.
func (b *body) learnRestorer() {
	setter := b.isSetter()
	for i, use := range b.uses {
		if setter && use.Op == Set && use.entry == use.At && (b.timeCopy != nil || b.editsEntry && !use.Is(Overwrites) && b.compares.Has(Status)) {
			b.uses[i].Traits |= KeepsTime
		}
	}
	if b.restores && !setter {
		b.add(b.timeCopy, Effect{Op: Restore})
	}
}

// addCircumstances notes the states of the object that a use is limited to.
func (b *body) addCircumstances(use *Use) {
	s := b.stateAt(use.At)
	_, called := use.At.(ssa.CallInstruction)
	// In a setter, the branch for an absent condition is only half of the story.
	half := use.Op == Set && b.editsEntry && (use.entry == use.At || called && use.Type.Open())
	if !half && (s.empty || slices.ContainsFunc(s.absent, use.Type.Overlaps)) || b.onCreated(use.At) {
		use.Traits |= Initial
	}
	if b.InPhase(use.At, use.Kind) || use.Is(hazards) && b.mayBeNew(use) {
		use.Traits |= Occasional
	}
	if use.Op == Set && b.conds.AfterError(use.At) {
		use.Traits |= Failing
	}
	if use.Op == Set && !use.Inherited && use.Type.Known() && len(use.Type) > 1 && b.loopsOverTable(use.At) {
		use.Traits |= Looped
	}
	if s.deleting {
		use.Traits &^= Empties
	}
}

// mayBeNew reports whether the function creates an object of the kind before the use.
func (b *body) mayBeNew(use *Use) bool {
	return use.Kind.Known() && slices.ContainsFunc(b.flow.Requests(use.At.Parent()), func(r flow.Request) bool {
		return r.Verb == library.Create && r.Direct && r.Object.Value != nil && b.KindOf(r.Object.Value).same(use.Kind) && b.flow.Reaches(r.At, use.At)
	})
}

// guardOverwrite takes the hazard off an overwrite that a test ties to a change.
func (b *body) guardOverwrite(use *Use) {
	if !use.Is(Overwrites) {
		return
	}
	_, entry := use.At.(*ssa.Store)
	switch guard := b.GuardOf(use.At); {
	case !use.Time.All(flow.Clock, flow.Parameter), guard == StatusChanged:
		use.Traits &^= Overwrites
	case use.Op == Replace && use.entry == use.At && b.setsInNewStatus(use):
		use.Traits &^= Overwrites // the fault is at the setter
	case guard == AnyChange:
		use.Traits |= Loose
	case !entry && use.entry == use.At && b.Tested(use.At).Has(Type):
		use.Traits &^= Overwrites // a new entry of a list that is being rebuilt
	case b.comparedBeforeWrite(use.At):
		use.Traits |= Loose
	}
}

// setsInNewStatus reports whether a setter filled the status that a use assigns.
func (b *body) setsInNewStatus(replace *Use) bool {
	store, ok := replace.At.(*ssa.Store)
	if ok {
		_, ok = b.flow.PlaceOf(store.Val).Root.(*ssa.Alloc)
	}
	return ok && slices.ContainsFunc(b.uses, func(set Use) bool {
		return set.Op == Set && set.Is(KeepsTime) && set.List.Fresh() && b.flow.Reaches(set.At, store)
	})
}

// comparedBeforeWrite reports whether a request that follows is sent only if a
// comparison that leaves out the time finds a change.
func (b *body) comparedBeforeWrite(at ssa.Instruction) bool {
	for _, request := range b.flow.Requests(at.Parent()) {
		if tested := b.Tested(request.Inner); tested.Has(Status) && !tested.Has(Time) && b.flow.Reaches(at, request.At) {
			return true
		}
	}
	return false
}

// guardAppend takes the hazard off an append that follows a search for its type.
func (b *body) guardAppend(use *Use, lookups []Use) {
	if !use.Is(Appends) {
		return
	}
	if use.Is(Initial) {
		use.Traits &^= Appends
		return
	}
	// A list that grows with each new message is a log, and meant as one.
	if tested := b.Tested(use.At); tested.Has(Reason|Message) && !tested.Has(Type) && !b.editsEntry {
		use.Traits |= Occasional
	}
	call, isAppend := use.At.(*ssa.Call)
	isAppend = isAppend && library.CallsBuiltin(call, "append")
	for _, lookup := range lookups {
		if lookup.At == use.At || !lookup.Type.Overlaps(use.Type) || !lookup.sameShape(use.Effect) || !b.Before(lookup.At, use.At) {
			continue
		}
		// A caller's look-up is no search unless the call depends on it. Nor is a switch on the new type.
		if (!isAppend || use.Type.Open() && lookup.Type.Known()) && lookup.Op == Test && !b.Tested(use.At).Has(Type) {
			continue
		}
		if lookup.Op == Remove || !lookup.Is(Narrow) || b.editsEntry {
			use.Traits &^= Appends | Narrow
			if isAppend && !b.editsEntry && b.Tested(call) == Type {
				use.Traits |= Initial
			}
			return
		}
		use.Traits |= Narrow
	}
}

// findRefill looks for a Set that never runs without the emptying before it.
// An emptying that nothing follows stays a hazard only if it always happens.
func (b *body) findRefill(use *Use) {
	if !use.Is(Empties) || use.Is(Refilled) {
		return
	}
	if len(b.carried) > 0 || b.GuardOf(use.At) != NoGuard {
		use.Traits &^= Empties
		return
	}
	for _, set := range b.uses {
		if set.Op != Set || set.At == use.At || !set.SameKind(use.Effect) || !b.flow.Reaches(use.At, set.At) {
			continue
		}
		if slices.ContainsFunc(set.Time, func(v Value) bool { return !v.Callee && v.Kind != flow.Clock && v.Kind != flow.Constant }) {
			use.Traits &^= Empties // an old condition goes back in
			return
		}
		if !use.Is(Refilled) && !set.Type.All(flow.Unknown) && b.flow.Dominates(use.At, set.At) {
			use.Traits |= Refilled
			use.Partner = b.flow.Where(ir.Pos(set.At))
		}
	}
	if use.Is(Refilled) {
		return
	}
	for _, exit := range b.flow.Exits(use.At.Parent()) {
		if !b.flow.Dominates(use.At, exit) {
			use.Traits &^= Empties
		}
	}
}

func (b *body) ignoredAt(instr ssa.Instruction) (rules []string) {
	for _, ignore := range b.ignores {
		for _, name := range ignore.Rules {
			if ignore.Covers(name, ir.Pos(instr)) {
				rules = append(rules, name)
			}
		}
	}
	return rules
}
