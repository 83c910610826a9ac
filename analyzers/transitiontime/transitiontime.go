// Package transitiontime reports a lastTransitionTime that does not follow the status.
package transitiontime

import (
	_ "embed"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/statuskit/statuskit/analyzers/internal/condition"
	"github.com/statuskit/statuskit/analyzers/internal/flow"
	"github.com/statuskit/statuskit/analyzers/internal/library"
	"github.com/statuskit/statuskit/analyzers/internal/rule"
)

//go:embed doc.md
var doc string

// Analyzer is the transitiontime rule.
var Analyzer = condition.Rule("transitiontime", doc, run)

const (
	regardless  = "whether or not the status changed, so the time no longer says since when; keep the old time unless the status differs"
	onAnyChange = "also when only the reason or message changed, so the time no longer says since when; compare the status alone"
	datedAnew   = "so each pass dates the condition anew"
)

func run(pass *rule.Pass, m *condition.Model) {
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
	checkHazards(pass, m)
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
	switch max(m.GuardOf(store), callersGuard(pass, m, store.Parent())) {
	case condition.NoGuard:
		pass.Report(rule.Finding{Pos: store.Pos(), Strict: m.InPhase(store, m.KindOf(entry)), Message: "this sets lastTransitionTime to now " + regardless})
	case condition.AnyChange:
		pass.Report(rule.Finding{Pos: store.Pos(), Strict: true, Message: "this sets lastTransitionTime to now " + onAnyChange})
	}
}

// isStored reports whether entry is in a list that this code did not build, or
// is a copy of such an entry that goes straight back into a list.
func isStored(pass *rule.Pass, m *condition.Model, entry ssa.Value, at ssa.Instruction) bool {
	if _, ok := entry.(*ssa.Parameter); ok {
		return !slices.ContainsFunc(pass.Flow.Trace(entry, "", at), func(o flow.Origin) bool {
			return o.Kind == flow.Built || !strings.HasSuffix(string(o.Path), "[]&")
		}) && m.Stored(entry, "", at)
	}
	list := m.RangeCopy(entry)
	if list == nil {
		return m.InList(entry) && m.Stored(entry, "", at)
	}
	for _, user := range *entry.Referrers() {
		if load, ok := user.(*ssa.UnOp); ok && slices.ContainsFunc(*load.Referrers(), storesElement) {
			return m.Stored(list, "", at)
		}
	}
	return false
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
		root, _ := store.Place.Root.(*ssa.Alloc)
		return strings.Contains(string(store.Place.Path), condition.Time.String()) && (root == nil || root.Comment != "complit" || condition.Of(root.Type()) == nil)
	})
}

// keepsTime reports whether the old time is put back after a store.
func keepsTime(m *condition.Model, store *ssa.Store) bool {
	return slices.ContainsFunc(m.Uses(store.Parent()), func(use condition.Use) bool {
		return use.Op == condition.Restore && m.Before(store, use.At)
	})
}

// callersGuard returns the weakest guard among the calls of fn.
func callersGuard(pass *rule.Pass, m *condition.Model, fn *ssa.Function) condition.Guard {
	var guards []condition.Guard
	for _, call := range pass.Flow.Callers(fn) {
		guards = append(guards, m.GuardOf(call.Site))
	}
	if len(guards) == 0 {
		return condition.NoGuard
	}
	return slices.Min(guards)
}

// checkHazards reports the overwritten conditions and emptied lists that a
// controller reaches, each once.
func checkHazards(pass *rule.Pass, m *condition.Model) {
	var findings condition.Findings
	for _, use := range m.Unguarded(pass, condition.Overwrites|condition.Empties) {
		finding := rule.Finding{Strict: use.Is(condition.Loose | condition.Occasional)}
		switch {
		case use.Is(condition.Overwrites) && use.Time.All(flow.Clock):
			when := regardless
			if use.Is(condition.Loose) {
				when = onAnyChange
			}
			finding.Message = fmt.Sprintf("stores a condition stamped with the current time at %s %s", use.Time[0].Where, when)
		case use.Is(condition.Empties) && use.Is(condition.Refilled):
			finding.Message = fmt.Sprintf("empties the conditions before they are set at %s, %s; keep the list and remove only the stale types", use.RefilledAt, datedAnew)
		default:
			continue
		}
		findings.Add(pass, use, finding)
	}
	findings.Report(pass)
}

// checkNewStatus looks for a setter that is given the list of a status that was
// just built, in place of the stored one.
func checkNewStatus(pass *rule.Pass, m *condition.Model, fn *ssa.Function) {
	uses := m.Uses(fn)
	if slices.ContainsFunc(uses, func(use condition.Use) bool { return use.Op == condition.Restore }) {
		return
	}
	reported := map[ssa.Value]bool{}
	for _, use := range uses {
		call, ok := use.At.(*ssa.Call)
		if !ok || use.Op != condition.Set || !use.Is(condition.KeepsTime) || use.Is(condition.Initial) {
			continue
		}
		status := newStatusIn(pass, call)
		if status == nil || reported[status] {
			continue
		}
		reported[status] = true
		assigned, returned := fateOf(pass, m, status)
		if (assigned || returned) && (use.Time == nil || use.Time.All(flow.Clock, flow.Constant)) {
			pass.Report(rule.Finding{
				Pos:     call.Pos(),
				Strict:  use.Is(condition.Occasional) || !assigned && condition.OfList(call.Type()) == nil,
				Message: fmt.Sprintf("%s is handed the empty list of a new status, %s; start from the stored conditions", pass.CallName(call), datedAnew),
			})
		}
	}
}

// newStatusIn returns the struct whose list, still zero, a call is given, or nil.
func newStatusIn(pass *rule.Pass, call *ssa.Call) *ssa.Alloc {
	for _, arg := range library.Args(&call.Call) {
		path, ok := condition.ListIn(arg.Type())
		if !ok {
			continue
		}
		origins := pass.Flow.Origins(arg, path, call)
		status, _ := pass.Flow.PlaceOf(arg).Root.(*ssa.Alloc)
		if status == nil || library.IsObject(status.Type()) || pass.Flow.PlaceAt(arg, path).Path == "*" {
			return nil
		}
		if len(origins) == 1 && origins[0].Kind == flow.Built && origins[0].Path != "" {
			return status
		}
	}
	return nil
}

// fateOf reports whether a status is assigned to a stored object, or returned.
func fateOf(pass *rule.Pass, m *condition.Model, status *ssa.Alloc) (assigned, returned bool) {
	for _, use := range m.Uses(status.Parent()) {
		if store, ok := use.At.(*ssa.Store); ok && use.Op == condition.Replace && pass.Flow.PlaceOf(store.Val).Root == status {
			assigned = assigned || m.GuardOf(store) != condition.StatusChanged
		}
	}
	for _, ret := range flow.Returns(status.Parent()) {
		returned = returned || slices.ContainsFunc(ret.Results, func(v ssa.Value) bool { return pass.Flow.PlaceOf(v).Root == status })
	}
	return assigned, returned
}

// checkRestored looks for a condition that is set when the times of a rebuilt
// list have been restored already.
func checkRestored(pass *rule.Pass, m *condition.Model, fn *ssa.Function) {
	var restores []ssa.Instruction
	for _, use := range m.Uses(fn) {
		call, ok := use.At.(*ssa.Call)
		if ok && use.Op == condition.Restore && !use.Is(condition.KeepsTime) &&
			!slices.ContainsFunc(m.UsesAt(call), func(u condition.Use) bool { return u.Op == condition.Set }) {
			restores = append(restores, call)
		}
	}
	for _, restore := range restores {
		for _, set := range m.Uses(fn) {
			if set.Op != condition.Set || !set.Is(condition.KeepsTime) || set.Inherited || restore.Parent().Parent() == nil || !pass.Flow.Dominates(restore, set.At) ||
				slices.ContainsFunc(restores, func(later ssa.Instruction) bool { return pass.Flow.Reaches(set.At, later) }) {
				continue
			}
			pass.Reportf(set.At.Pos(), "this sets a condition after the saved times were restored at %s, %s; restore them last", pass.Flow.Where(restore.Pos()), datedAnew)
			break
		}
	}
}
