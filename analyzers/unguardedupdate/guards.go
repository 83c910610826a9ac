package unguardedupdate

import (
	"slices"
	"strconv"

	"golang.org/x/tools/go/ssa"

	"github.com/statuskit/statuskit/analyzers/internal/flow"
	"github.com/statuskit/statuskit/analyzers/internal/ir"
	"github.com/statuskit/statuskit/analyzers/internal/object"
	"github.com/statuskit/statuskit/analyzers/internal/pathcond"
)

// guarded reports whether a test of whether the object changed decides at.
func (c *checker) guarded(at ssa.Instruction, w write) bool {
	return slices.ContainsFunc(c.Flow.DominatingConds(at), c.neverTaken) || slices.ContainsFunc(c.guards.Tests(at), func(test ir.Branch) bool {
		if c.merelyPresent(test, w) || testsOtherForNil(test, w) {
			return false
		}
		deps := c.guards.Deps(test.Cond)
		return deps.Opaque && !aboutOthers(test, deps, w) || slices.ContainsFunc(deps.Readings, func(r pathcond.Reading) bool {
			// A list is made of whole objects, which says nothing of how they were picked.
			listed := c.guards.Classify(test).Pred == pathcond.Iterating && r.Path == flow.Whole && !r.Compared
			return !listed && w.guardedBy(r)
		})
	})
}

// neverTaken reports whether an outcome is ruled out by a constant, here or in every caller.
func (c *checker) neverTaken(test ir.Branch) bool {
	switch test.Cond.(type) {
	case *ssa.Const, *ssa.Parameter:
		origins := c.Flow.Trace(test.Cond, "", test.If)
		return len(origins) > 0 && !slices.ContainsFunc(origins, func(o flow.Origin) bool { return o.Literal != strconv.FormatBool(!test.Truth) })
	}
	return false
}

// aboutOthers reports whether a test is a flag that comes from objects of other kinds.
func aboutOthers(test ir.Branch, deps pathcond.CondDeps, w write) bool {
	_, comparison := test.Cond.(*ssa.BinOp)
	return !comparison && slices.ContainsFunc(deps.Readings, func(r pathcond.Reading) bool { return !r.Concerns(w.Kind) })
}

// merelyPresent reports whether an outcome says that a part of the object is
// set, and the write does not clear it. That goes on being true.
func (c *checker) merelyPresent(test ir.Branch, w write) bool {
	cond := c.guards.Classify(test)
	if cond.Pred != pathcond.Present {
		return false
	}
	part, ok := object.PartOf(c.Flow, cond.X, "")
	return ok && w.Status && part.Path.Within(flow.Status) && len(w.Changes) > 0 &&
		!slices.ContainsFunc(w.Changes, func(c change) bool { return part.Path.Within(c.Path) && (!c.Fills || c.Path != part.Path) })
}

// testsOtherForNil reports whether a test only asks if there is an object of another kind.
func testsOtherForNil(test ir.Branch, w write) bool {
	tested, _ := test.NilTest()
	return tested != nil && w.Kind != "" && object.Kind(tested.Type()) != nil && object.KindName(object.Kind(tested.Type())) != w.Kind
}

// passesNil reports whether a call gives its callee no object to write.
func (c *checker) passesNil(at ssa.Instruction, w write) bool {
	return slices.ContainsFunc(c.activityOf(at.Parent()).requests[at], func(r flow.Request) bool {
		_, none := r.Object.Value.(*ssa.Const)
		return none && w.is(r)
	})
}

// unchanging lists what no write changes.
var unchanging = []flow.Path{
	"*.TypeMeta", flow.Metadata + ".Name", flow.Metadata + ".Namespace", flow.Metadata + ".UID",
	flow.Metadata + ".CreationTimestamp", flow.Metadata + ".DeletionTimestamp",
}

// guardedBy reports whether a look at an object can tell that the write is needless.
func (w write) guardedBy(r pathcond.Reading) bool {
	switch {
	case !r.Concerns(w.Kind) || slices.ContainsFunc(unchanging, r.Path.Within):
		return false
	case w.Kind == "" && r.Kind != "" && !r.Compared && r.Path.Overlaps(flow.Spec):
		return false // the owner, which says what to build
	case r.Path == flow.Whole || r.Path.Within("*.Object"):
		return true
	case r.Path == flow.Metadata+".Generation" || r.Path == flow.ResourceVersion:
		return r.Compared
	case w.Status != r.Path.Within(flow.Status):
		return !w.Status && r.Compared
	case r.Compared || len(w.Changes) == 0:
		return true
	}
	return slices.ContainsFunc(w.Changes, func(c change) bool {
		return c.Path.Overlaps(r.Path) && (c.Key == "" || r.Key == "" || c.Key == r.Key)
	})
}
