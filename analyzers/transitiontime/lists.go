package transitiontime

import (
	"fmt"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/statuskit/statuskit/analyzers/internal/rule"
	"github.com/statuskit/statuskit/internal/model/condition"
	"github.com/statuskit/statuskit/internal/model/flow"
	"github.com/statuskit/statuskit/internal/model/ir"
	"github.com/statuskit/statuskit/internal/model/library"
	"github.com/statuskit/statuskit/internal/model/object"
)

// checkHazards reports the overwritten conditions and emptied lists that a
// controller reaches, each once.
func checkHazards(pass *rule.Pass) {
	pass.CheckHazards(condition.Overwrites|condition.Empties|condition.Flips, func(use condition.Use) rule.Finding {
		finding := rule.Finding{Strict: use.Is(condition.Loose | condition.Occasional)}
		switch {
		case use.Is(condition.Flips):
			finding.Message = fmt.Sprintf("sets %s to %s, and the same pass gives it another status at %s, %s; set it once", use.Type[0].Text, use.Status[0].Text, use.Partner, datedAnew)
		case use.Is(condition.Overwrites) && use.Time.All(flow.Clock) && use.Partner != "":
			finding.Message = fmt.Sprintf("stores a condition that was removed at %s, %s; drop the removal, or restore the old time", use.Partner, datedAnew)
		case use.Is(condition.Overwrites) && use.Time.All(flow.Clock):
			when := regardless
			if use.Is(condition.Loose) {
				when = onAnyChange
			}
			finding.Message = fmt.Sprintf("stores a condition dated now at %s %s", use.Time[0].Where, when)
		case use.Is(condition.Empties) && use.Is(condition.Refilled):
			finding.Message = fmt.Sprintf("empties the conditions before they are set at %s, %s; keep the list and remove only the stale types", use.Partner, datedAnew)
		}
		return finding
	})
}

// checkNewStatus looks for a setter that is given the list of a status that was
// just built, in place of the stored one.
func checkNewStatus(pass *rule.Pass, m *condition.Model, fn *ssa.Function) {
	if restoresTimes(m, fn) {
		return
	}
	reported := map[ssa.Value]bool{}
	for _, use := range m.Uses(fn) {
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
		// A bare list that is returned is only a collection, for the caller to merge.
		returned = returned && condition.OfList(status.Type().(*types.Pointer).Elem()) == nil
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
		if status == nil || library.IsObject(status.Type()) {
			return nil
		}
		if len(origins) == 1 && origins[0].Kind == flow.Built && origins[0].Path != "" {
			return status
		}
	}
	return nil
}

// fateOf reports whether a status is assigned to a stored object, here or by a caller, and whether it is returned.
func fateOf(pass *rule.Pass, m *condition.Model, status *ssa.Alloc) (assigned, returned bool) {
	assigned = isAssigned(pass, m, status)
	for _, ret := range ir.Returns(status.Parent()) {
		if i := slices.IndexFunc(ret.Results, func(v ssa.Value) bool { return pass.Flow.PlaceOf(v).Root == status }); i >= 0 {
			returned = true
			assigned = assigned || slices.ContainsFunc(pass.Flow.Callers(status.Parent()), func(call ir.Call) bool {
				result := ir.ResultOf(call.Site, i)
				return result != nil && !restoresTimes(m, result.Parent()) && isAssigned(pass, m, result)
			})
		}
	}
	return assigned, returned
}

func isAssigned(pass *rule.Pass, m *condition.Model, status ssa.Value) bool {
	return slices.ContainsFunc(pass.Flow.Stores(status.Parent()), func(store *flow.Store) bool {
		if store.Value == nil || pass.Flow.PlaceOf(store.Value).Root != status {
			return false
		}
		_, holds := condition.ListIn(store.Value.Type())
		part, _ := object.PartOf(pass.Flow, store.Target.Value, store.Target.Path)
		_, lent := store.Place.Root.(*ssa.Parameter)
		_, byPointer := store.Value.Type().Underlying().(*types.Pointer)
		// A comparison that includes the time always finds a change.
		return holds && (part.Path.Within(flow.Status) || lent) && !byPointer && !m.Absent(store.Inner) && !m.InPhase(store.Inner, m.KindOf(store.Target.Value)) &&
			(m.GuardOf(store.Inner) == condition.NoGuard || m.Tested(store.Inner).Has(condition.Time))
	})
}

func restoresTimes(m *condition.Model, fn *ssa.Function) bool {
	return slices.ContainsFunc(m.Uses(fn), func(use condition.Use) bool { return use.Op == condition.Restore })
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
