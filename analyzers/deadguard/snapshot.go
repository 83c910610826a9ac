package deadguard

import (
	"fmt"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/statuskit/statuskit/analyzers/internal/rule"
	"github.com/statuskit/statuskit/internal/model/compare"
	"github.com/statuskit/statuskit/internal/model/flow"
	"github.com/statuskit/statuskit/internal/model/ir"
	"github.com/statuskit/statuskit/internal/model/library"
)

// checkSnapshot reports a copy for comparison that is taken too late or too early.
func (c *checker) checkSnapshot(test compare.Comparison) {
	for side, before := range test.Sides {
		snapshot, ok := c.Flow.PlaceOf(before).Root.(*ssa.Call)
		if !ok || snapshot.Parent() != test.At.Parent() || !library.IsDeepCopy(&snapshot.Call) || len(c.Comparisons.Changes(before, test.At)) > 0 {
			continue
		}
		after := test.Sides[1-side]
		source := c.Flow.PlaceAt(library.Args(&snapshot.Call)[0], c.Flow.PlaceAt(before, test.Compared(side)).Path)
		if source != c.Flow.PlaceAt(after, test.Compared(1-side)) {
			continue
		}
		if read := c.readAfter(snapshot, source, test.At); read != nil {
			c.Reportf(test.At.Pos(), "%s is copied at %s, before the object is read at %s, so it always differs and every pass writes; take the copy after the read",
				c.name(test, side), c.Flow.Where(snapshot.Pos()), c.Flow.Where(ir.Pos(read.At)))
			return
		}
		if change := c.unsent(source, snapshot); change != nil {
			c.Report(rule.Finding{
				Pos: test.At.Pos(), Strict: c.touched(source, snapshot, snapshot, test.At),
				Message: fmt.Sprintf("%s is copied at %s, after the change at %s, so that change alone is never seen or written; %s",
					c.name(test, side), c.Flow.Where(snapshot.Pos()), c.Flow.WhereStored(change), deepCopyFirst),
			})
			return
		}
	}
}

// readAfter returns the read that fills an object which was still empty when it was copied.
func (c *checker) readAfter(snapshot *ssa.Call, source flow.Place, at ssa.Instruction) *flow.Store {
	origins := c.Flow.Origins(source.Root, source.Path, snapshot)
	if len(origins) != 1 || origins[0].Kind != flow.Built {
		return nil
	}
	for _, store := range c.Flow.Stores(at.Parent()) {
		if store.Cause == flow.Read && source.Within(store.Place) && c.Flow.Dominates(snapshot, store.At) && c.Flow.Dominates(store.At, at) {
			return store
		}
	}
	return nil
}

// unsent returns a change to the memory at source, under any name, that is
// made before the snapshot, or before its closure runs, and not written before it.
func (c *checker) unsent(source flow.Place, snapshot ssa.Instruction) *flow.Store {
	reference, rest := source.Path.SplitReference()
	owners := c.Flow.Origins(source.Root, reference, snapshot)
	syncs := c.syncsBefore(source, snapshot)
	for _, store := range c.Flow.Stores(snapshot.Parent()) {
		sends := func(sync ssa.Instruction) bool { return sync == store.At || c.Flow.Reaches(store.At, sync) }
		if store.Cause != flow.Assigned || store.Overwritten || !c.Flow.Reaches(store.At, snapshot) || c.Flow.Reaches(snapshot, store.At) || slices.ContainsFunc(syncs, sends) {
			continue
		}
		for _, target := range c.Flow.Targets(store) {
			if store.Place.Within(source) && store.Place.Path != flow.Whole || !target.Copied && slices.ContainsFunc(owners, func(o flow.Origin) bool {
				return o.Value == target.Value && o.Kind == flow.Parameter && target.Path.Within(o.Path.Append(rest))
			}) {
				return store
			}
		}
	}
	if source.Root.Parent() != snapshot.Parent() {
		for _, site := range c.Flow.RunSites(snapshot.Parent()) {
			if store := c.unsent(source, site); store != nil {
				return store
			}
		}
	}
	return nil
}

// syncsBefore returns where the object is written or read anew before at, mostly the latest first.
func (c *checker) syncsBefore(source flow.Place, at ssa.Instruction) []ssa.Instruction {
	var syncs []ssa.Instruction
	for _, s := range c.Flow.Stores(at.Parent()) {
		if s.Cause == flow.Read && source.Within(s.Place) && c.Flow.Reaches(s.At, at) {
			syncs = append(syncs, s.At)
		}
	}
	for _, r := range c.Flow.Requests(at.Parent()) {
		if r.Object.Value != nil && c.Flow.PlaceOf(r.Object.Value).Root == source.Root && c.Flow.Reaches(r.At, at) {
			syncs = append(syncs, r.At)
		}
	}
	slices.Reverse(syncs)
	return syncs
}

// touched reports whether anything may change the object or the other value between since and at.
func (c *checker) touched(source flow.Place, since ssa.Instruction, other ssa.Value, at ssa.Instruction) bool {
	between := func(instr ssa.Instruction) bool {
		return instr != at && c.Flow.Reaches(since, instr) && c.Flow.Reaches(instr, at)
	}
	return slices.ContainsFunc(c.Flow.Stores(at.Parent()), func(s *flow.Store) bool {
		return between(s.At) && (s.Place.Root == source.Root || s.Place.Root == other || !s.Place.IsVariable())
	}) || slices.ContainsFunc(c.Flow.Calls(at.Parent()), func(site ssa.CallInstruction) bool {
		return between(site) && slices.ContainsFunc(library.Args(site.Common()), func(arg ssa.Value) bool {
			root := c.Flow.PlaceOf(arg).Root
			return root == source.Root || root == other
		})
	})
}
