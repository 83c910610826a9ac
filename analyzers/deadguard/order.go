package deadguard

import (
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/statuskit/statuskit/analyzers/internal/rule"
	"github.com/statuskit/statuskit/internal/model/compare"
	"github.com/statuskit/statuskit/internal/model/flow"
	"github.com/statuskit/statuskit/internal/model/ir"
	"github.com/statuskit/statuskit/internal/model/library"
	"github.com/statuskit/statuskit/internal/model/object"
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
			s := &spread{checker: c}
			if c.Flow.Forward(call, s.use); s.sorted || s.compared == "" && !s.stored {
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
	sorted   bool
	stored   bool // in a field of an API type
	compared ir.Line
}

// use notes what an instruction does with the list, and reports whether its result has the same order.
func (s *spread) use(instr ssa.Instruction, list ssa.Value) bool {
	switch instr := instr.(type) {
	case *ssa.Store:
		s.store(instr)
	case *ssa.BinOp: // on a list that was joined into a string
		_, constantX := instr.X.(*ssa.Const)
		_, constantY := instr.Y.(*ssa.Const)
		if instr.Op != token.ADD && !constantX && !constantY && len(s.Conds.Deps(instr).Readings) > 0 && s.Comparisons.Decides(instr) {
			s.compared = s.Flow.Where(instr.Pos())
		}
		return instr.Op == token.ADD
	case *ssa.Call:
		if test, ok := s.deep[instr]; ok && !test.HasOptions && s.Comparisons.AboutObject(test) {
			s.compared = s.Flow.Where(instr.Pos())
		}
		s.sorted = s.sorted || library.Sorts(&instr.Call) || slices.ContainsFunc(s.Flow.Callees(instr), func(call ir.Call) bool {
			return call.Body != nil && s.sortsAny(call.Body, list.Type())
		})
		return library.CallsBuiltin(instr, "append") || library.KeepsOrder(&instr.Call)
	}
	return false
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
	if !ok || library.Method(field.X.Type(), "DeepCopyInto") == nil || library.IsType(field.X.Type(), library.MetaV1, "ListOptions") ||
		library.Method(field.X.Type(), "GetContinue") != nil {
		return
	}
	s.stored = true
	s.sorted = s.sorted || s.Flow.OnSomePath(store, func(at ssa.Instruction) bool { return s.sortsAny(at.Parent(), store.Val.Type()) })
	if i := slices.IndexFunc(s.Effects.Mutations(), func(edit object.Edit) bool { return edit.Store.At == store }); i >= 0 {
		s.compared = s.Flow.Where(ir.Pos(store))
	}
	place := s.Flow.PlaceAt(store.Addr, "*")
	for _, test := range s.Comparisons.All() {
		for _, side := range test.Sides {
			if test.Form == compare.Deep && place.Within(s.Flow.PlaceAt(side, compare.Contents(side))) && s.Flow.Reaches(store, test.At) && !test.HasOptions {
				s.compared = s.Flow.Where(test.At.Pos())
			}
		}
	}
}
