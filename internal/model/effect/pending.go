package effect

import (
	"cmp"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/statuskit/statuskit/internal/model/flow"
	"github.com/statuskit/statuskit/internal/model/ir"
	"github.com/statuskit/statuskit/internal/model/library"
	"github.com/statuskit/statuskit/internal/model/object"
	"github.com/statuskit/statuskit/internal/model/pathcond"
)

// A view is an Unsent as one function sees it: at the call itself, or at a call that leads to it.
type view struct {
	*Package
	Unsent
	at  ssa.Instruction
	ref flow.Ref // the object
}

func (p unsent) view(u Unsent, at ssa.Instruction, ref flow.Ref) view {
	return view{p.Package, u, at, ref}
}

// effects returns the changes that the function leaves pending, and what it leaves to its callers.
func (w view) effects(atSite bool) []Unsent {
	w.SentLater = w.SentLater || w.flow.Sent(w.at)&w.ignored().writes != 0 || w.sentAfter()
	w.Released = w.Released || w.releases()
	var all []Unsent
	for _, store := range w.pendingChanges() {
		if w.sentOtherwise(store) {
			continue
		}
		u := w.Unsent
		u.Pending, u.from, u.Changed = true, Slot{}, w.flow.WhereStored(store)
		u.Field, _ = store.Place.Cut(w.place(flow.Whole))
		u.Incidental, u.outlives = !atSite && !store.Direct(), w.mayOutlive()
		u.Exclusive = u.Incidental && !store.Certain && w.dependsOnAnswerOf(store.At)
		u.Restored = u.Restored || w.putBack(store.Place, store)
		u.Wiped = !u.Restored && w.wipes(store) && !w.isSaved(store.Place, store)
		all = append(all, u)
	}
	return slices.Concat(all, w.leftByCallbacks(), w.leftToCallers())
}

// dependsOnAnswerOf reports whether a result of a step, other than its error, decides whether the call is made.
func (w view) dependsOnAnswerOf(step ssa.Instruction) bool {
	return slices.ContainsFunc(w.conds.At(w.at), func(c pathcond.Cond) bool {
		answer := cmp.Or(c.X.Value, c.Cond)
		call, _ := ir.CallOf(answer)
		return call != nil && call == step && !library.IsError(answer.Type())
	})
}

// leftByCallbacks returns the change to the status by a function that a helper runs before a plain write.
func (w view) leftByCallbacks() []Unsent {
	site, ok := w.at.(ssa.CallInstruction)
	if !ok || w.Status || w.Verb == library.None || w.SentLater {
		return nil
	}
	for _, edit := range w.callbacks.EditsAt(site, w.Verb, false) {
		if u := w.Unsent; edit.Path.Within(flow.Status) && edit.Path != flow.Status {
			u.Pending, u.from, u.Changed = true, Slot{}, w.flow.WhereStored(edit.Store)
			u.Field, _ = edit.Path.Cut(flow.Whole)
			return []Unsent{u}
		}
	}
	return nil
}

// leftToCallers returns the effect for each parameter whose half gets to the call unsent.
func (w view) leftToCallers() []Unsent {
	half := w.ignored().paths[0]
	if w.Verb == library.CreateOrUpdate || slices.ContainsFunc(w.sendersHere(), func(sender ssa.Instruction) bool { return w.flow.Reaches(sender, w.at) }) {
		return nil
	}
	var all []Unsent
	for _, o := range w.flow.Origins(w.ref.Value, w.ref.Path+half, w.at) {
		slot, ok := w.slotOf(o)
		if path, whole := slot.Path.CutSuffix(half); ok && whole && o.Param().Parent() == w.at.Parent() {
			u := w.Unsent
			u.from, u.copied = Slot{slot.Param, path}, u.copied || o.Copied
			u.Restored, u.saved = u.Restored || w.putBack(w.place(half), nil), u.saved || w.isSaved(w.place(half), nil)
			all = append(all, u)
		}
	}
	return all
}

type sendersKey struct {
	fn     *ssa.Function
	kind   *types.Named
	writes flow.Writes
}

// sendersHere returns the instructions of the function that may store the ignored half.
func (w view) sendersHere() []ssa.Instruction {
	key := sendersKey{w.at.Parent(), w.Kind, w.ignored().writes}
	senders, ok := w.senders[key]
	if !ok {
		for instr := range ir.Instructions(key.fn) {
			if w.flow.Sent(instr)&key.writes != 0 && !w.aboutOtherKind(instr) {
				senders = append(senders, instr)
			}
		}
		w.senders[key] = senders
	}
	return senders
}

func (w view) aboutOtherKind(instr ssa.Instruction) bool {
	site, ok := instr.(ssa.CallInstruction)
	if !ok || w.Kind == nil {
		return false
	}
	other := object.KindAt(flow.Ref{Value: w.flow.ClientCall(site).Object})
	return other != nil && other.Obj() != w.Kind.Obj()
}

func (w view) sentAfter() bool {
	return slices.ContainsFunc(w.sendersHere(), func(sender ssa.Instruction) bool { return w.flow.Reaches(w.at, sender) })
}

// mayOutlive reports whether the callers of the function may have the object.
func (w view) mayOutlive() bool {
	fn := w.at.Parent()
	for result := range fn.Signature.Results().Variables() {
		if library.IsObject(result.Type()) {
			return true
		}
	}
	return fn.Parent() != nil || slices.ContainsFunc(w.flow.Origins(w.ref.Value, w.ref.Path, w.at), func(o flow.Origin) bool { return o.Kind == flow.Parameter })
}

// putBack reports whether a part is assigned again after the call.
func (w view) putBack(part flow.Place, change *flow.Store) bool {
	for _, later := range slices.Backward(w.flow.StoresOver(w.at.Parent(), part)) {
		byCallee := later.Inner == w.at && later.Place == w.place(w.ignored().paths[0])
		if later.Cause == flow.Assigned && (byCallee || later != change && w.flow.Reaches(w.at, later.At)) {
			return true
		}
	}
	return false
}

// releases reports whether the call is for a deleted object, or follows the removal of a finalizer.
func (w view) releases() bool {
	return !w.Status && (w.conds.Implies(w.at, pathcond.Deleting) || slices.ContainsFunc(w.flow.Reaching(w.ref.Value, w.ref.Path+flow.Finalizers, w.at), func(store *flow.Store) bool {
		call, ok := store.At.(*ssa.Call)
		return ok && library.CalleeName(&call.Call) == library.ControllerUtil+".RemoveFinalizer"
	}))
}

func (w view) place(path flow.Path) flow.Place {
	return w.flow.PlaceAt(w.ref.Value, w.ref.Path+path)
}

// pendingChanges returns the assignments to the ignored half that reach the write.
func (w view) pendingChanges() []*flow.Store {
	var changes []*flow.Store
	for _, path := range w.ignored().paths {
		stores := w.flow.Reaching(w.ref.Value, w.ref.Path+path, w.at)
		if w.Verb == library.CreateOrUpdate { // it reads first, and sends what its function changes
			stores = slices.DeleteFunc(slices.Clone(w.flow.Stores(w.at.Parent())), func(s *flow.Store) bool { return s.At != w.at || s.Inner == w.at })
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
func (w view) isChange(store *flow.Store, half flow.Path) bool {
	if w.Verb == library.None {
		return true // Begin is misled by any change
	}
	if w.Status && (!store.Direct() || w.isDefaulting(store) || w.isBuilt() || w.isRollback(store)) {
		return false
	}
	// Of several steps behind one interface, any may have made it or make it again.
	if site, ok := store.At.(ssa.CallInstruction); ok && len(w.flow.Callees(site)) > 2 {
		return false
	}
	if store.Place != w.place(half) {
		// A new object is zero already.
		return w.Verb != library.Create || slices.ContainsFunc(w.flow.Assigned(store, ""), func(o flow.Origin) bool { return !o.IsZero() })
	}
	return slices.ContainsFunc(w.flow.AssignedDataDeps(store, ""), func(o flow.Origin) bool {
		carried := o.Path.Within(half) && !o.Derived && (!w.Status || o.Kind.FromServer())
		return !carried && o.Kind != flow.Built && !o.IsZero()
	})
}

// isDefaulting reports whether a store follows a comparison of its target with a constant:
//
//	if w.Spec.Image == "" {
//		w.Spec.Image = defaultImage
func (p *Package) isDefaulting(store *flow.Store) bool {
	return slices.ContainsFunc(p.conds.Tests(store.At), func(branch ir.Branch) bool {
		test := p.conds.Classify(branch)
		if _, constant := test.Y.(*ssa.Const); test.X.Value == nil || test.Y != nil && !constant {
			return false
		}
		tested := p.flow.PlaceAt(test.X.Value, test.X.Path)
		return tested.Path != "" && store.Place.Within(tested)
	})
}

// isRollback reports whether a store is made only after a write has failed.
func (w view) isRollback(store *flow.Store) bool {
	return slices.ContainsFunc(w.activityOf(store.At.Parent()).plain, func(r flow.Request) bool { return w.conds.Failed(r.At, store.At) })
}

func (w view) isBuilt() bool {
	return !slices.ContainsFunc(w.flow.Origins(w.ref.Value, w.ref.Path+flow.Whole, w.at), func(o flow.Origin) bool { return o.Kind != flow.Built })
}

// sentOtherwise reports whether the change may be sent to the right endpoint
// before the write or instead of it. The test that picks is usually whether
// anything changed.
func (w view) sentOtherwise(change *flow.Store) bool {
	return slices.ContainsFunc(w.sendersHere(), func(sender ssa.Instruction) bool {
		instead := w.Verb != library.None && !w.flow.Reaches(w.at, sender)
		return sender != w.at && (sender == change.At || w.flow.Reaches(change.At, sender)) && (instead || w.flow.Reaches(sender, w.at))
	})
}

// wipes reports whether the response takes the place of the changed object:
// controller-runtime decodes it there, and a typed client's caller may send it on.
func (w view) wipes(change *flow.Store) bool {
	if w.inPlace {
		return !w.copied
	}
	field, _ := change.Place.Cut(w.place(""))
	later := slices.DeleteFunc(slices.Clone(w.flow.Requests(w.at.Parent())), func(r flow.Request) bool {
		return r.Status == w.Status || r.Object.Value == nil || !w.flow.Reaches(w.at, r.At)
	})
	return len(later) == 1 && slices.ContainsFunc(w.flow.Origins(later[0].Object.Value, later[0].Object.Path+field, later[0].Inner), func(o flow.Origin) bool {
		call, ok := w.at.(*ssa.Call)
		return ok && o.Kind == flow.Response && o.Value == call
	})
}

// isSaved reports whether a copy of a part is taken before the call, and after
// the change if that is in this function. So it is if it came from a variable that is used again.
func (w view) isSaved(part flow.Place, change *flow.Store) bool {
	copies := w.copiesIn(w.at.Parent())
	if change != nil && change.Value != nil && w.flow.PlaceOf(change.Value).IsVariable() &&
		slices.ContainsFunc(copies[w.flow.PlaceOf(change.Value)], func(use ssa.Instruction) bool {
			return change.Place == w.place(flow.Status) && w.flow.Reaches(w.at, use)
		}) {
		return true
	}
	return slices.ContainsFunc(append(w.ignored().paths, flow.Whole), func(path flow.Path) bool {
		return part.Within(w.place(path)) && slices.ContainsFunc(copies[w.place(path)], func(instr ssa.Instruction) bool {
			return (change == nil || w.flow.Reaches(change.At, instr)) && w.flow.Reaches(instr, w.at)
		})
	})
}

// copiesIn returns the loads and deep copies of a function, by what they copy.
func (p *Package) copiesIn(fn *ssa.Function) map[flow.Place][]ssa.Instruction {
	a := p.activityOf(fn)
	if a.copies == nil {
		a.copies = map[flow.Place][]ssa.Instruction{}
		for instr := range ir.Instructions(fn) {
			var copied flow.Place
			switch instr := instr.(type) {
			case *ssa.UnOp:
				copied = p.flow.PlaceOf(instr)
			case *ssa.Call:
				if callee := library.Callee(&instr.Call); callee != nil && (callee.Name() == "DeepCopy" || callee.Name() == "DeepCopyInto") {
					copied = p.flow.PlaceAt(library.Args(&instr.Call)[0], flow.Whole)
				}
			}
			if copied.Root != nil {
				a.copies[copied] = append(a.copies[copied], instr)
			}
		}
	}
	return a.copies
}
