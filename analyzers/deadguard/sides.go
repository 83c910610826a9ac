package deadguard

import (
	"fmt"
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/ssa"

	"github.com/statuskit/statuskit/analyzers/internal/flow"
	"github.com/statuskit/statuskit/analyzers/internal/library"
	"github.com/statuskit/statuskit/analyzers/internal/object"
	"github.com/statuskit/statuskit/analyzers/internal/rule"
)

// checkTypes reports a comparison of different types, which is never true.
func (c *checker) checkTypes(test comparison) bool {
	operands, _ := library.ComparisonOf(&test.call.Call)
	var sides [2]types.Type
	var exprs [2]ast.Expr
	for i, operand := range []ssa.Value{operands.X, operands.Y} {
		boxed, ok := operand.(*ssa.MakeInterface)
		if !ok || types.IsInterface(boxed.X.Type()) {
			return false
		}
		sides[i], exprs[i] = boxed.X.Type(), c.ArgExpr(test.call, operand)
	}
	if types.Identical(sides[0], sides[1]) || !c.aboutObject(test) {
		return false
	}
	for pointer, value := range []int{1, 0} {
		if types.Identical(sides[pointer], types.NewPointer(sides[value])) {
			c.Report(rule.Finding{
				Pos: test.call.Pos(), Fix: c.takeAddress(exprs[value], exprs[pointer]),
				Message: fmt.Sprintf("%s is a pointer and %s is a value, so they never compare equal and every pass writes; compare two pointers or two values",
					c.name(test, pointer), c.name(test, value)),
			})
			return true
		}
	}
	short := func(pkg *types.Package) string { return pkg.Name() }
	c.Reportf(test.call.Pos(), "%s has type %s and %s has type %s, so they never compare equal and every pass writes; compare values of one type",
		c.name(test, 0), types.TypeString(sides[0], short), c.name(test, 1), types.TypeString(sides[1], short))
	return true
}

// aboutObject reports whether a side of a comparison is a part of an object, or has the type of one.
func (c *checker) aboutObject(test comparison) bool {
	return slices.ContainsFunc(test.sides[:], func(side ssa.Value) bool {
		_, ok := object.PartOf(c.Flow, side, "")
		return ok || library.Method(side.Type(), "DeepCopy") != nil
	})
}

// takeAddress makes a value a pointer, which is safe even if the other side is nil.
func (c *checker) takeAddress(value, pointer ast.Expr) *analysis.SuggestedFix {
	if value == nil || pointer == nil {
		return nil
	}
	edit := analysis.TextEdit{Pos: value.Pos(), End: value.Pos(), NewText: []byte("&")}
	_, literal := value.(*ast.CompositeLit)
	if star, ok := value.(*ast.StarExpr); ok {
		edit = analysis.TextEdit{Pos: star.Pos(), End: star.X.Pos()}
	} else if address, ok := pointer.(*ast.UnaryExpr); ok && address.Op.String() == "&" {
		edit = analysis.TextEdit{Pos: address.Pos(), End: address.X.Pos()}
	} else if !literal && !c.TypesInfo.Types[value].Addressable() {
		return nil
	}
	return &analysis.SuggestedFix{Message: "Compare values of one type", TextEdits: []analysis.TextEdit{edit}}
}

const deepCopyFirst = "take a DeepCopy before the change"

// checkAlias reports sides that are one value, or that share the memory which is changed.
func (c *checker) checkAlias(test comparison) bool {
	if !c.aboutObject(test) {
		return false
	}
	if c.identical(test) {
		c.Reportf(test.call.Pos(), "%s and %s are the same value, so no change is ever seen or written; %s", c.name(test, 0), c.name(test, 1), deepCopyFirst)
		return true
	}
	for side, changed := range test.sides {
		for _, store := range c.changes(changed, test.call) {
			rest, _ := store.Place.Cut(c.Flow.PlaceOf(changed))
			reference, element := rest.SplitReference()
			other := test.sides[1-side]
			if !rest.Indirect() || contents(changed) != contents(other) || !c.shares(other, reference, element, store, test.call) {
				continue
			}
			c.Reportf(test.call.Pos(), "%s and %s share the memory that is changed at %s, so that change is never seen or written; %s",
				c.name(test, 0), c.name(test, 1), c.Flow.WhereStored(store), deepCopyFirst)
			return true
		}
	}
	return false
}

// identical reports whether both sides are read from one place, with nothing in between.
func (c *checker) identical(test comparison) bool {
	place := c.Flow.PlaceAt(test.sides[0], contents(test.sides[0]))
	if place != c.Flow.PlaceAt(test.sides[1], contents(test.sides[1])) || strings.Contains(string(place.Path), "[]") {
		return false
	}
	// A pointer that is loaded early may have been replaced since.
	for _, side := range test.sides {
		for v := side; v != place.Root; {
			instr, ok := v.(ssa.Instruction)
			if _, call := v.(*ssa.Call); !ok || call {
				return false
			}
			if _, load := v.(*ssa.UnOp); load && !c.quietBetween(instr, test.call) {
				return false
			}
			v = *instr.Operands(nil)[0]
		}
	}
	return true
}

// quietBetween reports whether nothing is called or assigned between two instructions of a block.
func (c *checker) quietBetween(first, second ssa.Instruction) bool {
	instrs := first.Block().Instrs
	return first.Block() == second.Block() && !slices.ContainsFunc(instrs[slices.Index(instrs, first):slices.Index(instrs, second)], func(instr ssa.Instruction) bool {
		switch instr.(type) {
		case *ssa.Store, *ssa.MapUpdate, *ssa.Call:
			return true
		}
		return false
	})
}

// changes returns the assignments inside a value that can come before at.
func (c *checker) changes(v ssa.Value, at ssa.Instruction) []*flow.Store {
	place := c.Flow.PlaceAt(v, contents(v))
	var stores []*flow.Store
	for _, store := range c.Flow.Stores(at.Parent()) {
		if store.Cause == flow.Assigned && !store.Overwritten && store.Place.Within(place) && c.Flow.Reaches(store.At, at) {
			stores = append(stores, store)
		}
	}
	return stores
}

// shares reports whether the memory that a store changes is certainly that at other.reference.
func (c *checker) shares(other ssa.Value, reference, element flow.Path, store *flow.Store, at ssa.Instruction) bool {
	theirs := c.Flow.Origins(other, reference, at)
	targets := c.Flow.Targets(store)
	// An element may be one of many, and what is stored in a new object is no change.
	if len(theirs) != 1 || len(targets) == 0 || strings.Contains(string(theirs[0].Path), "[]") || store.Value == nil && !store.Direct() && c.replacedBy(store) {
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

// checkSnapshot reports a copy for comparison that is taken too late or too early.
func (c *checker) checkSnapshot(test comparison) bool {
	for side, before := range test.sides {
		snapshot, ok := c.Flow.PlaceOf(before).Root.(*ssa.Call)
		if !ok || snapshot.Parent() != test.call.Parent() || !library.IsDeepCopy(&snapshot.Call) || len(c.changes(before, test.call)) > 0 {
			continue
		}
		after := test.sides[1-side]
		source := c.Flow.PlaceAt(library.Args(&snapshot.Call)[0], c.Flow.PlaceAt(before, contents(before)).Path)
		if source != c.Flow.PlaceAt(after, contents(after)) {
			continue
		}
		if read := c.readAfter(snapshot, source, test.call); read != nil {
			c.Reportf(test.call.Pos(), "%s is copied at %s, before the object is read at %s, so it always differs and every pass writes; take the copy after the read",
				c.name(test, side), c.Flow.Where(snapshot.Pos()), c.Flow.Where(flow.Pos(read.At)))
			return true
		}
		if change := c.unsent(source, snapshot); change != nil {
			c.Report(rule.Finding{
				Pos: test.call.Pos(), Strict: c.touched(source, snapshot, test.call),
				Message: fmt.Sprintf("%s is copied at %s, after the change at %s, so that change alone is never seen or written; %s",
					c.name(test, side), c.Flow.Where(snapshot.Pos()), c.Flow.WhereStored(change), deepCopyFirst),
			})
			return true
		}
	}
	return false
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
// made before the snapshot and not written before it.
func (c *checker) unsent(source flow.Place, snapshot *ssa.Call) *flow.Store {
	reference, rest := source.Path.SplitReference()
	owners := c.Flow.Origins(source.Root, reference, snapshot)
	for _, store := range c.Flow.Stores(snapshot.Parent()) {
		if store.Cause != flow.Assigned || store.Overwritten || !c.Flow.Reaches(store.At, snapshot) || c.Flow.Reaches(snapshot, store.At) || c.sentBetween(store, source, snapshot) {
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
	return nil
}

// sentBetween reports whether the object is written or read anew between a store and at.
func (c *checker) sentBetween(store *flow.Store, source flow.Place, at ssa.Instruction) bool {
	between := func(instr ssa.Instruction) bool {
		return (instr == store.At || c.Flow.Reaches(store.At, instr)) && c.Flow.Reaches(instr, at)
	}
	return slices.ContainsFunc(c.Flow.Requests(at.Parent()), func(r flow.Request) bool {
		return r.Object.Value != nil && c.Flow.PlaceOf(r.Object.Value).Root == source.Root && between(r.At)
	}) || slices.ContainsFunc(c.Flow.Stores(at.Parent()), func(s *flow.Store) bool {
		return s.Cause == flow.Read && source.Within(s.Place) && between(s.At)
	})
}

// touched reports whether anything may change the object or its copy between the snapshot and at.
func (c *checker) touched(source flow.Place, snapshot *ssa.Call, at ssa.Instruction) bool {
	between := func(instr ssa.Instruction) bool {
		return instr != at && c.Flow.Reaches(snapshot, instr) && c.Flow.Reaches(instr, at)
	}
	return slices.ContainsFunc(c.Flow.Stores(at.Parent()), func(s *flow.Store) bool {
		return between(s.At) && (s.Place.Root == source.Root || !isVariadic(s.Place.Root))
	}) || slices.ContainsFunc(c.Flow.Calls(at.Parent()), func(site ssa.CallInstruction) bool {
		return between(site) && slices.ContainsFunc(library.Args(site.Common()), func(arg ssa.Value) bool {
			root := c.Flow.PlaceOf(arg).Root
			return root == source.Root || root == snapshot
		})
	})
}
