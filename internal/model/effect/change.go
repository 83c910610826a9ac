package effect

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/statuskit/statuskit/internal/model/flow"
	"github.com/statuskit/statuskit/internal/model/library"
	"github.com/statuskit/statuskit/internal/model/object"
	"github.com/statuskit/statuskit/internal/model/pathcond"
)

// A Change is an assignment to an object before it is written.
type Change struct {
	Path  flow.Path
	Key   string // the constant key into a map, if there is one
	Fills bool   // it assigns something other than an empty constant
}

// anyChange stands for changes that are not known, or that are too many to list.
var anyChange = []Change{{Path: flow.Whole}}

// maxChanges is how many changes a write lists before it names only the fields of
// the spec, the status and the metadata that hold them.
const maxChanges = 64

// mergeChanges returns the union of two lists, sorted.
func mergeChanges(known, more []Change) []Change {
	if len(more) == 0 {
		return known
	}
	changes := sortChanges(slices.Concat(known, more))
	if len(changes) > maxChanges {
		for i, c := range changes {
			changes[i] = Change{Path: c.Path.Prefix(3)}
		}
		changes = sortChanges(changes)
	}
	if len(changes) > maxChanges {
		return anyChange
	}
	return changes
}

func sortChanges(changes []Change) []Change {
	slices.SortFunc(changes, func(a, b Change) int {
		if order := cmp.Or(cmp.Compare(a.Path, b.Path), cmp.Compare(a.Key, b.Key)); order != 0 || a.Fills == b.Fills {
			return order
		}
		return map[bool]int{false: -1, true: 1}[a.Fills]
	})
	return slices.Compact(changes)
}

// An activity is what one function does to objects, its callees included.
type activity struct {
	edits   []edit
	plain   []flow.Request        // those that are not to the status
	sending []ssa.CallInstruction // the calls that may write
	// Its own client calls.
	deletes, lists []ssa.CallInstruction
	copies         map[flow.Place][]ssa.Instruction // nil until asked
}

// An edit is a change to objects of one kind, with the stores that make it.
type edit struct {
	kind string
	Change
	stores []*flow.Store
}

func (p *Package) activityOf(fn *ssa.Function) *activity {
	if a, ok := p.activities[fn]; ok {
		return a
	}
	a := &activity{edits: p.editsOf(fn)}
	p.activities[fn] = a
	for _, request := range p.flow.Requests(fn) {
		if !request.Status && request.Object.Value != nil {
			a.plain = append(a.plain, request)
		}
	}
	for _, call := range p.flow.Calls(fn) {
		if p.flow.Sent(call) != 0 {
			a.sending = append(a.sending, call)
		}
		switch p.flow.ClientCall(call).Verb {
		case library.Delete:
			a.deletes = append(a.deletes, call)
		case library.List:
			a.lists = append(a.lists, call)
		}
	}
	return a
}

func (p *Package) editsOf(fn *ssa.Function) []edit {
	type key struct {
		kind string
		Change
	}
	var edits []edit
	index := map[key]int{}
	for _, store := range p.flow.Stores(fn) {
		if store.Cause == flow.Read || store.Cause == flow.Responded {
			continue
		}
		// To put a whole object in a variable is no change.
		if part, ok := object.PartOf(p.flow, store.Target.Value, store.Target.Path); ok && (part.Path != flow.Whole || store.Value == nil) {
			k := key{object.KindName(part.Kind), changeOf(store, part.Path)}
			if _, known := index[k]; !known {
				index[k], edits = len(edits), append(edits, edit{kind: k.kind, Change: k.Change})
			}
			edits[index[k]].stores = append(edits[index[k]].stores, store)
		}
	}
	return edits
}

// changesBefore returns what the function of at has done to objects of a kind by then.
func (p *Package) changesBefore(at ssa.Instruction, kind string) []Change {
	known := p.situationAt(at).changes
	changes, ok := known[kind]
	if !ok {
		for _, e := range p.activityOf(at.Parent()).edits {
			pending := func(store *flow.Store) bool {
				return store.At == at || p.flow.Reaches(store.At, at) && (!e.Path.Within(flow.Finalizers) || !p.sentAtOnce(store, at))
			}
			if (pathcond.Reading{Kind: e.kind}).Concerns(kind) && slices.ContainsFunc(e.stores, pending) {
				changes = append(changes, e.Change)
			}
		}
		known[kind] = changes
	}
	return changes
}

// sentAtOnce reports whether a request other than at follows straight on a store.
func (p *Package) sentAtOnce(store *flow.Store, at ssa.Instruction) bool {
	return slices.ContainsFunc(p.activityOf(at.Parent()).plain, func(r flow.Request) bool {
		return r.At != at && p.flow.Together(r.At, store.At) && (r.At == store.At || p.flow.Dominates(store.At, r.At))
	})
}

func changeOf(store *flow.Store, path flow.Path) Change {
	change := Change{Path: path, Key: store.Key}
	switch constant, isConstant := store.Value.(*ssa.Const); {
	case strings.HasSuffix(string(path), "[]") || store.Cause != flow.Assigned:
	case store.Value != nil:
		change.Fills = !isConstant || !pathcond.IsEmpty(constant)
	case !store.Direct():
		change.Fills = store.AssignsConstants()
	}
	return change
}
