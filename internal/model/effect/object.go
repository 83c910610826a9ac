package effect

import (
	"cmp"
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

// An Object is what a write sends.
type Object struct {
	Source Source
	From   Slot // the pointer, if it is Given
	// Kept has the metadata that an Update takes over from another object.
	Kept Shared
	// Borrowed means that an Update takes the resourceVersion of another object.
	Borrowed bool
}

// A Source says where an object comes from.
type Source uint8

// The sources.
const (
	Unknown Source = iota
	Given          // by the callers
	Stored         // it was read from the server, or from a cache
	Built          // it was not, and has no resourceVersion of its own
)

// Shared is a set of the fields of the metadata that others write to.
type Shared uint8

// AllShared has them all.
const AllShared Shared = 1<<len(shared) - 1

var shared = [...]struct {
	path flow.Path
	noun string
}{{flow.Labels, "labels"}, {flow.Annotations, "annotations"}, {flow.Finalizers, "finalizers"}, {flow.Owners, "owners"}}

// Nouns names the fields.
func (s Shared) Nouns() []string {
	var nouns []string
	for i, field := range shared {
		if s&(1<<i) != 0 {
			nouns = append(nouns, field.noun)
		}
	}
	return nouns
}

func isMadeUp(o flow.Origin) bool { return !o.FromServer() && o.Kind != flow.Parameter }

// withObject returns a write once for each origin of the object that ref points to.
func (p writes) withObject(w Write, ref flow.Ref, at ssa.Instruction) []Write {
	part, _ := object.PartOf(p.flow, ref.Value, ref.Path)
	if w.Kind == "" && ref.Path == "" {
		w.Kind = object.KindName(object.KindOf(ref.Value))
	}
	w.Object.Source, w.Object.From = Unknown, Slot{}
	if _, none := library.Unwrap(ref.Value).(*ssa.Const); none {
		w.Recurrence = Guarded // by the callee's test for nil
	}
	identity := p.conds.Ask(p.flow.Origins, ref.Value, ref.Path.Append(object.Identity), at)
	replaces := w.Verb == library.Update && !w.Status
	if !w.Status && slices.ContainsFunc(identity, isMadeUp) {
		w.Changes, w.Recurrence = mergeChanges(w.Changes, anyChange), max(w.Recurrence, w.IfBuilt)
	}
	if slices.ContainsFunc(identity, flow.Origin.FromServer) || replaces && p.knownStored(ref, at) {
		w.Object = Object{Source: Stored}
		return []Write{w}
	}
	var version []flow.Origin
	if replaces {
		version = p.conds.Ask(p.flow.Origins, ref.Value, ref.Path.Append(flow.ResourceVersion), at)
		foreign := func(o flow.Origin) bool {
			return o.Kind != flow.Built && o.Kind != flow.Constant && !slices.ContainsFunc(identity, func(own flow.Origin) bool { return sameObject(own, o) })
		}
		w.Object.Kept |= p.kept(ref, at, func(o flow.Origin) bool { return foreign(o) && !p.ofOtherKind(o, part.Kind) })
		if !w.Object.Borrowed && slices.ContainsFunc(version, foreign) {
			w.Object.Borrowed, w.Cites.Borrowed = true, p.whereSet(ref, at)
		}
	}
	all := slices.Repeat([]Write{w}, max(len(identity), 1))
	for i, o := range identity {
		if slot, ok := p.objectSlot(o); ok {
			all[i].Object.Source, all[i].Object.From = Given, slot
		} else if replaces && o.Param() == nil && (w.Object.Borrowed || o.Kind == flow.Built && o.Where != "" && !slices.ContainsFunc(version, isSet) && !p.wrapsContent(ref, at)) {
			all[i].Object.Source, all[i].Cites.Built = Built, o.Where
		}
	}
	return all
}

// alternatives returns the objects that an Update may send. They are judged as one if the test
// that picks the object may pick the request too: a Create is near, or a later test is no flag.
func (p writes) alternatives(call ssa.CallInstruction, request library.Call) []ssa.Value {
	choice, ok := library.Unwrap(request.Object).(*ssa.Phi)
	creates := func(r flow.Request) bool { return r.Verb == library.Create }
	asksAgain := func(test ir.Branch) bool {
		_, isFlag := test.Cond.(*ssa.Phi)
		return !isFlag && p.flow.Dominates(choice, test.If)
	}
	if !ok || request.Verb != library.Update || request.Status || p.flow.Reaches(choice, choice) ||
		slices.ContainsFunc(p.flow.Requests(call.Parent()), creates) || slices.ContainsFunc(p.conds.Tests(call), asksAgain) ||
		slices.ContainsFunc(p.flow.Reaching(choice, flow.ResourceVersion, call), func(s *flow.Store) bool { return s.Place.Root == choice }) {
		return []ssa.Value{request.Object}
	}
	return slices.DeleteFunc(slices.Clone(choice.Edges), func(v ssa.Value) bool { _, none := v.(*ssa.Const); return none })
}

// kept returns the shared fields that something of another object's goes into.
func (p writes) kept(ref flow.Ref, at ssa.Instruction, foreign func(flow.Origin) bool) (kept Shared) {
	for i, field := range shared {
		if slices.ContainsFunc(p.conds.Ask(p.flow.DataDeps, ref.Value, ref.Path.Append(field.path), at), func(o flow.Origin) bool {
			return object.Includes(o, field.path) && foreign(o)
		}) {
			kept |= 1 << i
		}
	}
	return kept
}

// objectSlot turns the origin of an object's Identity into the slot of a pointer to the object.
func (p writes) objectSlot(identity flow.Origin) (Slot, bool) {
	slot, ok := p.slotOf(identity)
	path, whole := slot.Path.CutSuffix(object.Identity[1:])
	if pointer, indirect := path.CutSuffix("*"); indirect {
		slot.Path = pointer
	} else {
		slot.Path = path + "&" // the parameter holds the object by value
	}
	return slot, ok && whole
}

func (p writes) liftObject(w Write, hop ir.Hop) []Write {
	if w.Object.Source != Given {
		return []Write{w}
	}
	switch arg, bound := p.bind(w.Object.From, hop); {
	case arg.Value != nil:
		return p.withObject(w, arg, hop.At)
	case bound:
		w.Object = Object{}
	}
	return []Write{w}
}

// closeObject takes an object that needs another's resourceVersion for a built
// one, if nothing in the package says otherwise.
func (p writes) closeObject(w Write, fn *ssa.Function) Write {
	from := w.Object.From
	if w.Object.Source != Given || p.flow.InScope(from.Param, fn) {
		return w
	}
	w.Object.Source, w.Object.From = Unknown, Slot{}
	supplied := p.supplied(Slot{from.Param, from.Path.Append(object.Identity)})
	if slices.ContainsFunc(supplied, isMadeUp) {
		w.Recurrence = max(w.Recurrence, w.IfBuilt)
	}
	if w.Object.Borrowed && len(p.flow.Callers(p.flow.Parameter(from.Param).Parent())) == 0 && !slices.ContainsFunc(supplied, flow.Origin.FromServer) {
		w.Object.Source = Built
	}
	return w
}

// besideDelete reports whether a Delete of the object comes before a request or after it.
// The object is then meant to be replaced, or to go.
func (p writes) besideDelete(call ssa.CallInstruction, request library.Call) bool {
	return slices.ContainsFunc(p.activityOf(call.Parent()).deletes, func(at ssa.CallInstruction) bool {
		deletion := p.flow.ClientCall(at)
		if !p.flow.Dominates(at, call) && !p.flow.Dominates(call, at) {
			return false
		}
		if deletion.Object != nil {
			return p.flow.PlaceOf(deletion.Object) == p.flow.PlaceOf(request.Object)
		}
		names := p.flow.Origins(request.Object, flow.Metadata+".Name", at)
		isName := func(arg ssa.Value) bool {
			return library.IsString(arg.Type()) && slices.ContainsFunc(p.flow.Origins(arg, "", at), func(o flow.Origin) bool {
				return slices.ContainsFunc(names, func(name flow.Origin) bool { return name == o || o.Literal != "" && name.Literal == o.Literal })
			})
		}
		return types.Identical(deletion.Client.Type(), request.Client.Type()) && slices.ContainsFunc(at.Common().Args, isName)
	})
}

// wrapsContent reports whether an object is unstructured and is given its
// content whole, which may have a resourceVersion in it.
func (p writes) wrapsContent(ref flow.Ref, at ssa.Instruction) bool {
	if part, _ := object.PartOf(p.flow, ref.Value, ref.Path); part.Kind != nil {
		return false
	}
	return slices.ContainsFunc(p.flow.Origins(ref.Value, ref.Path.Append("*.Object"), at), func(o flow.Origin) bool {
		return o.Kind != flow.Built && o.Kind != flow.Response
	})
}

// knownStored reports whether at runs only for an object that came with a resourceVersion.
func (p writes) knownStored(ref flow.Ref, at ssa.Instruction) bool {
	version := ref.Path.Append(flow.ResourceVersion)
	return slices.ContainsFunc(p.conds.At(at), func(test pathcond.Cond) bool {
		return test.Pred == pathcond.Present && p.flow.PlaceAt(test.X.Value, test.X.Path) == p.flow.PlaceAt(ref.Value, version)
	})
}

// whereSet returns where the object's resourceVersion is assigned.
func (p writes) whereSet(ref flow.Ref, at ssa.Instruction) ir.Line {
	where := p.whereAssigned(ref.Value, ref.Path.Append(flow.ResourceVersion), at)
	if made, ok := p.flow.PlaceOf(ref.Value).Root.(ssa.Instruction); ok {
		at = made
	}
	return cmp.Or(where, p.flow.Where(ir.Pos(at)))
}

// whereAssigned returns the line that assigns v.path, inside a literal if need be.
func (p writes) whereAssigned(v ssa.Value, path flow.Path, at ssa.Instruction) ir.Line {
	for _, store := range p.flow.Reaching(v, path, at) {
		if store.Cause != flow.Assigned {
			continue
		}
		rest, _ := p.flow.PlaceAt(v, path).Cut(store.Place)
		if load, ok := store.Value.(*ssa.UnOp); ok && rest != "" && p.flow.Dominates(store.At, at) {
			if literal, ok := load.X.(*ssa.Alloc); ok && ir.IsTemporary(literal) {
				return cmp.Or(p.whereAssigned(literal, "*"+rest, load), p.flow.WhereStored(store))
			}
		}
		return p.flow.WhereStored(store)
	}
	return ""
}

// ofOtherKind reports whether an origin is known to lie in an object of another kind, such as the owner.
func (p writes) ofOtherKind(o flow.Origin, kind *types.Named) bool {
	var its *types.Named
	if o.FromServer() {
		its = object.KindRead(p.flow, o)
	} else if o.Param() != nil {
		its = object.Kind(o.Param().Type())
	}
	return its != nil && kind != nil && its.Obj().Name() != kind.Obj().Name() // another version is the same object
}

func isSet(o flow.Origin) bool { return !o.IsZero() }

// sameObject reports whether two origins are parts of the metadata of one object.
func sameObject(a, b flow.Origin) bool {
	outerA, _, _ := strings.Cut(string(a.Path), ".ObjectMeta")
	outerB, _, _ := strings.Cut(string(b.Path), ".ObjectMeta")
	return a.Kind == b.Kind && a.Value == b.Value && (outerA == outerB || a.Param() == nil)
}
