// Package transitiontime reports a lastTransitionTime that does not follow the status.
package transitiontime

import (
	_ "embed"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/statuskit/statuskit/analyzers/internal/rule"
	"github.com/statuskit/statuskit/internal/model/condition"
	"github.com/statuskit/statuskit/internal/model/flow"
	"github.com/statuskit/statuskit/internal/model/ir"
)

//go:embed doc.md
var doc string

// Analyzer is the transitiontime rule.
var Analyzer = rule.New("transitiontime", doc, run)

const (
	regardless  = "whether or not the status changed, which hides since when it holds; keep the old time unless it differs"
	onAnyChange = "also when only the reason or message changed, which hides since when it holds; compare the status alone"
	datedAnew   = "so each pass dates the condition anew"
)

func run(pass *rule.Pass) {
	if pass.SupportsTests {
		return
	}
	m := pass.Conditions
	for _, fn := range pass.Flow.Functions {
		for _, store := range pass.Flow.Stores(fn) {
			if store, ok := store.Inner.(*ssa.Store); ok && store.Parent() == fn {
				checkAssignment(pass, m, store)
			}
		}
		if fn.Parent() == nil {
			checkNewStatus(pass, m, fn)
			checkRestored(pass, m, fn)
		}
	}
	checkHazards(pass)
}

// checkAssignment checks the assignment of a stored condition's time or status.
func checkAssignment(pass *rule.Pass, m *condition.Model, store *ssa.Store) {
	entry, field := condition.FieldAt(store.Addr)
	if !field.Has(condition.Time|condition.Status) || !isStored(pass, m, entry, store) || m.Absent(store) {
		return
	}
	if field == condition.Status {
		// The caller of a helper may see to the time.
		_, lent := entry.(*ssa.Parameter)
		if !lent && condition.Lookup(condition.Of(entry.Type()), condition.Time) != nil && !assignsTime(pass, store.Parent()) {
			pass.Reportf(store.Pos(), "this changes the status of a stored condition and leaves its lastTransitionTime, so the new status looks as old as the last; set the time too, or use a setter")
		}
		return
	}
	// A test of the time itself, as for IsZero, fills in a missing one.
	if !m.IsNow(store.Val, store) || m.Tested(store)&^condition.Type == condition.Time || keepsTime(m, store) {
		return
	}
	checkTest(pass, store, entry)
	guardedBy := func(guard condition.Guard) bool {
		return pass.Flow.OnEveryPath(store, func(at ssa.Instruction) bool { return m.GuardOf(at) >= guard })
	}
	switch {
	case !guardedBy(condition.AnyChange):
		pass.Report(rule.Finding{Pos: store.Pos(), Strict: m.InPhase(store, m.KindOf(entry)), Message: "this sets lastTransitionTime to now " + regardless})
	// Code that compares the reason or message itself does not count on its callers.
	case m.GuardOf(store) == condition.AnyChange || !guardedBy(condition.StatusChanged):
		pass.Report(rule.Finding{Pos: store.Pos(), Strict: true, Message: "this sets lastTransitionTime to now " + onAnyChange})
	}
}

// checkTest reports a stamp under a comparison of the old status with the new
// one that points the wrong way, or that comes after the assignment.
func checkTest(pass *rule.Pass, stamp *ssa.Store, entry ssa.Value) {
	status := pass.Flow.PlaceAt(entry, "*.Status")
	for _, branch := range pass.Flow.DominatingConds(stamp) {
		test, ok := branch.Cond.(*ssa.BinOp)
		if !ok {
			continue
		}
		for _, store := range pass.Flow.Stores(stamp.Parent()) {
			if store.Place != status || store.Value == nil || !store.Direct() {
				continue
			}
			next, x, y := pass.Flow.PlaceOf(store.Value), pass.Flow.PlaceOf(test.X), pass.Flow.PlaceOf(test.Y)
			old := test.X
			if y == status {
				old, x, y = test.Y, y, x
			}
			load, _ := old.(ssa.Instruction)
			switch {
			case x != status || y != next || next == status || load == nil:
			case condition.HoldsEqual(branch):
				pass.Reportf(stamp.Pos(), "this sets lastTransitionTime to now when the status is the same, and not when it changes; turn the test round")
			case pass.Flow.Dominates(store.At, load):
				pass.Reportf(store.At.Pos(), "this assigns the status before it is compared at %s, so lastTransitionTime never moves; compare first", pass.Flow.Where(test.Pos()))
			}
		}
	}
}

// isStored reports whether entry is in a list that this code did not build, or
// is a copy of such an entry that goes straight back into a list.
func isStored(pass *rule.Pass, m *condition.Model, entry ssa.Value, at ssa.Instruction) bool {
	if _, ok := entry.(*ssa.Parameter); ok {
		// Only an old condition has a status worth comparing.
		if len(pass.Flow.Callers(at.Parent())) == 0 {
			return m.Tested(at).Has(condition.Status)
		}
		return !slices.ContainsFunc(pass.Flow.Trace(entry, "", at), func(o flow.Origin) bool {
			return o.Kind == flow.Built || !strings.HasSuffix(string(o.Path), "[]&")
		}) && m.Stored(entry, "", at)
	}
	list := m.RangeCopy(entry)
	if list == nil {
		return m.InList(entry) && !isUpdate(pass.Flow.PlaceOf(entry).Root) && m.Stored(entry, "", at)
	}
	for _, user := range *entry.Referrers() {
		if load, ok := user.(*ssa.UnOp); ok && slices.ContainsFunc(*load.Referrers(), storesElement) {
			return !isUpdate(pass.Flow.PlaceOf(list).Root) && m.Stored(list, "", at)
		}
	}
	return false
}

// isUpdate reports whether a list is the parameter in which a merge takes its
// new conditions: a variadic one, or one that follows another holder of conditions.
func isUpdate(list ssa.Value) bool {
	param, ok := list.(*ssa.Parameter)
	if !ok || condition.OfList(param.Type()) == nil {
		return false
	}
	params := param.Parent().Params
	i := slices.Index(params, param)
	return param.Parent().Signature.Variadic() && i == len(params)-1 || slices.ContainsFunc(params[:i], func(earlier *ssa.Parameter) bool {
		_, holds := condition.ListIn(earlier.Type())
		return holds
	})
}

func storesElement(instr ssa.Instruction) bool {
	store, ok := instr.(*ssa.Store)
	if ok {
		_, ok = store.Addr.(*ssa.IndexAddr)
	}
	return ok
}

// assignsTime reports whether a function, or a callee that it gives a condition
// to, assigns the time of a condition that is not a literal.
func assignsTime(pass *rule.Pass, fn *ssa.Function) bool {
	return slices.ContainsFunc(pass.Flow.Stores(fn), func(store *flow.Store) bool {
		root := store.Place.Root
		return strings.Contains(string(store.Place.Path), condition.Time.String()) && (!ir.IsTemporary(root) || condition.Of(root.Type()) == nil)
	})
}

// keepsTime reports whether the old time is put back after a store.
func keepsTime(m *condition.Model, store *ssa.Store) bool {
	return slices.ContainsFunc(m.Uses(store.Parent()), func(use condition.Use) bool {
		return use.Op == condition.Restore && m.Before(store, use.At)
	})
}
