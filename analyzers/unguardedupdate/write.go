package unguardedupdate

import (
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/statuskit/statuskit/analyzers/internal/flow"
	"github.com/statuskit/statuskit/analyzers/internal/ir"
	"github.com/statuskit/statuskit/analyzers/internal/library"
	"github.com/statuskit/statuskit/analyzers/internal/object"
	"github.com/statuskit/statuskit/analyzers/internal/pathcond"
)

// A write is a request, with what it takes to recognise a guard of it.
type write struct {
	Where   ir.Line
	Kind    string // as object.KindName has it
	Verb    library.Verb
	Status  bool
	Changes []change // known so far, on the way up from the request
	Strict  bool
	// Failing means that it is made only after an error.
	Failing bool
}

// A change is an assignment to the object before it is written.
type change struct {
	Path  flow.Path
	Key   string // the constant key into a map, if there is one
	Fills bool   // it assigns something other than an empty constant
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

func (w write) when() string {
	if w.Failing {
		return "on every pass that fails"
	}
	return "on every pass"
}

func (c *checker) describe(site ssa.CallInstruction, request library.Call) write {
	w := write{Where: c.Flow.Where(site.Pos()), Verb: request.Verb, Status: request.Status, Strict: request.Verb != library.Update}
	w.Failing = c.afterFailure(site)
	if request.Object == nil || !library.IsObject(request.Object.Type()) {
		if results := site.Common().Signature().Results(); results.Len() > 0 {
			w.Kind = object.KindName(object.Kind(results.At(0).Type()))
		}
		w.Changes = []change{{Path: flow.Whole}}
		return w
	}
	w.Kind = object.KindName(object.KindOf(request.Object))
	origins := c.Flow.Trace(request.Object, object.Identity, site)
	built := func(o flow.Origin) bool { return !o.Kind.FromServer() && o.Kind != flow.Parameter }
	if !w.Status && slices.ContainsFunc(origins, built) {
		w.Changes = []change{{Path: flow.Whole}}
	}
	w.Strict = w.Strict || len(origins) > 0 && !slices.ContainsFunc(origins, func(o flow.Origin) bool { return !c.justCreated(o, site) })
	return w
}

// is reports whether a request, which may be lifted from a callee, is of the write's sort.
func (w write) is(r flow.Request) bool { return r.Verb == w.Verb && r.Status == w.Status }

// An activity is what one function does to objects.
type activity struct {
	edits    []edit
	requests map[ssa.Instruction][]flow.Request
	plain    []flow.Request // those that are not to the status
}

// An edit is a change to objects of one kind, with the stores that make it.
type edit struct {
	kind string
	change
	stores []*flow.Store
}

func (c *checker) activityOf(fn *ssa.Function) *activity {
	if a, ok := c.activities[fn]; ok {
		return a
	}
	a := &activity{requests: map[ssa.Instruction][]flow.Request{}}
	c.activities[fn] = a
	for _, request := range c.Flow.Requests(fn) {
		a.requests[request.At] = append(a.requests[request.At], request)
		if !request.Status && request.Object.Value != nil {
			a.plain = append(a.plain, request)
		}
	}
	type key struct {
		kind string
		change
	}
	index := map[key]int{}
	for _, store := range c.Flow.Stores(fn) {
		if store.Cause == flow.Read || store.Cause == flow.Responded {
			continue
		}
		if part, ok := object.PartOf(c.Flow, store.Target.Value, store.Target.Path); ok && !copiesWhole(store, part) {
			k := key{object.KindName(part.Kind), changeOf(store, part.Path)}
			if _, known := index[k]; !known {
				index[k], a.edits = len(a.edits), append(a.edits, edit{kind: k.kind, change: k.change})
			}
			a.edits[index[k]].stores = append(a.edits[index[k]].stores, store)
		}
	}
	return a
}

// withChanges adds what the function of at has done to objects of the write's kind by then.
func (c *checker) withChanges(w write, at ssa.Instruction) write {
	a := c.activityOf(at.Parent())
	for _, request := range a.requests[at] {
		if w.Kind == "" && w.is(request) && request.Object.Value != nil && request.Object.Path == "" {
			w.Kind = object.KindName(object.KindOf(request.Object.Value))
		}
	}
	w.Changes = slices.Clip(w.Changes)
	for _, e := range a.edits {
		pending := func(store *flow.Store) bool {
			return store.At == at || c.Flow.Reaches(store.At, at) && (!e.Path.Within(finalizers) || !c.sentAtOnce(store, at))
		}
		if (pathcond.Reading{Kind: e.kind}).Concerns(w.Kind) && !slices.Contains(w.Changes, e.change) && slices.ContainsFunc(e.stores, pending) {
			w.Changes = append(w.Changes, e.change)
		}
	}
	return w
}

// sentAtOnce reports whether a request other than at follows straight on a store.
func (c *checker) sentAtOnce(store *flow.Store, at ssa.Instruction) bool {
	return slices.ContainsFunc(c.activityOf(at.Parent()).plain, func(r flow.Request) bool {
		return r.At != at && r.At.Block() == store.At.Block() && (r.At == store.At || c.Flow.Dominates(store.At, r.At))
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
		constant, ok := instr.Val.(*ssa.Const)
		next.Fills = !ok || !pathcond.IsEmpty(constant)
	case *ssa.Call:
		args := instr.Call.Args
		if _, builtin := instr.Call.Value.(*ssa.Builtin); builtin && len(args) == 2 {
			next.Key, _ = library.StringConstant(args[1])
		}
	}
	return next
}
