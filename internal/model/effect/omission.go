package effect

import (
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

// An Omission is a change to a stored object that is left out of every request.
type Omission struct {
	Cause OmissionCause
	// At is the request, or the change that no write follows.
	At ssa.Instruction
	// Change is nil if a patch is empty whatever came before.
	Change *flow.Store
	// Partner is where the base of a patch is taken, or the write whose response wipes the change.
	Partner ir.Line
	// Doubtful means that the change may only prepare the object for later ones.
	Doubtful bool
}

// An OmissionCause says why a change is left out.
type OmissionCause uint8

// The causes.
const (
	LateBase     OmissionCause = iota // the base of the patch has the change too
	SharedBase                        // the base is the object itself
	NeverWritten                      // no write follows
	Wiped                             // the response to another write has replaced the status
)

// Omissions returns those of the package.
func (p *Package) Omissions() []Omission {
	var all []Omission
	for _, fn := range p.flow.Functions {
		for _, call := range p.activityOf(fn).sending {
			all = append(all, p.leftOutOfPatch(call)...)
			all = append(all, p.wipedBefore(call)...)
		}
		if p.flow.OnReconcilePath(fn) {
			all = append(all, p.neverWritten(fn)...)
		}
	}
	return all
}

// baseAt returns the object that a call patches, itself or in a helper, and the base of that patch.
func (p *Package) baseAt(call ssa.CallInstruction) (request flow.Request, base ssa.Value) {
	requests := p.flow.RequestsAt(call)
	if len(requests) != 1 || requests[0].Verb != library.Patch || !requests[0].InPlace || requests[0].DryRun || requests[0].Inner != call {
		return request, nil
	}
	for _, arg := range call.Common().Args {
		if made, ok := p.flow.PlaceOf(arg).Root.(*ssa.Call); ok && library.BaseOf(&made.Call) != nil {
			return requests[0], library.BaseOf(&made.Call)
		}
	}
	return request, nil
}

func (p *Package) leftOutOfPatch(call ssa.CallInstruction) []Omission {
	request, base := p.baseAt(call)
	if base == nil {
		return nil
	}
	sent := p.flow.PlaceAt(request.Object.Value, request.Object.Path)
	if p.flow.PlaceOf(base) == sent && !strings.Contains(string(sent.Path), "[]") && len(p.flow.StoresOver(call.Parent(), sent)) == 0 {
		return []Omission{{Cause: SharedBase, At: call}}
	}
	copied, ok := p.flow.PlaceOf(base).Root.(*ssa.Call)
	if !ok || copied.Parent() != call.Parent() || !library.IsDeepCopy(&copied.Call) || p.flow.PlaceOf(library.Args(&copied.Call)[0]) != sent {
		return nil
	}
	omission := Omission{Cause: LateBase, At: call, Partner: p.flow.Where(copied.Pos())}
	var between []*flow.Store
	for _, store := range p.flow.Stores(call.Parent()) {
		if store.Place.Root == copied && store.Cause == flow.Assigned {
			return nil // the base is made to differ
		}
		inTime := store.At == call && store.Cause == flow.Assigned || store.At != call && p.flow.Reaches(copied, store.At) && p.flow.Reaches(store.At, call)
		if inTime && (store.Place.Root == sent.Root || !store.Place.IsVariable()) {
			between = append(between, store)
		}
	}
	empty := len(between) == 0 && !p.handedOn(sent, copied, call)
	half := flow.Whole
	if request.Status {
		half = flow.Status
	}
	for _, change := range p.flow.Reaching(request.Object.Value, request.Object.Path.Append(half), copied) {
		field := change.Place
		field.Path = field.Path.Prefix(len(slices.Collect(sent.Path.Append(flow.Status).Steps())) + 1)
		redone := slices.ContainsFunc(between, func(s *flow.Store) bool { return s.Place.Root == field.Root && s.Place.Path.Overlaps(field.Path) })
		if change.Cause == flow.Assigned && change.Place != sent.Append(flow.Whole) && (empty || request.Status && !redone) && !p.sentBetween(change.At, call) {
			omission.Change, omission.Doubtful = change, !empty && (!change.Direct() || p.handedOn(field, copied, call))
			return []Omission{omission}
		}
	}
	if empty {
		return []Omission{omission}
	}
	return nil
}

// wipedBefore returns the status write of a helper for any kind, if all that it sends may be
// the response to the write before it. Whatever the callers changed is gone by then.
//
//	c.Update(ctx, obj)
//	c.Status().Update(ctx, obj)
func (p *Package) wipedBefore(call ssa.CallInstruction) []Omission {
	status := p.flow.ClientCall(call)
	if !status.Status || !status.InPlace || status.Verb == library.Apply || object.KindAt(flow.Ref{Value: status.Object}) != nil {
		return nil
	}
	sent := p.flow.PlaceOf(status.Object)
	if _, given := sent.Root.(*ssa.Parameter); !given {
		return nil
	}
	for _, store := range p.flow.Reaching(status.Object, flow.Status, call) {
		plain := p.flow.RequestsAt(store.At)
		if store.Cause == flow.Responded && len(plain) == 1 && plain[0].Direct && !plain[0].Status && !plain[0].DryRun && !p.conds.Failed(store.At, call) &&
			!p.handedOn(sent, store.At, call) && !p.flow.Reaches(call, store.At) {
			return []Omission{{Cause: Wiped, At: call, Partner: plain[0].Where}}
		}
	}
	return nil
}

// handedOn reports whether code that may change a part of an object runs between two
// instructions. A summary that shows no change is no proof: the callee may use reflection.
func (p *Package) handedOn(part flow.Place, from, to ssa.Instruction) bool {
	return slices.ContainsFunc(p.flow.Calls(from.Parent()), func(call ssa.CallInstruction) bool {
		common := call.Common()
		if p.compares(call) || call == from || library.Announces(common) || library.Transfers(common) != nil ||
			p.flow.ClientCall(call).Verb != library.None || !p.flow.Reaches(from, call) || call != to && !p.flow.Reaches(call, to) {
			return false
		}
		return len(p.flow.ClosuresRun(call)) > 0 || slices.ContainsFunc(library.Args(common), func(arg ssa.Value) bool {
			place := p.flow.PlaceOf(arg)
			return flow.IsReference(arg.Type()) && place.Root == part.Root && flow.Path(strings.TrimSuffix(string(place.Path), "&")).Overlaps(part.Path)
		})
	})
}

// compares reports whether a call is a deep comparison, or a predicate that makes one.
func (p *Package) compares(call ssa.CallInstruction) bool {
	if _, ok := library.ComparisonOf(call.Common()); ok {
		return true
	}
	answer := call.Value()
	return answer != nil && library.IsBool(answer.Type()) && slices.ContainsFunc(p.conds.LocalDeps(answer).Readings, func(r pathcond.Reading) bool { return r.Compared })
}

func (p *Package) sentBetween(change, patch ssa.Instruction) bool {
	return slices.ContainsFunc(p.activityOf(patch.Parent()).sending, func(sender ssa.CallInstruction) bool {
		if client := p.flow.ClientCall(sender); client.Verb != library.None && !client.Status && p.flow.ClientCall(patch.(ssa.CallInstruction)).Status {
			return false
		}
		return sender != patch && (sender == change || p.flow.Reaches(change, sender)) && !p.flow.Reaches(patch, sender)
	})
}

// neverWritten returns, for each object that a function reads and keeps to itself,
// the changes to its status after which nothing is written and nothing looks at it.
func (p *Package) neverWritten(fn *ssa.Function) []Omission {
	var all []Omission
	for _, change := range p.flow.Stores(fn) {
		root := change.Place.Root
		if change.Cause != flow.Assigned || change.At != change.Inner || !change.Place.Path.Within(flow.Status) || root.Parent() != fn || object.Kind(root.Type()) == nil {
			continue
		}
		if _, given := root.(*ssa.Parameter); given || p.flow.Sent(change.At) != 0 || p.conds.Implies(change.At, pathcond.Deleting) ||
			slices.ContainsFunc(all, func(o Omission) bool { return o.Change.Place.Root == root && p.flow.Reaches(o.At, change.At) }) {
			continue
		}
		if slices.ContainsFunc(p.flow.Origins(root, object.Identity, change.At), flow.Origin.FromServer) && p.isLastUse(change) {
			all = append(all, Omission{Cause: NeverWritten, At: change.At, Change: change})
		}
	}
	return all
}

// isLastUse reports whether nothing can take a change from its function's own object to the server.
func (p *Package) isLastUse(change *flow.Store) bool {
	fn, root := change.At.Parent(), change.Place.Root
	changers := map[ssa.Instruction]bool{}
	for _, store := range p.flow.Stores(fn) {
		if store.Place.Root == root && store.Cause == flow.Escaped {
			return false
		}
		changers[store.At] = changers[store.At] || store.Place.Root == root && store.Cause == flow.Assigned
	}
	sees := func(v ssa.Value) bool {
		place := p.flow.PlaceOf(v)
		return place.Root == root && flow.Path(strings.TrimSuffix(string(place.Path), "&")).Overlaps(change.Place.Path)
	}
	for instr := range ir.Instructions(fn) {
		later := p.flow.Reaches(change.At, instr)
		if later && p.flow.Sent(instr) != 0 {
			return false
		}
		if !slices.ContainsFunc(instr.Operands(nil), func(operand *ssa.Value) bool { return *operand != nil && sees(*operand) }) {
			continue
		}
		switch instr := instr.(type) {
		case *ssa.MakeClosure, *ssa.Defer, *ssa.Go, *ssa.Return, *ssa.Send, *ssa.Phi:
			return false
		case *ssa.Store:
			if element, ok := instr.Addr.(*ssa.IndexAddr); ok && ir.IsVariadic(element.X) && !library.IsObject(instr.Val.Type()) {
				continue // it is printed
			}
			if sees(instr.Val) && (later || flow.IsReference(instr.Val.Type())) && !sees(instr.Addr) {
				return false
			}
		case *ssa.BinOp, *ssa.Range, *ssa.MapUpdate:
			if later && !changers[instr] {
				return false
			}
		case *ssa.Call:
			// A result may hold the object, as a scope or a patch helper does.
			keeps := slices.ContainsFunc(slices.Collect(instr.Call.Signature().Results().Variables()), func(result *types.Var) bool {
				return flow.IsReference(result.Type()) && !library.IsError(result.Type()) && !library.IsObject(result.Type()) && condition.Of(result.Type()) == nil
			})
			if _, builtin := instr.Call.Value.(*ssa.Builtin); !builtin && (keeps || later && !changers[instr] && !library.Announces(&instr.Call)) {
				return false
			}
		}
	}
	return true
}
