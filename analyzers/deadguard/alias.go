package deadguard

import (
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/statuskit/statuskit/internal/model/compare"
	"github.com/statuskit/statuskit/internal/model/flow"
	"github.com/statuskit/statuskit/internal/model/library"
	"github.com/statuskit/statuskit/internal/model/object"
)

const deepCopyFirst = "take a DeepCopy before the change"

// checkAlias reports sides that are one value, or that share the memory which is changed.
func (c *checker) checkAlias(test compare.Comparison) bool {
	if !c.Comparisons.AboutObject(test) {
		return false
	}
	if c.checkSame(test) {
		return true
	}
	for side, changed := range test.Sides {
		for _, store := range c.Comparisons.Changes(changed, test.At) {
			rest, _ := store.Place.Cut(c.Flow.PlaceOf(changed))
			reference, element := rest.SplitReference()
			other := test.Sides[1-side]
			if !rest.Indirect() || compare.Contents(changed) != compare.Contents(other) || !c.shares(other, reference, element, store, test.At) {
				continue
			}
			c.Reportf(test.At.Pos(), "%s and %s share the memory that is changed at %s, so that change is never seen or written; %s",
				c.name(test, 0), c.name(test, 1), c.Flow.WhereStored(store), deepCopyFirst)
			return true
		}
	}
	return false
}

// checkSame reports sides that are one value.
func (c *checker) checkSame(test compare.Comparison) bool {
	if !c.Comparisons.AboutObject(test) || !c.identical(test.Sides, test.At) && !c.justAssigned(test, 0) && !c.justAssigned(test, 1) {
		return false
	}
	c.Reportf(test.At.Pos(), "%s and %s are the same value, so no change is ever seen or written; compare before the change, or %s",
		c.name(test, 0), c.name(test, 1), deepCopyFirst)
	return true
}

// identical reports whether both sides are read from one place, with nothing in between.
func (c *checker) identical(sides [2]ssa.Value, at ssa.Instruction) bool {
	place := c.Flow.PlaceAt(sides[0], compare.Contents(sides[0]))
	if place != c.Flow.PlaceAt(sides[1], compare.Contents(sides[1])) || strings.Contains(string(place.Path), "[]") {
		return false
	}
	// A pointer that is loaded early may have been replaced since.
	for _, side := range sides {
		for v := side; v != place.Root; {
			instr, ok := v.(ssa.Instruction)
			if _, call := v.(*ssa.Call); !ok || call {
				return false
			}
			operands := instr.Operands(nil)
			if len(operands) == 0 {
				return false
			}
			_, load := v.(*ssa.UnOp)
			if load && c.Flow.PlaceOf(v) == (flow.Place{Root: place.Root}) {
				break // a captured variable that is assigned once
			}
			if load && !quietBetween(instr, at) {
				return false
			}
			v = *operands[0]
		}
	}
	return true
}

// justAssigned reports whether one side was assigned the other, and neither changed since.
func (c *checker) justAssigned(test compare.Comparison, side int) bool {
	load, loaded := test.Sides[side].(*ssa.UnOp)
	other := test.Sides[1-side]
	if !loaded || strings.Contains(string(c.Flow.PlaceOf(load).Path), "[]") {
		return false
	}
	stores := c.Flow.Reaching(load, "", load)
	if _, inObject := object.PartOf(c.Flow, load, ""); !inObject || len(stores) != 1 || stores[0].Value == nil {
		return false
	}
	store := stores[0]
	same := c.Flow.PlaceOf(store.Value) == c.Flow.PlaceOf(other) && !strings.Contains(string(c.Flow.PlaceOf(other).Path), "[]")
	if text, ok := library.StringConstant(other); ok {
		assigned, constant := library.StringConstant(store.Value)
		same = constant && assigned == text
	}
	return store.Place == c.Flow.PlaceOf(load) && same && c.Flow.Dominates(store.At, load) &&
		!c.touched(store.Place, store.At, c.Flow.PlaceOf(other).Root, test.At)
}

// quietBetween reports whether nothing is called or assigned between two instructions of a block.
func quietBetween(first, second ssa.Instruction) bool {
	instrs := first.Block().Instrs
	return first.Block() == second.Block() && !slices.ContainsFunc(instrs[slices.Index(instrs, first):slices.Index(instrs, second)], func(instr ssa.Instruction) bool {
		switch instr.(type) {
		case *ssa.Store, *ssa.MapUpdate, *ssa.Call:
			return true
		}
		return false
	})
}

// shares reports whether the memory that a store changes is certainly that at other.reference.
func (c *checker) shares(other ssa.Value, reference, element flow.Path, store *flow.Store, at ssa.Instruction) bool {
	theirs := c.Flow.Origins(other, reference, at)
	targets := c.Flow.Targets(store)
	// An element may be one of many, and what is stored in a new object is no change.
	if len(theirs) != 1 || len(targets) == 0 || store.Nested() || strings.Contains(string(theirs[0].Path), "[]") || store.Value == nil && !store.Direct() && c.replacedBy(store) {
		return false
	}
	shared := theirs[0]
	shared.Path = shared.Path.Append(element)
	return !shared.Copied && (shared.Kind.FromServer() || shared.Kind == flow.Parameter) && targets[0] == shared && len(targets) == 1
}

// replacedBy reports whether the callee that makes a store also certainly replaces what it is in.
func (c *checker) replacedBy(store *flow.Store) bool {
	return slices.ContainsFunc(c.Flow.Stores(store.At.Parent()), func(s *flow.Store) bool {
		return s != store && s.At == store.At && s.Certain && store.Place.Within(s.Place) && s.Place != store.Place
	})
}
