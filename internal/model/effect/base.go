package effect

import (
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/statuskit/statuskit/internal/model/flow"
	"github.com/statuskit/statuskit/internal/model/ir"
	"github.com/statuskit/statuskit/internal/model/library"
	"github.com/statuskit/statuskit/internal/model/object"
)

// baseAt returns the object that a call patches, itself or in a helper, and the base of that patch.
func (p *Package) baseAt(call ssa.CallInstruction) (request flow.Request, base flow.Place) {
	requests := p.flow.RequestsAt(call)
	if len(requests) != 1 || requests[0].Verb != library.Patch || !requests[0].InPlace || requests[0].DryRun || requests[0].Inner != call || requests[0].Base.Value == nil {
		return request, base
	}
	base = p.flow.PlaceAt(requests[0].Base.Value, requests[0].Base.Path)
	if made, ok := base.Root.(*ssa.Call); ok && library.BaseOf(&made.Call) != nil {
		return requests[0], p.flow.PlaceOf(library.BaseOf(&made.Call))
	}
	if _, unknown := base.Path.CutSuffix(library.PatchBase); unknown {
		return request, flow.Place{}
	}
	return requests[0], base
}

// copiedBy returns the object that a base is a deep copy of, if the call that makes the base takes
// that copy: DeepCopy itself, or the constructor of a patch helper.
func (p *Package) copiedBy(base flow.Place) ssa.Value {
	call, _ := ir.CallOf(base.Root)
	if call == nil {
		return nil
	}
	args := library.Args(&call.Call)
	if library.IsDeepCopy(&call.Call) && base.Path == "" {
		return args[0]
	}
	objects := slices.DeleteFunc(slices.Clone(args), func(arg ssa.Value) bool { return !library.IsObject(arg.Type()) })
	if len(objects) != 1 {
		return nil
	}
	// The copy is the constructor's own if what it is given is none.
	isCopy := func(o flow.Origin) bool { return o.Copied }
	if slices.ContainsFunc(p.flow.Origins(objects[0], object.Identity, call), isCopy) || !slices.ContainsFunc(p.flow.Origins(base.Root, base.Path+object.Identity, nil), isCopy) {
		return nil
	}
	return objects[0]
}

func (p *Package) leftOutOfPatch(call ssa.CallInstruction) []Omission {
	request, base := p.baseAt(call)
	if base.Root == nil {
		return nil
	}
	sent := p.flow.PlaceAt(request.Object.Value, request.Object.Path)
	if base == sent && !strings.Contains(string(sent.Path), "[]") && len(p.flow.StoresOver(call.Parent(), sent)) == 0 {
		return []Omission{{Cause: SharedBase, At: call}}
	}
	copied, _ := ir.CallOf(base.Root)
	original := p.copiedBy(base)
	if original == nil || copied.Parent() != call.Parent() || p.flow.PlaceOf(original) != sent && sent.Root != base.Root {
		return nil
	}
	sent = p.flow.PlaceOf(original) // a patch helper may hold it
	omission := Omission{Cause: LateBase, At: call, Partner: p.flow.Where(copied.Pos())}
	var between []*flow.Store
	for _, store := range p.flow.Stores(call.Parent()) {
		if store.Place.Root == base.Root && store.Cause == flow.Assigned {
			return nil // the base is made to differ
		}
		inTime := store.At == call && store.Cause == flow.Assigned || store.At != call && p.flow.Reaches(copied, store.At) && p.mayPrecede(store.At, call)
		if inTime && (store.Place.Root == sent.Root || !store.Place.IsVariable()) {
			between = append(between, store)
		}
	}
	// mayChange reports whether code out of view is given a part of the object, or the patch helper that holds it.
	mayChange := func(part flow.Place, withSender bool) bool {
		takers := p.takers(part, copied, call)
		if !library.IsDeepCopy(&copied.Call) {
			takers = append(takers, p.takers(flow.Place{Root: base.Root}, copied, call)...)
		}
		return slices.ContainsFunc(takers, func(taker ssa.CallInstruction) bool {
			return withSender || taker != call || len(p.flow.ClosuresRun(call)) > 0
		})
	}
	// A patch helper that is made only at the exit is too late, whatever its Patch may add.
	atExit := !library.IsDeepCopy(&copied.Call) && p.flow.IsDeferred(call.Parent())
	empty := len(between) == 0 && !mayChange(sent, !atExit)
	half := flow.Whole
	if request.Status {
		half = flow.Status
	}
	for _, change := range p.flow.Reaching(original, half, copied) {
		field := change.Place
		field.Path = field.Path.Prefix(len(slices.Collect(sent.Path.Append(flow.Status).Steps())) + 1)
		redone := slices.ContainsFunc(between, func(s *flow.Store) bool { return s.Place.Root == field.Root && s.Place.Path.Overlaps(field.Path) })
		if change.Cause == flow.Assigned && change.Place != sent.Append(flow.Whole) && (empty || request.Status && !redone) && !p.sentBetween(change.At, call) {
			omission.Change, omission.Doubtful = change, !empty && (len(between) > 0 && !change.Direct() || mayChange(field, false))
			return []Omission{omission}
		}
	}
	if empty {
		return []Omission{omission}
	}
	return nil
}

// madeBeforeHelper returns a change to a status that is followed by a helper which patches only its own changes.
func (p *Package) madeBeforeHelper(call ssa.CallInstruction) []Omission {
	requests := p.flow.RequestsAt(call)
	if len(requests) != 1 || !requests[0].OwnBase || !requests[0].Status || requests[0].Refreshed || requests[0].DryRun || requests[0].Inner != call {
		return nil
	}
	sent := requests[0].Object
	for _, change := range p.flow.Reaching(sent.Value, sent.Path.Append(flow.Status), call) {
		redone := slices.ContainsFunc(p.flow.Stores(call.Parent()), func(s *flow.Store) bool {
			return s.Cause == flow.Assigned && s != change && s.Place.Root == change.Place.Root && s.Place.Path.Overlaps(change.Place.Path) && (s.At == call || p.flow.Reaches(call, s.At))
		})
		if change.Cause == flow.Assigned && change.Place.Within(p.flow.PlaceAt(sent.Value, sent.Path.Append(flow.Status))) && !redone && !p.sentBetween(change.At, call) &&
			!p.mirrorsServer(change) && !p.isDefaulting(change) {
			return []Omission{{Cause: HelperBase, At: call, Change: change, Partner: requests[0].Where, Doubtful: !change.Direct() || p.writesStatusAfter(call)}}
		}
	}
	return nil
}

// writesStatusAfter reports whether another status write can follow a call. It stores the change if the call sends nothing.
func (p *Package) writesStatusAfter(call ssa.CallInstruction) bool {
	return slices.ContainsFunc(p.flow.Requests(call.Parent()), func(r flow.Request) bool { return r.Status && r.At != call && p.mayPrecede(call, r.At) })
}

func (p *Package) sentBetween(change, patch ssa.Instruction) bool {
	return slices.ContainsFunc(p.activityOf(patch.Parent()).sending, func(sender ssa.CallInstruction) bool {
		if client := p.flow.ClientCall(sender); client.Verb != library.None && !client.Status && p.flow.ClientCall(patch.(ssa.CallInstruction)).Status {
			return false
		}
		return sender != patch && (sender == change || p.flow.Reaches(change, sender)) && !p.flow.Reaches(patch, sender)
	})
}
