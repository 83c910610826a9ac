package effect

import (
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/statuskit/statuskit/internal/model/flow"
	"github.com/statuskit/statuskit/internal/model/ir"
	"github.com/statuskit/statuskit/internal/model/library"
	"github.com/statuskit/statuskit/internal/model/object"
	"github.com/statuskit/statuskit/internal/model/pathcond"
)

// A situation is what the tests on the way to an instruction say, whatever it writes.
type situation struct {
	tests []pathcond.Cond
	flags []ir.Branch // the dominating tests that may be of a constant or a parameter

	deleting bool
	// failing means that it follows an error, and not the refusal to create what exists.
	failing bool
	// passing means that it takes an event or a state that ends.
	passing bool

	changes map[string][]Change // by kind
}

func (p *Package) situationAt(at ssa.Instruction) *situation {
	if s, ok := p.situations[at]; ok {
		return s
	}
	s := &situation{changes: map[string][]Change{}}
	p.situations[at] = s
	for _, test := range p.conds.Tests(at) {
		if test := p.conds.Classify(test); !p.onlyPostpones(test, at) {
			s.tests = append(s.tests, test)
		}
	}
	failed, exists, event := false, false, false
	for _, c := range p.conds.At(at) {
		switch c.Cond.(type) {
		case *ssa.Const, *ssa.Parameter, *ssa.Call:
			s.flags = append(s.flags, c.Branch)
		}
		s.deleting, event = s.deleting || c.Pred == pathcond.Deleting, event || c.Pred == pathcond.Panicking || p.isAbsence(c)
		failed, exists = failed || c.Fails(), exists || c.Pred == pathcond.AlreadyExists
	}
	s.failing = failed && !exists && !slices.ContainsFunc(p.activityOf(at.Parent()).plain, func(r flow.Request) bool {
		return r.Verb == library.Create && p.conds.Failed(r.At, at)
	})
	s.passing = event || failed && p.followsSentinel(at) || p.flow.HandlesEvent(at.Parent()) ||
		p.followsExclusion(at) || slices.ContainsFunc(s.tests, p.isEnded)
	return s
}

// isAbsence reports whether an outcome is the side branch for an object that does not exist yet.
func (p *Package) isAbsence(c pathcond.Cond) bool {
	tested, isNil := c.NilTest()
	return isNil && object.Kind(tested.Type()) != nil && !p.conds.IsMainLine(c.Branch)
}

// onlyPostpones reports whether the other outcome of a test, where it does not go on
// to at, always asks for another pass, makes an error or writes the status. No object stays there.
//
//	if w.Status.Phase == "" {
//		w.Status.Phase = "Pending"
//		return ctrl.Result{Requeue: true}, r.Status().Update(ctx, w)
//	}
func (p *Package) onlyPostpones(test pathcond.Cond, at ssa.Instruction) bool {
	other := test.Other().Taken()
	detour := other == at.Block() || p.flow.Reaches(other.Instrs[0], at) || !p.flow.Dominates(test.If, at) && !test.Truth
	if p.flow.Reaches(test.If, test.If) || !detour && !p.conds.IsMainLine(test.Branch) {
		return false
	}
	// A controller that polls may ask for another pass when two values are equal.
	if _, constant := test.Y.(*ssa.Const); test.Pred == pathcond.Differs && !constant {
		return false
	}
	moves := func(instr ssa.Instruction) bool {
		if ret, ok := instr.(*ssa.Return); ok {
			return p.requeuesAtOnce(ret) || !detour && p.testsDelay(test)
		}
		if call, ok := instr.(*ssa.Call); ok && !detour && library.MakesError(&call.Call) {
			return true
		}
		return detour && slices.ContainsFunc(p.flow.RequestsAt(instr), func(r flow.Request) bool { return r.Direct && r.Status })
	}
	return !p.conds.Escapes(test.Other(), at, moves)
}

func (p *Package) requeuesAtOnce(ret *ssa.Return) bool {
	if len(ret.Results) == 0 || !library.IsResult(ret.Results[0].Type()) {
		return false
	}
	origins := p.flow.Origins(ir.Returned(ret, 0), ".Requeue", ret)
	return len(origins) == 1 && origins[0].Literal == "true"
}

// testsDelay reports whether a test asks if an earlier step wants another pass.
//
//	if wait, err := r.rotate(ctx, w); err != nil || wait > 0 {
//		return ctrl.Result{RequeueAfter: wait}, err
func (p *Package) testsDelay(test pathcond.Cond) bool {
	cond, ok := test.Cond.(ssa.Instruction)
	return ok && slices.ContainsFunc(cond.Operands(nil), func(operand *ssa.Value) bool {
		root := p.flow.PlaceOf(*operand).Root
		_, withError := root.(*ssa.Extract)
		return library.IsResult(root.Type()) || withError && library.IsType(root.Type(), "time", "Duration")
	})
}

// isOccasional reports whether a write that no test ties to a change still does
// not go on for ever, or is meant to.
func (p writes) isOccasional(w Write, at ssa.Instruction) bool {
	s := p.situationAt(at)
	// A deleted object goes with its last finalizer.
	releases := w.Deleting && slices.ContainsFunc(w.Changes, func(c Change) bool { return c.Path.Within(flow.Finalizers) })
	return s.passing || !w.Status && (s.failing || releases) || s.failing && p.givesUp(at) || slices.ContainsFunc(w.Changes, isHeartbeat) || p.followsEvent(w, at)
}

// givesUp reports whether a reconciler asks for no further pass after a status write,
// and the write wakes nobody when it is repeated.
func (p *Package) givesUp(at ssa.Instruction) bool {
	fn := at.Parent()
	if results := fn.Signature.Results(); !p.flow.IsController(fn) || results.Len() != 2 || !library.IsResult(results.At(0).Type()) {
		return false
	}
	isOwnError := func(o flow.Origin) bool {
		made, _ := o.Value.(ssa.Instruction)
		return o.IsZero() || made == at
	}
	for _, ret := range ir.Returns(fn) {
		if !p.flow.Reaches(at, ret) || p.conds.Failed(at, ret) {
			continue
		}
		if _, empty := ir.Returned(ret, 0).(*ssa.Const); !empty || slices.ContainsFunc(p.flow.Origins(ir.Returned(ret, 1), "", ret), func(o flow.Origin) bool { return !isOwnError(o) }) {
			return false
		}
	}
	return !slices.ContainsFunc(p.activityOf(fn).edits, func(e edit) bool {
		return e.Path.Within(flow.Status) && !strings.Contains(string(e.Path), "[]") && slices.ContainsFunc(e.stores, func(store *flow.Store) bool {
			return (store.At == at || p.flow.Reaches(store.At, at)) && slices.ContainsFunc(p.flow.AssignedDataDeps(store, ""), func(o flow.Origin) bool { return o.Kind == flow.Clock })
		})
	})
}

// isHeartbeat reports whether a change is to a field that says the writer is
// alive. In a condition, such a time is only stamped on the way.
func isHeartbeat(c Change) bool {
	return strings.Contains(string(c.Path), "Heartbeat") && !strings.Contains(string(c.Path), "[]")
}

// followsSentinel reports whether at runs on an error value that has a name.
// Such an error tells of a state, which the write may well end.
func (p *Package) followsSentinel(at ssa.Instruction) bool {
	return slices.ContainsFunc(p.flow.ControlDeps(at), func(b ir.Branch) bool { return p.conds.Classify(b).Pred == pathcond.Sentinel })
}

// followsExclusion reports whether at follows a List that leaves out the objects
// with some label, which is how a controller skips those that it has dealt with:
//
//	jobs.List(ctx, metav1.ListOptions{LabelSelector: "state!=processed"})
func (p *Package) followsExclusion(at ssa.Instruction) bool {
	return slices.ContainsFunc(p.activityOf(at.Parent()).lists, func(site ssa.CallInstruction) bool {
		list := p.flow.ClientCall(site)
		if len(list.Options) != 1 || list.InPlace || !p.flow.Dominates(site, at) {
			return false
		}
		return slices.ContainsFunc(p.flow.DataDeps(list.Options[0], ".LabelSelector", site), func(o flow.Origin) bool {
			selector, _ := o.Text()
			return strings.Contains(selector, "!") || strings.Contains(selector, " notin ")
		})
	})
}

// isEnded reports whether a test is of a state that the code under it ends:
//
//	if job.Annotations["seed"] == "wanted" {
//		job.Annotations["seed"] = "done"
func (p *Package) isEnded(test pathcond.Cond) bool {
	if test.Pred != pathcond.Equal && p.conds.IsMainLine(test.Branch) {
		return false
	}
	readings := p.conds.Deps(test.Cond).Readings
	under := func(store *flow.Store) bool {
		return store.Cause == flow.Assigned && test.Taken().Dominates(store.At.Block())
	}
	return slices.ContainsFunc(p.activityOf(test.If.Parent()).edits, func(e edit) bool {
		ending := Write{Kind: e.kind, Status: e.Path.Within(flow.Status), Changes: []Change{e.Change}}
		ends := func(r pathcond.Reading) bool {
			return r.Path != flow.Whole && r.Path.Overlaps(e.Path) && ending.guardedBy(r)
		}
		return slices.ContainsFunc(readings, ends) && slices.ContainsFunc(e.stores, under)
	})
}

// followsEvent reports whether at runs only after another object, or the other
// half of this one, was created, deleted or changed under a guard.
func (p writes) followsEvent(w Write, at ssa.Instruction) bool {
	return slices.ContainsFunc(p.activityOf(at.Parent()).plain, func(request flow.Request) bool {
		if !p.flow.Dominates(request.At, at) {
			return false
		}
		event := Write{Kind: object.KindName(object.KindOf(request.Object.Value))}
		if event.Kind == w.Kind && !w.Status {
			return false
		}
		once := request.Verb == library.Create || request.Verb == library.Delete
		return (once && (request.Direct || p.conds.Implies(request.At, pathcond.NotFound)) || event.Kind != "" && p.isCompared(event, request.At)) &&
			!p.conds.Failed(request.At, at)
	})
}

// isCompared reports whether a comparison of a write's object, or a look at a key or at its finalizers, decides at.
func (p writes) isCompared(w Write, at ssa.Instruction) bool {
	return slices.ContainsFunc(p.situationAt(at).tests, func(test pathcond.Cond) bool {
		return !p.otherwiseWrites(test) && slices.ContainsFunc(p.conds.Deps(test.Cond).Readings, func(r pathcond.Reading) bool {
			return (r.Compared || r.Key != "" || r.Path.Within(flow.Finalizers)) && w.guardedBy(r)
		})
	})
}
