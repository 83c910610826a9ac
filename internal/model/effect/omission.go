package effect

import (
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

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
	// Partner is the other line of the fault: the copy of the base, a helper's patch,
	// the write whose response wipes the change, or the change in a step.
	Partner ir.Line
	// Doubtful means that the change may only prepare the object for later ones, or that the cure for another cures it too.
	Doubtful bool
}

// An OmissionCause says why a change is left out.
type OmissionCause uint8

// The causes.
const (
	LateBase     OmissionCause = iota // the base of the patch has the change too
	HelperBase                        // a helper takes the base, after its caller's change
	SharedBase                        // the base is the object itself
	NeverWritten                      // no write follows
	CutShort                          // a step makes the change, and no write follows the answer that it then gives
	Wiped                             // the response to another write has replaced the status
)

// Omissions returns those of the package.
func (p *Package) Omissions() []Omission {
	var all []Omission
	for _, fn := range p.flow.Functions {
		for _, call := range p.activityOf(fn).sending {
			all = append(all, p.leftOutOfPatch(call)...)
			all = append(all, p.madeBeforeHelper(call)...)
			all = append(all, p.wipedBefore(call)...)
		}
		if p.flow.OnReconcilePath(fn) {
			all = append(all, p.neverWritten(fn)...)
		}
	}
	return all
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
			len(p.takers(sent, store.At, call)) == 0 && !p.flow.Reaches(call, store.At) {
			return []Omission{{Cause: Wiped, At: call, Partner: plain[0].Where}}
		}
	}
	return nil
}

// mayPrecede is Reaches, except that a deferred call comes last.
func (p *Package) mayPrecede(instr, call ssa.Instruction) bool {
	_, deferred := call.(*ssa.Defer)
	return p.flow.Reaches(instr, call) || deferred && p.flow.Reaches(call, instr)
}

// takers returns the calls that may change a part of an object between two instructions.
// A summary that shows no change is no proof: the callee may use reflection.
func (p *Package) takers(part flow.Place, from, to ssa.Instruction) []ssa.CallInstruction {
	return slices.DeleteFunc(slices.Clone(p.flow.Calls(from.Parent())), func(call ssa.CallInstruction) bool {
		common := call.Common()
		if p.compares(call) || call == from || library.Announces(common) || library.Transfers(common) != nil ||
			p.flow.ClientCall(call).Verb != library.None || !p.flow.Reaches(from, call) || call != to && !p.mayPrecede(call, to) {
			return true
		}
		return len(p.flow.ClosuresRun(call)) == 0 && !slices.ContainsFunc(library.Args(common), func(arg ssa.Value) bool {
			place := p.flow.PlaceOf(arg)
			return flow.IsReference(arg.Type()) && place.Root == part.Root && flow.Path(strings.TrimSuffix(string(place.Path), "&")).Overlaps(part.Path)
		})
	})
}

// compares reports whether a call is a deep comparison, or a predicate that makes one of two like arguments.
func (p *Package) compares(call ssa.CallInstruction) bool {
	if _, ok := library.ComparisonOf(call.Common()); ok {
		return true
	}
	answer, args := call.Value(), library.Args(call.Common())
	paired := slices.ContainsFunc(args, func(x ssa.Value) bool {
		return slices.ContainsFunc(args, func(y ssa.Value) bool {
			return x != y && flow.IsReference(x.Type()) && types.Identical(x.Type(), y.Type())
		})
	})
	return paired && answer != nil && library.IsBool(answer.Type()) && slices.ContainsFunc(p.conds.LocalDeps(answer).Readings, func(r pathcond.Reading) bool { return r.Compared })
}
