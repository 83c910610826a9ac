package deadguard

import (
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/statuskit/statuskit/analyzers/internal/flow"
	"github.com/statuskit/statuskit/analyzers/internal/ir"
	"github.com/statuskit/statuskit/analyzers/internal/library"
	"github.com/statuskit/statuskit/analyzers/internal/object"
	"github.com/statuskit/statuskit/analyzers/internal/rule"
)

// checkMapOrder reports lists that are filled in map order and never sorted.
func (c *checker) checkMapOrder() {
	for _, fn := range c.Flow.Functions {
		for _, site := range c.Flow.Calls(fn) {
			call, ok := site.(*ssa.Call)
			if !ok || !library.ListsMap(&call.Call) && (!library.CallsBuiltin(call, "append") || !c.accumulatesOverMap(call)) {
				continue
			}
			name := "the list"
			if library.CallsBuiltin(call, "append") {
				name = rule.Name(c.ArgExpr(call, call.Call.Args[0]), name)
			}
			s := &spread{checker: c, seen: map[ssa.Value]bool{}}
			if s.follow(call); s.sorted || s.compared == "" && !s.stored {
				continue
			}
			harm := "so an object that holds it looks changed on most passes"
			if s.compared != "" {
				harm = "so the comparison at " + s.compared.String() + " sees a change on most passes"
			}
			c.Report(rule.Finding{
				Pos: call.Pos(), Strict: s.compared == "",
				Message: name + " is filled in map order, " + harm + "; sort it, or range over the sorted keys",
			})
		}
	}
}

// accumulatesOverMap reports whether an append adds to one list in every round
// of a loop over a map. Under a test, it may add no more than one element.
func (c *checker) accumulatesOverMap(call *ssa.Call) bool {
	for _, test := range c.Flow.DominatingConds(call) {
		more, ok := test.Cond.(*ssa.Extract)
		if !ok {
			continue
		}
		if next, ok := more.Tuple.(*ssa.Next); ok && !next.IsString && test.Truth && c.Flow.Reaches(call, next) {
			list := c.Flow.PlaceOf(call.Call.Args[0])
			made, ok := list.Root.(ssa.Instruction)
			outside := !ok || !test.Taken().Dominates(made.Block())
			if phi, ok := list.Root.(*ssa.Phi); ok && !outside {
				outside = slices.ContainsFunc(c.Flow.Origins(phi, "", call), func(o flow.Origin) bool { return o.Value == call }) && carriedBy(next.Block(), phi, map[*ssa.Phi]bool{})
			}
			_, keyed := call.Call.Args[0].(*ssa.Lookup)
			return outside && !keyed && !picksOne(c.Flow.DominatingConds(call), next)
		}
	}
	return false
}

// carriedBy reports whether a variable lives across the rounds of a loop.
func carriedBy(header *ssa.BasicBlock, variable *ssa.Phi, seen map[*ssa.Phi]bool) bool {
	seen[variable] = true
	return variable.Block() == header || slices.ContainsFunc(variable.Edges, func(earlier ssa.Value) bool {
		for call, ok := earlier.(*ssa.Call); ok && library.CallsBuiltin(call, "append"); call, ok = earlier.(*ssa.Call) {
			earlier = call.Call.Args[0]
		}
		phi, ok := earlier.(*ssa.Phi)
		return ok && !seen[phi] && carriedBy(header, phi, seen)
	})
}

// picksOne reports whether the outcomes include the key of a map loop being equal to something.
func picksOne(outcomes []ir.Branch, next *ssa.Next) bool {
	isKey := func(v ssa.Value) bool {
		key, ok := v.(*ssa.Extract)
		return ok && key.Tuple == next && key.Index == 1
	}
	return slices.ContainsFunc(outcomes, func(b ir.Branch) bool {
		test, ok := b.Cond.(*ssa.BinOp)
		return ok && (isKey(test.X) || isKey(test.Y)) && b.Truth == (test.Op == token.EQL)
	})
}

// A spread follows an unordered list forwards, to what is done with it.
type spread struct {
	*checker
	seen     map[ssa.Value]bool
	sorted   bool
	stored   bool // in a field of an API type
	compared ir.Line
}

func (s *spread) follow(v ssa.Value) {
	if s.seen[v] {
		return
	}
	s.seen[v] = true
	for _, user := range *v.Referrers() {
		switch user := user.(type) {
		case *ssa.Phi, *ssa.Slice, *ssa.MakeInterface, *ssa.ChangeType, *ssa.Convert:
			s.follow(user.(ssa.Value))
		case *ssa.Store:
			s.store(user)
		case *ssa.Return:
			for _, call := range s.Flow.Callers(user.Parent()) {
				s.result(call.Site, slices.Index(user.Results, v))
			}
		case *ssa.Call:
			s.call(user, v)
		case *ssa.BinOp:
			s.text(user)
		}
	}
}

// text follows a list that was joined into a string.
func (s *spread) text(op *ssa.BinOp) {
	_, constantX := op.X.(*ssa.Const)
	_, constantY := op.Y.(*ssa.Const)
	if op.Op == token.ADD {
		s.follow(op)
	} else if !constantX && !constantY && len(s.guards.Deps(op).Readings) > 0 && s.decides(op, map[ssa.Value]bool{}) {
		s.compared = s.Flow.Where(op.Pos())
	}
}

func (s *spread) result(site ssa.CallInstruction, index int) {
	call, ok := site.(*ssa.Call)
	if !ok {
		return
	}
	if _, several := call.Type().(*types.Tuple); !several {
		s.follow(call)
	}
	for _, user := range *call.Referrers() {
		if result, ok := user.(*ssa.Extract); ok && result.Index == index {
			s.follow(result)
		}
	}
}

func (s *spread) call(call *ssa.Call, list ssa.Value) {
	switch {
	case library.CallsBuiltin(call, "append"), library.KeepsOrder(&call.Call):
		s.follow(call)
	case library.Sorts(&call.Call):
		s.sorted = true
	default:
		for _, test := range s.comparisons {
			if test.at == call && !test.hasOptions && s.aboutObject(test) {
				s.compared = s.Flow.Where(call.Pos())
			}
		}
		for _, callee := range s.Flow.Callees(call) {
			if i := slices.Index(callee.Args, list); callee.Body != nil && i >= 0 && i < len(callee.Body.Params) {
				s.sorted = s.sorted || s.sortsAny(callee.Body, list.Type())
			}
		}
	}
}

// sortsAny reports whether a function sorts a list of type t.
func (s *spread) sortsAny(fn *ssa.Function, t types.Type) bool {
	return slices.ContainsFunc(s.Flow.Calls(fn), func(site ssa.CallInstruction) bool {
		return library.Sorts(site.Common()) && slices.ContainsFunc(site.Common().Args, func(arg ssa.Value) bool {
			return types.Identical(library.Unwrap(arg).Type().Underlying(), t.Underlying())
		})
	})
}

func (s *spread) store(store *ssa.Store) {
	field, ok := store.Addr.(*ssa.FieldAddr)
	if !ok {
		for _, load := range s.Flow.Readers(store) {
			s.follow(load)
		}
		return
	}
	if library.Method(field.X.Type(), "DeepCopyInto") == nil || library.IsType(field.X.Type(), library.MetaV1, "ListOptions") ||
		library.Method(field.X.Type(), "GetContinue") != nil {
		return
	}
	s.stored = true
	s.sorted = s.sorted || s.sortsAny(store.Parent(), store.Val.Type())
	for _, caller := range s.Flow.Callers(store.Parent()) {
		s.sorted = s.sorted || s.sortsAny(caller.Site.Parent(), store.Val.Type())
	}
	if i := slices.IndexFunc(s.mutations, func(edit object.Edit) bool { return edit.Store.At == store }); i >= 0 {
		s.compared = s.Flow.Where(ir.Pos(store))
	}
	place := s.Flow.PlaceAt(store.Addr, "*")
	for _, test := range s.comparisons {
		for _, side := range test.sides {
			if place.Within(s.Flow.PlaceAt(side, contents(side))) && s.Flow.Reaches(store, test.at) && !test.hasOptions {
				s.compared = s.Flow.Where(test.at.Pos())
			}
		}
	}
}
