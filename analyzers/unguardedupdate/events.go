package unguardedupdate

import (
	"go/token"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/statuskit/statuskit/analyzers/internal/flow"
	"github.com/statuskit/statuskit/analyzers/internal/ir"
	"github.com/statuskit/statuskit/analyzers/internal/library"
	"github.com/statuskit/statuskit/analyzers/internal/object"
	"github.com/statuskit/statuskit/analyzers/internal/pathcond"
)

// isOccasional reports whether a write with no guard is still unlikely to be
// sent on every pass.
func (c *checker) isOccasional(at ssa.Instruction, w write) bool {
	return c.followsEvent(at, w) || c.followsDifference(at) || c.inPassingState(at) ||
		c.inStateMachine(at, w) || c.followsExclusion(at) || c.followsSentinel(at) ||
		c.Flow.HandlesDeletion(at.Parent()) || c.afterPanic(at) || slices.ContainsFunc(w.Changes, isHeartbeat) ||
		!w.Status && (c.afterFailure(at) || c.releasesObject(at, w))
}

// isHeartbeat reports whether a change is to a field that says the writer is
// alive. In a condition, such a time is only stamped on the way.
func isHeartbeat(c change) bool {
	return strings.Contains(string(c.Path), "Heartbeat") && !strings.Contains(string(c.Path), "[]")
}

func (c *checker) afterPanic(at ssa.Instruction) bool {
	return slices.ContainsFunc(c.Flow.DominatingConds(at), func(test ir.Branch) bool {
		tested, isNil := test.NilTest()
		call, ok := tested.(*ssa.Call)
		return ok && !isNil && library.CallsBuiltin(call, "recover")
	})
}

// releasesObject reports whether the write takes a finalizer off a deleted
// object, which then goes, unless another finalizer holds it.
func (c *checker) releasesObject(at ssa.Instruction, w write) bool {
	return slices.ContainsFunc(w.Changes, func(c change) bool { return c.Path.Within(finalizers) }) && c.Flow.Deleting(at)
}

// followsSentinel reports whether at runs on an error value that has a name.
// Such an error tells of a state, which the write may well end.
func (c *checker) followsSentinel(at ssa.Instruction) bool {
	failed := func(test ir.Branch) bool {
		return c.guards.Classify(test).Fails()
	}
	return slices.ContainsFunc(c.Flow.DominatingConds(at), failed) && slices.ContainsFunc(c.Flow.ControlDeps(at), isSentinel)
}

func isSentinel(test ir.Branch) bool {
	switch cond := test.Cond.(type) {
	case *ssa.Call:
		return test.Truth && slices.ContainsFunc(cond.Call.Args, library.IsSentinel)
	case *ssa.BinOp:
		return test.Truth == (cond.Op == token.EQL) && (library.IsSentinel(cond.X) || library.IsSentinel(cond.Y))
	}
	return false
}

// followsExclusion reports whether at follows a List that leaves out the objects
// with some label, which is how a controller skips those that it has dealt with.
func (c *checker) followsExclusion(at ssa.Instruction) bool {
	return slices.ContainsFunc(c.Flow.Calls(at.Parent()), func(site ssa.CallInstruction) bool {
		list := c.Flow.ClientCall(site)
		if list.Verb != library.List || len(list.Options) != 1 || list.InPlace || !c.Flow.Dominates(site, at) {
			return false
		}
		return slices.ContainsFunc(c.Flow.DataDeps(list.Options[0], ".LabelSelector", site), func(o flow.Origin) bool {
			selector, _ := o.Text()
			return strings.Contains(selector, "!") || strings.Contains(selector, " notin ")
		})
	})
}

// inStateMachine reports whether at depends on the status of a custom resource,
// where controllers keep their own progress, or on another object being deleted.
func (c *checker) inStateMachine(at ssa.Instruction, w write) bool {
	return slices.ContainsFunc(c.guards.Tests(at), func(test ir.Branch) bool {
		return !c.merelyPresent(test, w) && !c.otherwiseWrites(test) && slices.ContainsFunc(c.guards.Deps(test.Cond).Readings, func(r pathcond.Reading) bool {
			if r.Path.Within(flow.Metadata + ".DeletionTimestamp") {
				return !r.Concerns(w.Kind) && isDeleting(test)
			}
			return r.Path.Within(flow.Status) && r.Kind != "" && !library.IsBuiltIn(r.Kind)
		})
	})
}

// isDeleting reports whether the outcome of a test of a deletion timestamp says that it is set.
func isDeleting(test ir.Branch) bool {
	if tested, isNil := test.NilTest(); tested != nil {
		return !isNil
	}
	call, ok := test.Cond.(*ssa.Call)
	return ok && test.Truth != (library.CalleeName(&call.Call) == library.MetaV1+".Time.IsZero")
}

// inPassingState reports whether at runs under a test of a state that the same
// branch ends, by another write.
func (c *checker) inPassingState(at ssa.Instruction) bool {
	for _, test := range c.guards.Tests(at) {
		if c.guards.IsMainLine(test) && c.guards.Classify(test).Pred != pathcond.Equal {
			continue
		}
		inBranch := func(store *flow.Store) bool {
			return store.Cause == flow.Assigned && test.Taken().Dominates(store.At.Block())
		}
		for _, e := range c.activityOf(at.Parent()).edits {
			ending := write{Kind: e.kind, Status: e.Path.Within(flow.Status), Changes: []change{e.change}}
			ends := func(r pathcond.Reading) bool {
				return r.Path != flow.Whole && r.Path.Overlaps(e.Path) && ending.guardedBy(r)
			}
			if slices.ContainsFunc(c.guards.Deps(test.Cond).Readings, ends) && slices.ContainsFunc(e.stores, inBranch) {
				return true
			}
		}
	}
	return false
}

// followsEvent reports whether at runs only after an object of another kind
// was created, deleted or changed under a guard, which does not go on for ever.
func (c *checker) followsEvent(at ssa.Instruction, w write) bool {
	for _, request := range c.activityOf(at.Parent()).plain {
		if !c.Flow.Dominates(request.At, at) || c.guards.Failed(request.At, at) {
			continue
		}
		event := write{Kind: object.KindName(object.KindOf(request.Object.Value))}
		if event.Kind == w.Kind && !w.Status {
			continue
		}
		once := request.Verb == library.Create || request.Verb == library.Delete
		if once && (request.Direct || c.guards.Implies(request.At, pathcond.NotFound)) || event.Kind != "" && c.compared(request.At, event) {
			return true
		}
	}
	return false
}

// afterFailure reports whether at runs only after an error, and that is not the
// refusal to create what exists.
func (c *checker) afterFailure(at ssa.Instruction) bool {
	failure := false
	for _, test := range c.Flow.DominatingConds(at) {
		if call, ok := test.Cond.(*ssa.Call); ok && test.Truth && library.CalleeName(&call.Call) == library.APIErrors+".IsAlreadyExists" {
			return false
		}
		failure = failure || c.guards.Classify(test).Fails()
	}
	return failure && !slices.ContainsFunc(c.activityOf(at.Parent()).plain, func(r flow.Request) bool {
		return r.Verb == library.Create && c.guards.Failed(r.At, at)
	})
}

// compared reports whether a comparison of the write's object, or a look at its finalizers, decides at.
func (c *checker) compared(at ssa.Instruction, w write) bool {
	return slices.ContainsFunc(c.guards.Tests(at), func(test ir.Branch) bool {
		return slices.ContainsFunc(c.guards.Deps(test.Cond).Readings, func(r pathcond.Reading) bool {
			return (r.Compared || r.Path.Within(finalizers)) && w.guardedBy(r)
		})
	})
}

// followsDifference reports whether at may run only when a comparison about
// another object finds a difference. That is no guard, but it is seldom true.
func (c *checker) followsDifference(at ssa.Instruction) bool {
	compared := func(r pathcond.Reading) bool { return r.Compared && !slices.ContainsFunc(unchanging, r.Path.Within) }
	return slices.ContainsFunc(c.guards.Tests(at), func(test ir.Branch) bool {
		if tested, _ := test.NilTest(); tested != nil || c.otherwiseWrites(test) {
			return false
		}
		deps := c.guards.Deps(test.Cond)
		return mayDiffer(test) && (deps.Opaque || slices.ContainsFunc(deps.Readings, compared))
	})
}

// otherwiseWrites reports whether an outcome is the way past "if changed { write; return }".
func (c *checker) otherwiseWrites(test ir.Branch) bool {
	other := test.Other().Taken()
	return !test.Truth && c.guards.IsMainLine(test) && slices.ContainsFunc(other.Instrs, func(instr ssa.Instruction) bool { return c.Flow.Sent(instr) != 0 })
}

// mayDiffer reports whether an outcome can mean that two values are not equal.
func mayDiffer(test ir.Branch) bool {
	switch cond := test.Cond.(type) {
	case *ssa.BinOp:
		if _, constant := cond.Y.(*ssa.Const); !constant {
			return cond.Op == token.NEQ && test.Truth || cond.Op == token.EQL && !test.Truth
		}
	case *ssa.Call:
		if _, ok := library.ComparisonOf(&cond.Call); ok {
			return !test.Truth
		}
	}
	return true
}

// justCreated reports whether an origin is the response to a Create that succeeded.
func (c *checker) justCreated(o flow.Origin, at ssa.Instruction) bool {
	call, ok := o.Value.(*ssa.Call)
	if !ok || o.Kind != flow.Response || c.guards.Failed(call, at) {
		return false
	}
	requests := c.activityOf(call.Parent()).requests[call]
	return len(requests) > 0 && !slices.ContainsFunc(requests, func(r flow.Request) bool { return r.Verb != library.Create })
}
