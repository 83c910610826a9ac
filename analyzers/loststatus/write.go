package loststatus

import (
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/statuskit/statuskit/analyzers/internal/flow"
	"github.com/statuskit/statuskit/analyzers/internal/ir"
	"github.com/statuskit/statuskit/analyzers/internal/library"
	"github.com/statuskit/statuskit/analyzers/internal/object"
	"github.com/statuskit/statuskit/analyzers/internal/rule"
)

// A write is a request, with the half of its object that it does not store.
type write struct {
	*rule.Pass
	*memo
	flow.Request
	kind    *types.Named
	ignored half
}

type memo struct {
	losses   map[view]loss
	climbing map[ssa.Instruction]bool
	writing  map[*ssa.Function][]ssa.Instruction // that may send any write
}

// A view is all that matters of a write, as seen from one call.
type view struct {
	at                      ssa.Instruction
	object                  flow.Ref
	verb                    library.Verb
	status, inPlace, copied bool
}

func (w write) place(path flow.Path) flow.Place {
	return w.Flow.PlaceAt(w.Object.Value, w.Object.Path+path)
}

// pendingChanges returns the assignments to the ignored half that reach the write.
func (w write) pendingChanges() []*flow.Store {
	var changes []*flow.Store
	for _, path := range w.ignored.paths {
		stores := w.Flow.Reaching(w.Object.Value, w.Object.Path+path, w.At)
		if w.Verb == library.CreateOrUpdate { // it reads first, and sends what its function changes
			stores = slices.DeleteFunc(slices.Clone(w.Flow.Stores(w.At.Parent())), func(s *flow.Store) bool { return s.At != w.At || s.Inner == w.At })
		}
		for _, store := range stores {
			if store.Cause == flow.Assigned && store.Place.Within(w.place(path)) && w.isChange(store, path) {
				changes = append(changes, store)
			}
		}
	}
	return changes
}

// isChange tells a change that is meant to be stored from housekeeping: clearing
// a half, carrying it over from another copy, or defaulting a spec in memory.
func (w write) isChange(store *flow.Store, half flow.Path) bool {
	if w.Status && (!store.Direct() || w.isDefaulting(store) || w.isBuilt()) {
		return false
	}
	// Of several steps behind one interface, any may have made it or make it again.
	if site, ok := store.At.(ssa.CallInstruction); ok && len(w.Flow.Callees(site)) > 2 {
		return false
	}
	if store.Place != w.place(half) {
		// A new object is zero already.
		return w.Verb != library.Create || slices.ContainsFunc(w.Flow.Assigned(store, ""), func(o flow.Origin) bool { return !object.IsZero(o) })
	}
	return slices.ContainsFunc(w.Flow.AssignedDataDeps(store, ""), func(o flow.Origin) bool {
		carried := o.Path.Within(half) && !o.Derived && (!w.Status || o.Kind.FromServer())
		return !carried && o.Kind != flow.Built && !object.IsZero(o)
	})
}

func (w write) isDefaulting(store *flow.Store) bool {
	return slices.ContainsFunc(w.Flow.ControlDeps(store.At), func(branch ir.Branch) bool {
		test, ok := branch.Cond.(*ssa.BinOp)
		if !ok {
			return false
		}
		tested := test.X
		if length, ok := tested.(*ssa.Call); ok && len(length.Call.Args) == 1 {
			tested = length.Call.Args[0]
		}
		_, constant := test.Y.(*ssa.Const)
		return constant && store.Place.Within(w.Flow.PlaceOf(tested)) && w.Flow.PlaceOf(tested).Path != ""
	})
}

func (w write) isBuilt() bool {
	return !slices.ContainsFunc(w.Flow.Origins(w.Object.Value, w.Object.Path+flow.Whole, w.At), func(o flow.Origin) bool { return o.Kind != flow.Built })
}

// senders returns the instructions of a function that may store the ignored half.
func (w write) senders(fn *ssa.Function) []ssa.Instruction {
	writing, ok := w.writing[fn]
	if !ok {
		for _, block := range fn.Blocks {
			for _, instr := range block.Instrs {
				if w.Flow.Sent(instr) != 0 {
					writing = append(writing, instr)
				}
			}
		}
		w.writing[fn] = writing
	}
	return slices.DeleteFunc(slices.Clone(writing), func(instr ssa.Instruction) bool {
		return w.Flow.Sent(instr)&w.ignored.writes == 0 || w.aboutOtherKind(instr)
	})
}

func (w write) aboutOtherKind(instr ssa.Instruction) bool {
	site, ok := instr.(ssa.CallInstruction)
	if !ok {
		return false
	}
	other := kindOf(flow.Request{Object: flow.Ref{Value: w.Flow.ClientCall(site).Object}})
	return other != nil && other.Obj() != w.kind.Obj()
}

// sentOtherwise reports whether the change may be sent to the right endpoint
// before the write or instead of it. The test that picks is usually whether
// anything changed.
func (w write) sentOtherwise(change *flow.Store) bool {
	return slices.ContainsFunc(w.senders(w.At.Parent()), func(sender ssa.Instruction) bool {
		return sender != w.At && (sender == change.At || w.Flow.Reaches(change.At, sender)) && (w.Flow.Reaches(sender, w.At) || !w.Flow.Reaches(w.At, sender))
	})
}

// sentAfter reports whether the right endpoint may get a write after instr, in
// its function or once that has returned.
func (w write) sentAfter(instr ssa.Instruction, seen map[*ssa.Function]bool) bool {
	fn := instr.Parent()
	if slices.ContainsFunc(w.senders(fn), func(sender ssa.Instruction) bool { return w.Flow.Reaches(instr, sender) }) {
		return true
	}
	if seen[fn] || !w.outlives(fn) {
		return false
	}
	seen[fn] = true
	return slices.ContainsFunc(w.Flow.RunSites(fn), func(site ssa.Instruction) bool { return w.sentAfter(site, seen) }) ||
		slices.ContainsFunc(w.Flow.Callers(fn), func(call ir.Call) bool { return w.sentAfter(call.Site, seen) })
}

// outlives reports whether callers of fn may have the object.
func (w write) outlives(fn *ssa.Function) bool {
	if fn != w.At.Parent() || fn.Parent() != nil {
		return true
	}
	for result := range fn.Signature.Results().Variables() {
		if library.IsObject(result.Type()) {
			return true
		}
	}
	return slices.ContainsFunc(w.Flow.Origins(w.Object.Value, w.Object.Path, w.At), func(o flow.Origin) bool { return o.Kind == flow.Parameter })
}

// wipes reports whether the response takes the place of the changed object:
// controller-runtime decodes it there, and a typed client's caller may send it on.
func (w write) wipes(change *flow.Store) bool {
	if w.InPlace {
		return !w.Copied
	}
	field, _ := change.Place.Cut(w.place(""))
	later := slices.DeleteFunc(slices.Clone(w.Flow.Requests(w.At.Parent())), func(r flow.Request) bool {
		return r.Status == w.Status || r.Object.Value == nil || !w.Flow.Reaches(w.At, r.At)
	})
	return len(later) == 1 && slices.ContainsFunc(w.Flow.Origins(later[0].Object.Value, later[0].Object.Path+field, later[0].Inner), func(o flow.Origin) bool {
		return o.Kind == flow.Response && o.Value == w.At.(ssa.CallInstruction).Value()
	})
}

// putBack reports whether the changed part is assigned again after the write.
func (w write) putBack(part flow.Place, change *flow.Store) bool {
	return slices.ContainsFunc(w.Flow.Stores(w.At.Parent()), func(later *flow.Store) bool {
		if later.Cause != flow.Assigned || !part.Within(later.Place) {
			return false
		}
		return later.Inner == w.At && !later.Overwritten && later.Place == w.place(w.ignored.paths[0]) || later != change && w.Flow.Reaches(w.At, later.At)
	})
}

// saved reports whether a copy of a part is taken before the write, and after
// the change if that is in this function.
func (w write) saved(part flow.Place, change *flow.Store) bool {
	wholes := []flow.Place{w.place(flow.Whole)}
	for _, path := range w.ignored.paths {
		wholes = append(wholes, w.place(path))
	}
	for _, block := range w.At.Parent().Blocks {
		for _, instr := range block.Instrs {
			var copied flow.Place
			switch instr := instr.(type) {
			case *ssa.UnOp:
				copied = w.Flow.PlaceOf(instr)
			case *ssa.Call:
				if callee := library.Callee(&instr.Call); callee != nil && (callee.Name() == "DeepCopy" || callee.Name() == "DeepCopyInto") {
					copied = w.Flow.PlaceAt(library.Args(&instr.Call)[0], flow.Whole)
				}
			}
			if slices.Contains(wholes, copied) && part.Within(copied) && (change == nil || w.Flow.Reaches(change.At, instr)) && w.Flow.Reaches(instr, w.At) {
				return true
			}
		}
	}
	return false
}

// sentInCallee reports whether the call that leads to the write goes on to send
// the ignored half.
func (w write) sentInCallee() bool { return w.Flow.Sent(w.At)&w.ignored.writes != 0 }

// releasesObject reports whether the write lets a deleted object go, whose
// status then no longer matters.
func (w write) releasesObject() bool {
	return w.Flow.Deleting(w.At) || slices.ContainsFunc(w.Flow.Reaching(w.Object.Value, w.Object.Path+finalizers, w.At), func(store *flow.Store) bool {
		call, ok := store.At.(*ssa.Call)
		return ok && library.CalleeName(&call.Call) == library.ControllerUtil+".RemoveFinalizer"
	})
}
