package migrate

import (
	"cmp"
	"errors"
	"fmt"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/statuskit/statuskit/internal/model/ir"
	"github.com/statuskit/statuskit/internal/model/library"
)

// A search finds where an object can come from, and plans a Begin for each read.
type search struct {
	*graph
	kind    *types.Named
	visited map[ssa.Value]bool     // the values that the object passes through
	leaving map[*ssa.Function]bool // the helpers that a Begin is being moved out of

	begins  []begin
	noPlace error // a read gets no Begin
	unknown error // an origin is no read
	built   ssa.Value
}

func (g *graph) search(kind *types.Named, objects ...ssa.Value) *search {
	s := &search{graph: g, kind: kind, visited: map[ssa.Value]bool{}, leaving: map[*ssa.Function]bool{}}
	var nodes []node
	for _, object := range objects {
		nodes = append(nodes, node{value: object})
	}
	nodes = reachable(node{}, func(n node) []node {
		if n == (node{}) {
			return nodes
		}
		return s.before(n)
	})[1:]
	for _, n := range nodes {
		s.visited[n.value] = true
	}
	for _, n := range nodes {
		if n.value != nil {
			s.plan(n.value)
		} else if len(s.before(n)) == 0 {
			s.unknown = cmp.Or(s.unknown, errUnknownOrigin("a variable that this module never sets"))
		}
	}
	return s
}

// gap says why the write may still conflict once it is migrated, or is nil.
func (s *search) gap() error { return cmp.Or(s.noPlace, s.unknown) }

// before returns where the object was before it came to n. What Begin notes
// goes along with a DeepCopy, so the search goes on to the original.
func (s *search) before(n node) []node {
	if s.isCacheEntry(n.value) {
		return nil
	}
	if call, ok := n.value.(*ssa.Call); ok && library.IsDeepCopy(&call.Call) {
		return []node{{value: library.Args(&call.Call)[0]}}
	}
	return s.from[n]
}

func errUnknownOrigin(what string) error {
	return fmt.Errorf("the object comes from %s; call Begin straight after its read", what)
}

func (s *search) plan(v ssa.Value) {
	if _, isNil := v.(*ssa.Const); isNil || !s.mayHoldKind(v.Type()) {
		return // or another kind, which shares a helper with this one
	}
	call, _ := producer(v).(*ssa.Call)
	_, isVariable := v.(*ssa.Alloc)
	var err error
	switch {
	case s.isCacheEntry(v), call != nil && library.ReadsCache(&call.Call):
		err = s.beginAfterShared(v)
	case call != nil && returnsStored(call):
		err = s.beginAfterResult(call, false)
	case isVariable && len(s.fills(v)) > 0:
		for _, fill := range s.fills(v) {
			// Apply can tell an object that a write's answer has filled from a stale one.
			if request := library.Classify(fill.Common()); request.Verb.Reads() {
				err = cmp.Or(err, s.beginAfterReadInto(fill, slices.Index(arguments(fill), request.Object)))
			}
		}
	case len(s.before(node{value: v})) > 0:
	case isVariable && pointee(v.Type()) == s.kind:
		s.built = v
		fallthrough
	case !isEmptyList(v):
		s.unknown = cmp.Or(s.unknown, errUnknownOrigin(s.describe(v)))
	}
	s.noPlace = cmp.Or(s.noPlace, err)
}

// mayHoldKind reports whether t may be the kind or a list of it, or point to one.
func (s *search) mayHoldKind(t types.Type) bool {
	switch u := t.Underlying().(type) {
	case *types.Interface:
		return true
	case *types.Pointer:
		return s.mayHoldKind(u.Elem())
	case *types.Slice:
		return s.mayHoldKind(u.Elem())
	}
	return types.Identical(t, s.kind) || s.isList(t)
}

// isList reports whether t is the kind's list type, or points to it.
func (s *search) isList(t types.Type) bool {
	items, _, _ := types.LookupFieldOrMethod(t, true, nil, "Items")
	return items != nil && types.Identical(items.Type(), types.NewSlice(s.kind))
}

func isEmptyList(v ssa.Value) bool {
	_, ok := v.(*ssa.MakeSlice)
	return ok
}

func (s *search) describe(origin ssa.Value) string {
	if param, ok := origin.(*ssa.Parameter); ok {
		return "a caller of " + param.Parent().Name() + " that is out of view"
	}
	pos := producer(origin).Pos()
	if pos == token.NoPos || s.codeOf[origin.Parent()] == nil {
		return "a place that cannot be traced"
	}
	return s.codeOf[origin.Parent()].place(pos) + ", which is not a read"
}

// fills returns the requests that decode the server's answer into object.
func (s *search) fills(object ssa.Value) []ssa.CallInstruction {
	var calls []ssa.CallInstruction
	for _, alias := range s.aliases(object) {
		for _, use := range *alias.Referrers() {
			if call, ok := use.(*ssa.Call); ok {
				if request := library.Classify(&call.Call); request.InPlace && request.Object == alias && !request.Status && request.Verb != library.Delete {
					calls = append(calls, call)
				}
			}
		}
	}
	return calls
}

// returnsStored reports whether call returns the API server's answer.
func returnsStored(call *ssa.Call) bool {
	request := library.Classify(&call.Call)
	return !request.InPlace && !request.Status && !request.DryRun && request.Verb != library.None
}

// isCacheEntry reports whether v is asserted from what a store or a generic
// lister returned, from what an event handler is given, or from a copy of that.
func (s *search) isCacheEntry(v ssa.Value) bool {
	assertion, ok := producer(v).(*ssa.TypeAssert)
	if !ok {
		return false
	}
	entry := assertion.X
	if call, ok := entry.(*ssa.Call); ok && library.IsDeepCopy(&call.Call) && call.Call.IsInvoke() {
		entry = call.Call.Value
	}
	// It may come through helpers, as long as none knew its type and so could change it.
	sources := s.sources(entry)
	return len(sources) > 0 && !slices.ContainsFunc(sources, func(source ssa.Value) bool {
		if !types.IsInterface(source.Type()) {
			return true
		}
		if param, ok := source.(*ssa.Parameter); ok && s.codeOf[param.Parent()].Flow.BorrowsCache(param.Parent()) {
			return false
		}
		call, ok := producer(source).(*ssa.Call)
		return len(s.from[node{value: source}]) == 0 && (!ok || !library.ReadsCache(&call.Call))
	})
}

// companions returns the other objects of the kind whose status the code on the
// way looks at, as w in "latest.Status = w.Status". Begin catches the written
// object up, which takes away the conflict that kept a stale one's status out.
func (s *search) companions() []ssa.Value {
	var onTheWay []*ssa.Function
	for v := range s.visited {
		if v != nil && s.codeOf[v.Parent()] != nil {
			onTheWay = append(onTheWay, v.Parent())
		}
	}
	functions := reachable(nil, func(fn *ssa.Function) []*ssa.Function {
		if fn == nil {
			return onTheWay
		}
		next := []*ssa.Function{ir.Outermost(fn)}
		for _, call := range s.callers[fn] {
			next = append(next, call.Parent())
		}
		return next
	})[1:]
	slices.SortFunc(functions, func(a, b *ssa.Function) int { return cmp.Compare(a.String(), b.String()) })

	var others []ssa.Value
	for _, fn := range functions {
		for instruction := range ir.Instructions(fn) {
			if field, ok := instruction.(*ssa.FieldAddr); ok && pointee(field.X.Type()) == s.kind && fieldOf(field).Name() == "Status" && !s.visited[field.X] {
				others = append(others, field.X)
			}
		}
	}
	return others
}

// beginsFor returns the search for a write's object, with its companions' Begins.
// It fails where an Apply could store what the update would not have, or the reverse.
func (g *graph) beginsFor(object ssa.Value, kind *types.Named) (*search, error) {
	s := g.search(kind, object)
	if s.built != nil && library.Kubernetes(kind.Obj().Pkg().Path()) {
		// Only built-in kinds allow an update with no resourceVersion.
		return nil, fmt.Errorf("the object is built at %s, and Apply needs one that was read", g.codeOf[s.built.Parent()].place(s.built.Pos()))
	}
	others := g.search(kind, s.companions()...)
	if others.noPlace != nil && (s.noPlace == nil || s.noPlace.Error() != others.noPlace.Error()) {
		return nil, errors.New("the status may be worked out from a second object, and " + others.noPlace.Error())
	}
	s.begins = append(s.begins, others.begins...)
	return s, nil
}
