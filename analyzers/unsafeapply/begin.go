package unsafeapply

import (
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/statuskit/statuskit/analyzers/internal/flow"
	"github.com/statuskit/statuskit/analyzers/internal/library"
	"github.com/statuskit/statuskit/analyzers/internal/rule"
)

// checkBegun reports an Apply of a cached object that Begin has seen on no path.
func checkBegun(pass *rule.Pass, apply ssa.CallInstruction, object ssa.Value) {
	origins := pass.Flow.Trace(object, library.Begun, apply)
	if slices.ContainsFunc(origins, func(o flow.Origin) bool {
		return !o.Copied && (o.Kind == flow.Computed || o.Kind == flow.Unknown || o.Kind == flow.Response)
	}) {
		return
	}
	name := pass.ArgName(apply, object)
	for _, o := range origins {
		freshness := pass.Flow.Freshness(o)
		switch {
		case o.Kind == flow.Computed && isBegin(o.Value):
			pass.Reportf(apply.Pos(), "%s gets %s, a copy made after Begin at %s, so the writer has no notes on it and may refuse it as stale; copy first, then call Begin",
				pass.CallName(apply), name, pass.Flow.Where(o.Value.Pos()))
		case freshness == flow.Stale, freshness == flow.PresumedStale && pass.Flow.InReconciler(apply.Parent()):
			pass.Reportf(apply.Pos(), "%s gets %s, %s, with no Begin, so it costs a read and may refuse the object as stale; call Begin straight after the read",
				pass.CallName(apply), name, o.DescribeRead())
		}
	}
}

func isBegin(v ssa.Value) bool {
	call, ok := v.(*ssa.Call)
	if !ok {
		return false
	}
	step, _ := library.WriterStepOf(&call.Call)
	return step == library.WriterBegin
}

// checkBegin reports a Begin that takes a changed status for the stored one.
func checkBegin(pass *rule.Pass, begin ssa.CallInstruction, object ssa.Value) {
	if change := unsentChange(pass, flow.Ref{Value: object}, begin, map[*ssa.Function]bool{}); change != nil {
		pass.Reportf(begin.Pos(), "Begin gets %s after its status was changed at %s, so Apply takes that change for stored and may not send it; call Begin straight after the read",
			pass.ArgName(begin, object), pass.Flow.WhereStored(change))
	}
}

// unsentChange returns an assignment to an object's status that reaches at, here
// or in a caller, with no status write in between.
func unsentChange(pass *rule.Pass, object flow.Ref, at ssa.Instruction, seen map[*ssa.Function]bool) *flow.Store {
	fn := at.Parent()
	sentAfter := func(from ssa.Instruction) bool {
		return slices.ContainsFunc(pass.Flow.Calls(fn), func(site ssa.CallInstruction) bool {
			return pass.Flow.Sent(site)&flow.StatusWrite != 0 && (from == nil || from == site || pass.Flow.Reaches(from, site)) && pass.Flow.Reaches(site, at)
		})
	}
	status := pass.Flow.PlaceAt(object.Value, object.Path+flow.Status)
	for _, store := range pass.Flow.Reaching(object.Value, object.Path+flow.Status, at) {
		if store.Cause == flow.Assigned && store.Place.Within(status) && !sentAfter(store.At) {
			return store
		}
	}
	if seen[fn] || sentAfter(nil) {
		return nil
	}
	seen[fn] = true
	for _, o := range pass.Flow.Origins(object.Value, object.Path+flow.Status, at) {
		path, whole := o.Path.CutSuffix(flow.Status)
		if param := o.Param(); whole && param != nil && param.Parent() == fn {
			for _, call := range pass.Flow.Callers(fn) {
				if arg := call.Arg(param); arg != nil {
					if change := unsentChange(pass, flow.Ref{Value: arg, Path: path}, call.Site, seen); change != nil {
						return change
					}
				}
			}
		}
	}
	return nil
}
