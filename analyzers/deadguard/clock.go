package deadguard

import (
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/statuskit/statuskit/internal/model/compare"
	"github.com/statuskit/statuskit/internal/model/flow"
	"github.com/statuskit/statuskit/internal/model/ir"
	"github.com/statuskit/statuskit/internal/model/library"
	"github.com/statuskit/statuskit/internal/model/object"
	"github.com/statuskit/statuskit/internal/model/pathcond"
)

const stampLater = "so it always differs and every pass writes; stamp the time after the test, or keep the old one"

// checkClock reports a side that always holds the current time.
func (c *checker) checkClock(test compare.Comparison) bool {
	if !c.Comparisons.AboutObject(test) && !slices.ContainsFunc(test.Sides[:], func(side ssa.Value) bool { return len(c.Conds.Deps(side).Readings) > 0 }) {
		return false
	}
	for side, v := range test.Sides {
		path, where := c.stamped(test, v)
		other := test.Sides[1-side]
		if where == "" || slices.ContainsFunc(test.Ignored, func(name string) bool { return ignoresTime(name, path) }) {
			continue
		}
		if !slices.ContainsFunc(c.Flow.DataDeps(other, path, test.At), func(o flow.Origin) bool { return o.Kind == flow.Clock && o.Where == where }) {
			c.Reportf(test.At.Pos(), "%s holds the current time, taken at %s, %s", c.name(test, side), where, stampLater)
			return true
		}
	}
	return false
}

func ignoresTime(name string, path flow.Path) bool {
	return strings.HasSuffix(name, ".Time") || strings.Contains(name, "/") || strings.Contains(string(path), "."+name)
}

// stamped returns a part of v that certainly holds the current time, and where that is taken.
func (c *checker) stamped(test compare.Comparison, v ssa.Value) (flow.Path, ir.Line) {
	for _, part := range c.Flow.Parts(v, compare.Contents(v), test.At) {
		path := compare.Contents(v) + part
		if t := path.TypeIn(v.Type()); t != nil && holdsTime(t) {
			if _, pointer := t.(*types.Pointer); pointer {
				path += "*"
			}
			if where := now(c.Flow.Origins(v, path, test.At), func() []flow.Origin { return c.Flow.DataDeps(v, path, test.At) }); where != "" {
				return path, where
			}
		}
	}
	// A key of a map is one element among others.
	for _, store := range c.Comparisons.Changes(v, test.At) {
		if setsKey(store) && c.Flow.Dominates(store.At, test.At) && store.At == store.Inner {
			if where := c.storesNow(store); where != "" {
				path, _ := store.Place.Cut(c.Flow.PlaceOf(v))
				return path, where
			}
		}
	}
	return c.stampedInList(test, v)
}

// stampedInList finds an entry of a list that is picked by its type and given
// the current time, whatever else it holds.
func (c *checker) stampedInList(test compare.Comparison, v ssa.Value) (flow.Path, ir.Line) {
	compared, ok := object.PartOf(c.Flow, v, compare.Contents(v))
	place := c.Flow.PlaceAt(v, compare.Contents(v))
	pointer, cut := place.Path.CutSuffix(compared.Path)
	if !ok || !cut {
		return "", ""
	}
	picks := func(r pathcond.Reading) bool {
		return strings.HasSuffix(string(r.Path), "[].Type") || !r.Compared && !strings.Contains(string(r.Path), "[]")
	}
	for _, edit := range object.Edits(c.Flow, test.At.Parent(), flow.Place{Root: place.Root, Path: pointer}, test.At) {
		rest, inside := edit.Path.Cut(compared.Path)
		if !inside || edit.Store.Value == nil || !strings.Contains(string(rest), "[]") || len(edit.Later(c.Flow)) > 0 ||
			slices.ContainsFunc(edit.Via(), c.conditional) || slices.ContainsFunc(c.Conds.Conditions(edit), func(r pathcond.Reading) bool { return !picks(r) }) {
			continue
		}
		for _, path := range timesIn(edit.Store.Value.Type()) {
			if where := now(c.Flow.Continue(c.Flow.Assigned(edit.Store, path)), func() []flow.Origin { return nil }); where != "" {
				return compare.Contents(v) + rest + path, where
			}
		}
	}
	return "", ""
}

// timesIn returns the paths to t itself, if it is a time, or else to its fields that are.
func timesIn(t types.Type) []flow.Path {
	if library.IsType(t, library.MetaV1, "Time") {
		return []flow.Path{""}
	}
	var paths []flow.Path
	if fields, ok := t.Underlying().(*types.Struct); ok {
		for field := range fields.Fields() {
			if library.IsType(field.Type(), library.MetaV1, "Time") {
				paths = append(paths, flow.Path("."+field.Name()))
			}
		}
	}
	return paths
}

// setsKey reports whether a store goes to one key of a map.
func setsKey(store *flow.Store) bool {
	_, keyed := store.Inner.(*ssa.MapUpdate)
	path := string(store.Place.Path)
	return keyed || store.Direct() && (strings.HasSuffix(path, ".Annotations[]") || strings.HasSuffix(path, ".Labels[]"))
}

func holdsTime(t types.Type) bool {
	basic, ok := t.Underlying().(*types.Basic)
	return ok && basic.Info()&types.IsString != 0 ||
		library.IsType(t, library.MetaV1, "Time", "MicroTime") || library.IsType(t, "time", "Time")
}

// now returns where a value was read from the clock, if it is nothing but the
// current time or a rendering of it.
func now(origins []flow.Origin, deps func() []flow.Origin) ir.Line {
	isClock := func(o flow.Origin) bool { return o.Kind == flow.Clock }
	if len(origins) == 0 {
		return ""
	}
	if len(origins) == 1 && origins[0].Kind == flow.Computed {
		origins = slices.DeleteFunc(slices.Clone(deps()), func(o flow.Origin) bool { return !isClock(o) })
	}
	if len(origins) == 0 || slices.ContainsFunc(origins, func(o flow.Origin) bool { return !isClock(o) }) {
		return ""
	}
	return origins[0].Where
}

func (c *checker) storesNow(store *flow.Store) ir.Line {
	if literal, ok := store.Value.(*ssa.MakeMap); ok {
		for _, entry := range c.Comparisons.Changes(literal, store.Inner) {
			if _, nested := entry.Value.(*ssa.MakeMap); nested || entry.At.Block() != literal.Block() {
				continue
			}
			if where := c.storesNow(entry); where != "" {
				return where
			}
		}
	}
	var path flow.Path
	if store.Value != nil && holdsTime(store.Value.Type()) {
		path = compare.Contents(store.Value)
	} else if store.Value != nil || !store.Direct() || !setsKey(store) {
		return ""
	}
	return now(c.Flow.Assigned(store, path), func() []flow.Origin { return c.Flow.AssignedDataDeps(store, path) })
}

// checkMutatedClock reports a mutate function that always stamps the time.
func (c *checker) checkMutatedClock(edit object.Edit) {
	where := c.storesNow(edit.Store)
	if where == "" || slices.ContainsFunc(edit.Sites(), c.conditional) || c.Effects.IsGuarded(edit) {
		return
	}
	c.Reportf(ir.Pos(edit.Store.At), "after the mutate function %s holds the current time, taken at %s, so it always differs and every pass writes; stamp the time only when something else changed",
		c.StoreName(edit.Store), where)
}

func (c *checker) conditional(instr ssa.Instruction) bool { return len(c.Conds.Tests(instr)) > 0 }
