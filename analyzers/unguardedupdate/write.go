package unguardedupdate

import (
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/statuskit/statuskit/analyzers/internal/flow"
	"github.com/statuskit/statuskit/analyzers/internal/guard"
	"github.com/statuskit/statuskit/analyzers/internal/library"
	"github.com/statuskit/statuskit/analyzers/internal/object"
)

// A write is a request, with what it takes to recognise a guard of it.
type write struct {
	Where   string
	Kind    string // as object.KindName has it
	Status  bool
	Changes []change // known so far, on the way up from the request
	Strict  bool
}

// A change is an assignment to the object before it is written.
type change struct {
	Path  flow.Path
	Key   string // the constant key into a map, if there is one
	Adds  bool   // it appends to a list
	Fills bool   // it assigns a constant that is not empty
}

const finalizers = flow.Metadata + ".Finalizers"

func (w write) noun() string {
	kind := "an object"
	if w.Kind != "" {
		kind = "the " + w.Kind[strings.LastIndex(w.Kind, ".")+1:]
	}
	if w.Status {
		return "the status of " + kind
	}
	return kind
}

// removesFinalizer reports whether the write lets its object go, after which there is no next pass.
func (w write) removesFinalizer() bool {
	removes := func(c change) bool { return c.Path == finalizers && !c.Adds }
	return !w.Status && slices.ContainsFunc(w.Changes, removes)
}

func (c *checker) describe(site ssa.CallInstruction, request library.Call) write {
	w := write{Where: c.Flow.Where(site.Pos()), Status: request.Status, Strict: request.Verb != library.Update}
	if request.Object == nil || !library.IsObject(request.Object.Type()) {
		if results := site.Common().Signature().Results(); results.Len() > 0 {
			w.Kind = object.KindName(object.Kind(results.At(0).Type()))
		}
		w.Changes = []change{{Path: flow.Whole}}
		return w
	}
	w.Kind = object.KindName(object.KindOf(request.Object))
	built := func(o flow.Origin) bool { return !o.Kind.FromServer() && o.Kind != flow.Parameter }
	if !w.Status && slices.ContainsFunc(c.Flow.Trace(request.Object, object.Identity, site), built) {
		w.Changes = []change{{Path: flow.Whole}}
	}
	return w
}

// withChanges adds what the function of at has done to objects of the write's kind by then.
func (c *checker) withChanges(w write, at ssa.Instruction) write {
	w.Changes = slices.Clone(w.Changes)
	for _, request := range c.Flow.Requests(at.Parent()) {
		if w.Kind == "" && request.At == at && request.Where == w.Where && request.Object.Value != nil && request.Object.Path == "" {
			w.Kind = object.KindName(object.KindOf(request.Object.Value))
		}
	}
	for _, store := range c.Flow.Stores(at.Parent()) {
		if store.Cause == flow.Read || store.Cause == flow.Responded || !c.pending(store, at) {
			continue
		}
		part, ok := object.PartOf(c.Flow, store.Target.Value, store.Target.Path)
		if !ok || !(guard.Reading{Kind: object.KindName(part.Kind)}).Concerns(w.Kind) || copiesWhole(store, part) {
			continue
		}
		if next := changeOf(store, part.Path); !slices.Contains(w.Changes, next) {
			w.Changes = append(w.Changes, next)
		}
	}
	return w
}

// pending reports whether a store can come before at, and is not always sent
// by another request first.
func (c *checker) pending(store *flow.Store, at ssa.Instruction) bool {
	if store.At == at {
		return true
	}
	return c.Flow.Reaches(store.At, at) && !slices.ContainsFunc(c.Flow.Requests(at.Parent()), func(r flow.Request) bool {
		return r.At != at && r.At.Block() == store.At.Block() && (r.At == store.At || c.Flow.Dominates(store.At, r.At)) &&
			!r.Status && store.Place.Path.Within(finalizers)
	})
}

// copiesWhole reports whether a store only puts an object in a variable.
func copiesWhole(store *flow.Store, part object.Part) bool {
	return part.Path == flow.Whole && store.Value != nil
}

func changeOf(store *flow.Store, path flow.Path) change {
	next := change{Path: path}
	switch instr := store.Inner.(type) {
	case *ssa.MapUpdate:
		next.Key, _ = library.StringConstant(instr.Key)
	case *ssa.Store:
		text, _ := library.StringConstant(instr.Val)
		next.Adds, next.Fills = isAppend(instr.Val), text != ""
	case *ssa.Call:
		args := instr.Call.Args
		next.Adds = library.CalleeName(&instr.Call) == library.ControllerUtil+".AddFinalizer" || len(args) > 0 && isAppend(args[len(args)-1])
		if _, builtin := instr.Call.Value.(*ssa.Builtin); builtin && len(args) == 2 {
			next.Key, _ = library.StringConstant(args[1])
		}
	}
	return next
}

// isAppend reports whether v is a whole list with more appended.
func isAppend(v ssa.Value) bool {
	call, ok := v.(*ssa.Call)
	if !ok {
		return false
	}
	builtin, ok := call.Call.Value.(*ssa.Builtin)
	return ok && builtin.Name() == "append" && library.Elements(call.Call.Args[1]) != nil
}

// guarded reports whether a test of whether the object changed decides at.
func (c *checker) guarded(at ssa.Instruction, w write) bool {
	return slices.ContainsFunc(c.guards.Tests(at), func(test flow.Branch) bool {
		if c.merelyPresent(test, w) || testsOtherForNil(test, w) {
			return false
		}
		basis := c.guards.Of(test.Cond)
		return basis.Opaque && !aboutOthers(test, basis, w) || slices.ContainsFunc(basis.Readings, func(r guard.Reading) bool {
			// A list is made of whole objects, which says nothing of how they were picked.
			listed := test.If.Block().Comment == "rangeindex.loop" && r.Path == flow.Whole && !r.Compared
			return !listed && w.guardedBy(r)
		})
	})
}

// aboutOthers reports whether a test is a flag that comes from objects of other kinds only.
func aboutOthers(test flow.Branch, basis guard.Basis, w write) bool {
	_, comparison := test.Cond.(*ssa.BinOp)
	return !comparison && slices.ContainsFunc(basis.Readings, func(r guard.Reading) bool { return !r.Concerns(w.Kind) }) &&
		!slices.ContainsFunc(basis.Readings, func(r guard.Reading) bool { return r.Kind == w.Kind })
}

// merelyPresent reports whether an outcome says that a part of the object is
// set, and the write does not clear it. That goes on being true.
func (c *checker) merelyPresent(test flow.Branch, w write) bool {
	test.Truth = !test.Truth
	tested := guard.Emptied(test)
	if tested == nil {
		return false
	}
	part, ok := object.PartOf(c.Flow, tested, "")
	return ok && w.Status && part.Path.Within(flow.Status) && len(w.Changes) > 0 &&
		!slices.ContainsFunc(w.Changes, func(c change) bool { return c.Path.Overlaps(part.Path) && (!c.Fills || c.Path != part.Path) })
}

// testsOtherForNil reports whether a test only asks if there is an object of another kind.
func testsOtherForNil(test flow.Branch, w write) bool {
	tested, _ := test.NilTest()
	return tested != nil && w.Kind != "" && object.Kind(tested.Type()) != nil && object.KindName(object.Kind(tested.Type())) != w.Kind
}

// passesNil reports whether a call gives its callee no object to write.
func (c *checker) passesNil(at ssa.Instruction, w write) bool {
	return slices.ContainsFunc(c.Flow.Requests(at.Parent()), func(r flow.Request) bool {
		_, none := r.Object.Value.(*ssa.Const)
		return none && r.At == at && r.Where == w.Where
	})
}

// unchanging lists what no write changes.
var unchanging = []flow.Path{
	"*.TypeMeta", flow.Metadata + ".Name", flow.Metadata + ".Namespace", flow.Metadata + ".UID",
	flow.Metadata + ".CreationTimestamp", flow.Metadata + ".DeletionTimestamp",
}

// guardedBy reports whether a look at an object can tell that the write is needless.
func (w write) guardedBy(r guard.Reading) bool {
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
