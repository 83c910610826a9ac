package migrate

import (
	"fmt"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/statuskit/statuskit/internal/model/library"
)

// A search finds where an object can come from, and plans a Begin for each.
type search struct {
	*code
	kind    *types.Named
	begins  []begin
	visited map[ssa.Value]bool // the values that the object passes through
	planned map[plannedOrigin]bool
	leaving map[*ssa.Function]bool // the helpers that a Begin is being moved out of
}

type plannedOrigin struct {
	value  ssa.Value
	copied ssa.Instruction
}

func (c *code) beginsFor(object ssa.Value, kind *types.Named) ([]begin, error) {
	s := &search{code: c, kind: kind, visited: map[ssa.Value]bool{}, planned: map[plannedOrigin]bool{}, leaving: map[*ssa.Function]bool{}}
	err := s.trace(object, nil)
	return s.begins, err
}

// trace plans for every origin of object. If what is written is not object but
// a copy of it, copied makes that copy.
func (s *search) trace(object ssa.Value, copied ssa.Instruction) error {
	sources := func(n node) []node {
		if s.isCacheEntry(n.value) {
			return nil
		}
		return s.graph().from[n]
	}
	nodes := reachable(node{value: object}, sources)
	for _, n := range nodes {
		s.visited[n.value] = true
	}
	for _, n := range nodes {
		switch {
		case len(sources(n)) > 0:
		case n.value == nil:
			return errUnknownOrigin("a variable that this package never sets")
		case !s.planned[plannedOrigin{n.value, copied}]:
			s.planned[plannedOrigin{n.value, copied}] = true
			if err := s.plan(n.value, copied); err != nil {
				return err
			}
		}
	}
	return nil
}

func errUnknownOrigin(what string) error {
	return fmt.Errorf("the object comes from %s; call Begin straight after its read, and Apply here", what)
}

func (s *search) plan(origin ssa.Value, copied ssa.Instruction) error {
	if _, isNil := origin.(*ssa.Const); isNil {
		return nil
	}
	if _, isInterface := origin.Type().Underlying().(*types.Interface); !isInterface && pointee(origin.Type()) != s.kind {
		return nil // another kind, which shares a helper with this one
	}
	call, _ := producer(origin).(*ssa.Call)
	shared := s.isCacheEntry(origin) || call != nil && isListerRead(call)
	if copied != nil {
		// The copy gets a Begin, so its status must be as it was read. Nobody
		// should change a cache's object, so that is presumed unchanged unless seen.
		uses := s.graph().statusUses(origin)
		if !shared {
			uses.changes = append(uses.changes, uses.unknown...)
		}
		if pos, ok := s.graph().firstBefore(uses.changes, copied); ok {
			return fmt.Errorf("the object is copied at %s, when its status may have been changed at %s; change and write one and the same object",
				s.place(copied.Pos()), s.place(pos))
		}
		// Begin catches the copy up with our last write. The original needs that
		// too if the new status may be worked out from its own, or from another copy.
		if !uses.touched && len(uses.copies) <= 1 && (call == nil || !library.IsDeepCopy(&call.Call)) && s.isRead(origin) {
			return nil
		}
	}

	switch {
	case !s.isRead(origin):
		return errUnknownOrigin(s.describe(origin))
	case call != nil && library.IsDeepCopy(&call.Call):
		if err := s.trace(call.Call.Args[0], call); err != nil {
			return err
		}
		return s.beginAfterCopy(call)
	case call != nil || shared:
		return s.beginAfterResult(producer(origin), shared)
	}
	for _, read := range s.readsInto(origin) {
		if err := s.beginAfterReadInto(read, objectOfGet); err != nil {
			return err
		}
	}
	return nil
}

// isRead reports whether v is, or is filled with, an object as it was stored,
// or is a copy of an object.
func (s *search) isRead(v ssa.Value) bool {
	if call, ok := producer(v).(*ssa.Call); ok {
		return library.IsDeepCopy(&call.Call) && !call.Call.IsInvoke() || isListerRead(call) || s.returnsStored(call)
	}
	_, isVariable := v.(*ssa.Alloc)
	return s.isCacheEntry(v) || isVariable && len(s.readsInto(v)) > 0
}

func (s *search) describe(origin ssa.Value) string {
	pos := producer(origin).Pos()
	switch origin := origin.(type) {
	case *ssa.Parameter:
		return "a caller of " + origin.Parent().Name() + " in another package"
	case *ssa.UnOp:
		pos = origin.X.Pos()
	}
	if pos == token.NoPos {
		return "a place that cannot be traced"
	}
	return s.place(pos) + ", which is not a plain Get"
}

// In controller-runtime's Get, the object follows the context and the key.
const objectOfGet = 2

func (s *search) readsInto(object ssa.Value) []ssa.CallInstruction {
	var reads []ssa.CallInstruction
	for _, alias := range s.graph().aliases(object) {
		for _, use := range *alias.Referrers() {
			if call, ok := use.(*ssa.Call); ok {
				if request := s.graph().ClientCall(call); request.Verb == library.Get && request.Object == alias {
					reads = append(reads, call)
				}
			}
		}
	}
	return reads
}

// isListerRead reports whether call returns one object of a cache.
func isListerRead(call *ssa.Call) bool {
	return library.ReadsCache(&call.Call) && !isList(call.Call.Signature().Results().At(0).Type())
}

func isList(t types.Type) bool {
	_, ok := t.Underlying().(*types.Slice)
	return ok
}

// returnsStored reports whether call returns the API server's answer.
func (s *search) returnsStored(call *ssa.Call) bool {
	request := s.graph().ClientCall(call)
	return !request.InPlace && !request.Status && !request.DryRun && slices.Contains([]library.Verb{library.Get, library.Create, library.Update, library.Patch}, request.Verb)
}

// isCacheEntry reports whether v is asserted from what a store or a generic
// lister returned, or from a copy of that.
func (s *search) isCacheEntry(v ssa.Value) bool {
	assertion, ok := producer(v).(*ssa.TypeAssert)
	return ok && s.isUntypedEntry(assertion.X)
}

func (s *search) isUntypedEntry(v ssa.Value) bool {
	call, ok := producer(v).(*ssa.Call)
	if ok && library.IsDeepCopy(&call.Call) && call.Call.IsInvoke() {
		return s.isUntypedEntry(call.Call.Value)
	}
	return ok && isListerRead(call)
}
