package effect

import (
	"cmp"
	"fmt"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/statuskit/statuskit/internal/model/condition"
	"github.com/statuskit/statuskit/internal/model/flow"
	"github.com/statuskit/statuskit/internal/model/ir"
	"github.com/statuskit/statuskit/internal/model/library"
	"github.com/statuskit/statuskit/internal/model/object"
	"github.com/statuskit/statuskit/internal/model/pathcond"
)

// A Patch is a merge patch with no optimistic lock, in which a list has changed.
// Such a patch carries the whole list.
type Patch struct {
	Kind string // as object.KindName has it
	List List
	// Changed is where the list is assigned, after the base was copied. It is empty
	// for as long as that is up to the callers.
	Changed ir.Line
	// Unlocked is false for as long as callers supply the patch, in Lock.
	Unlocked bool
	// Object and Base point to the two sides, if callers supply them.
	Lock, Object, Base *Slot
	// Deleting means that it is sent for an object that is being deleted.
	Deleting bool
	// Live means that the object is straight from the server, so that the list is seldom behind.
	Live bool
	// Contended means that two controllers of the package write the conditions of the kind.
	Contended bool
	// Raw means that the code puts the bytes together itself.
	Raw bool
}

// A List is a list in an object that several parties add to.
type List string

// The lists, by their nouns.
const (
	Finalizers List = "finalizers"
	Owners     List = "owner references"
	Conditions List = "conditions"
	Taints     List = "taints"
)

// in returns the path of the list in an object of a kind, which is nil if it is not known.
func (l List) in(kind *types.Named) flow.Path {
	switch l {
	case Finalizers:
		return flow.Finalizers
	case Owners:
		return flow.Owners
	case Taints:
		return flow.Spec + ".Taints"
	}
	if kind != nil {
		if path, ok := condition.ListIn(kind); ok {
			return flow.Whole + path
		}
	}
	return flow.Status + ".Conditions"
}

// Patches returns the unlocked merge patches that the package sends, itself or through other packages.
func (p *Package) Patches() []*Site[Patch] { return p.patches.sites }

// atWorst returns a patch as callers that do everything wrong would make it.
func (e Patch) atWorst() Patch {
	e.Unlocked, e.Contended, e.Changed = true, true, cmp.Or(e.Changed, "a caller")
	return e
}

// patches is the domain of Patch.
type patches struct{ *Package }

func (p patches) sites(call ssa.CallInstruction) []*Site[Patch] {
	var sites []*Site[Patch]
	if request := p.flow.ClientCall(call); request.Verb == library.Patch && !request.DryRun {
		sites = append(sites, &Site[Patch]{At: call, Where: p.flow.Where(call.Pos()), Object: flow.Ref{Value: request.Object}, start: p.request(call, request)})
	}
	for callee, summary := range p.imported(call) {
		for _, export := range summary.Patches {
			sites = append(sites, &Site[Patch]{At: call, Where: export.Where, Via: export.Via, Earlier: export.Earlier, start: p.lift(export.Effect, callee.Hop())})
		}
	}
	return sites
}

// request returns a patch for each list that a client call may replace.
func (p patches) request(call ssa.CallInstruction, request library.Call) (all []Patch) {
	kind, patch, sent := kindSent(call, request), request.Patch, flow.Ref{Value: request.Object}
	var written map[string]bool
	if data := request.MergeData(); data != nil {
		patch, sent, written = data, flow.Ref{Value: data, Path: library.Encoded}, p.keysWritten(data, call)
	} else if !request.InPlace {
		return nil
	}
	lists := []List{Finalizers, Owners}
	if request.Status {
		lists = []List{Conditions}
	} else if library.IsNode(kind) {
		lists = append(lists, Taints)
	}
	for _, list := range lists {
		e, lock := Patch{Kind: kind, List: list, Raw: written != nil}, flow.Ref{Value: patch, Path: library.PatchUnlocked}
		if list == Taints {
			lock.Path = library.PatchUnlockedAtomic
		}
		if written[strings.ReplaceAll(string(list), " ", "")] && !written["resourceversion"] {
			e.Unlocked, e.Changed = true, p.flow.Where(call.Pos())
			all = append(all, p.examine(e, flow.Ref{}, flow.Ref{}, flow.Ref{}, call)...)
		} else {
			all = append(all, p.examine(e, lock, sent, flow.Ref{Value: patch, Path: library.PatchBase}, call)...)
		}
	}
	return all
}

// examine adds what one function shows of a patch. A ref has no Value if the function does not supply it.
func (p patches) examine(e Patch, lock, sent, base flow.Ref, at ssa.Instruction) []Patch {
	e.Deleting = e.Deleting || p.conds.Implies(at, pathcond.Deleting)
	if lock.Value != nil {
		e.Lock = nil
		for _, o := range p.flow.Origins(lock.Value, lock.Path, at) {
			if slot, ok := p.slotOf(o); ok {
				e.Lock = &slot
			}
			e.Unlocked = e.Unlocked || o.Kind == flow.Computed && o.Path == ""
		}
	}
	if base.Value != nil {
		// A base with no resourceVersion makes the object's own a part of the difference.
		if slices.ContainsFunc(p.flow.Origins(base.Value, base.Path.Append(flow.ResourceVersion), at), func(o flow.Origin) bool { return o.Kind == flow.Constant }) {
			return nil
		}
		e.Base = p.pointerSlot(base, at)
	}
	if sent.Value != nil {
		e.Kind, e.Object = cmp.Or(e.Kind, object.KindName(object.KindAt(sent))), p.pointerSlot(sent, at)
		versions := p.flow.Origins(sent.Value, sent.Path.Append(flow.ResourceVersion), at)
		// A manager that is out of view may cache unstructured objects.
		e.Live = len(versions) > 0 && e.Kind != "" && !slices.ContainsFunc(versions, func(o flow.Origin) bool { return p.flow.Freshness(o) != flow.Live })
		if e.Changed == "" {
			e.Changed = p.changedSince(base, sent, e.List.in(object.KindAt(sent)), at)
		}
	}
	if e.Changed == "" {
		e.Changed = p.changedByCallback(e.List, at)
	}
	// What callers do to an object that is copied here is on both sides.
	settled := (e.Object == nil || e.Base != nil && *e.Base == *e.Object) && !slices.ContainsFunc(p.callbacks.Of(ir.Outermost(at.Parent())), patchesAfter)
	if !e.Unlocked && e.Lock == nil || e.Changed == "" && settled {
		return nil
	}
	return []Patch{e}
}

// pointerSlot returns the slot in which callers supply an object or what it is a copy of, or nil.
func (p patches) pointerSlot(ref flow.Ref, at ssa.Instruction) *Slot {
	for _, o := range p.flow.Origins(ref.Value, ref.Path.Append(object.Identity), at) {
		if slot, ok := writes(p).objectSlot(o); ok {
			return &slot
		}
	}
	return nil
}

// changedSince returns where a list of a stored object is given something that the base lacks.
func (p patches) changedSince(base, sent flow.Ref, list flow.Path, at ssa.Instruction) ir.Line {
	if !slices.ContainsFunc(p.flow.Origins(sent.Value, sent.Path.Append(object.Identity), at), func(o flow.Origin) bool { return !isMadeUp(o) }) {
		return ""
	}
	for _, path := range []flow.Path{list, list + "[]", list + "[].Status"} {
		var before []flow.Origin
		if base.Value != nil {
			before = p.flow.Origins(base.Value, base.Path.Append(path), at)
		}
		for _, o := range p.flow.Origins(sent.Value, sent.Path.Append(path), at) {
			inBase := func(b flow.Origin) bool { return b.Value == o.Value && b.Kind == o.Kind && b.Path == o.Path }
			if o.FromServer() || o.Kind == flow.Unknown || o.Param() != nil && isOwnPart(o, path) || slices.ContainsFunc(before, inBase) {
				continue
			}
			for _, store := range p.flow.Reaching(sent.Value, sent.Path.Append(list), at) {
				if store.Cause == flow.Assigned {
					return p.flow.Where(ir.Pos(store.At))
				}
			}
			if made, ok := o.Value.(ssa.Instruction); ok && o.Path == "" {
				return p.flow.Where(ir.Pos(made))
			}
		}
	}
	return ""
}

func patchesAfter(callback object.Callback) bool { return callback.Verb == library.Patch }

// changedByCallback returns where a function that a patch helper is given changes a list.
func (p patches) changedByCallback(list List, at ssa.Instruction) ir.Line {
	if site, ok := at.(ssa.CallInstruction); ok {
		for _, edit := range p.callbacks.EditsAt(site, library.Patch, list == Conditions) {
			if edit.Path.Within(list.in(edit.Kind)) {
				return p.flow.Where(ir.Pos(edit.Sites()[0]))
			}
		}
	}
	return ""
}

// isOwnPart reports whether an origin is the same part of some object that callers supply.
func isOwnPart(o flow.Origin, path flow.Path) bool {
	_, ok := o.Path.CutSuffix(path[1:])
	return ok
}

func (p patches) lift(e Patch, hop ir.Hop) []Patch {
	var refs [3]flow.Ref
	for i, slot := range []**Slot{&e.Lock, &e.Object, &e.Base} {
		if *slot == nil {
			continue
		}
		if arg, bound := p.bind(**slot, hop); bound {
			refs[i], *slot = arg, nil
		}
	}
	if e.Unlocked {
		refs[0] = flow.Ref{}
	}
	return p.examine(e, refs[0], refs[1], refs[2], hop.At)
}

// close looks for the lock in what the package puts in struct fields.
func (p patches) close(e Patch, fn *ssa.Function) []Patch {
	if e.Lock != nil && !p.flow.InScope(e.Lock.Param, fn) {
		supplied := p.supplied(*e.Lock)
		e.Unlocked, e.Lock = e.Unlocked || len(supplied) > 0 && !slices.ContainsFunc(supplied, func(o flow.Origin) bool { return o.Kind != flow.Computed || o.Path != "" }), nil
	}
	for _, slot := range []**Slot{&e.Object, &e.Base} {
		if *slot != nil && !p.flow.InScope((*slot).Param, fn) {
			*slot = nil
		}
	}
	return []Patch{e}
}

func (p patches) arrive(e Patch, _ *ssa.Function) Patch {
	e.Contended = e.List == Conditions && len(p.conditionSetters()[e.Kind]) > 1
	return e
}

// findConditionSetters returns, for each kind, the controllers that write its conditions.
func (p *Package) findConditionSetters() map[string][]string {
	setters := map[string][]string{}
	isOfConditions := func(c Change) bool { return strings.Contains(string(c.Path), ".Conditions") }
	for _, site := range p.Writes() {
		for _, w := range site.Outcomes {
			if w.Status && w.Kind != "" && w.Controller != "" && slices.ContainsFunc(w.Changes, isOfConditions) && !slices.Contains(setters[w.Kind], w.Controller) {
				setters[w.Kind] = append(setters[w.Kind], w.Controller)
			}
		}
	}
	return setters
}

func (patches) key(e Patch) string {
	return fmt.Sprint(e.Kind, e.List, e.Changed != "", e.Unlocked, e.Lock, e.Object, e.Base, e.Deleting, e.Live, e.Contended, e.Raw)
}

func (patches) cite(e, nearer Patch) Patch {
	e.Changed = cmp.Or(nearer.Changed, e.Changed)
	return e
}

func (patches) widen(e Patch) Patch { return e }
