package compare

import (
	"cmp"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/statuskit/statuskit/internal/model/condition"
	"github.com/statuskit/statuskit/internal/model/flow"
	"github.com/statuskit/statuskit/internal/model/ir"
	"github.com/statuskit/statuskit/internal/model/library"
	"github.com/statuskit/statuskit/internal/model/object"
)

// A Fate is what becomes of the order of a list, or of a text made from one.
type Fate struct {
	Sorted bool
	// Stored means that it is put in a field of an API type, and Template or Status where.
	Stored, Template, Status bool
	// Compared is a test for a change that sees it.
	Compared ir.Line
	// Filtered means that the loop adds only some entries, and Extends that it adds them to a given list.
	Filtered, Extends bool
}

func (f Fate) with(other Fate) Fate {
	return Fate{f.Sorted || other.Sorted, f.Stored || other.Stored, f.Template || other.Template, f.Status || other.Status, cmp.Or(f.Compared, other.Compared), f.Filtered, f.Extends}
}

// A spread is the fate of a value within its function and the callees, and the results that carry it on.
type spread struct {
	Fate
	Results []int
}

// spreadOf follows the order of a value forwards.
func (p *Package) spreadOf(start ssa.Value) spread {
	if known, ok := p.spreads[start]; ok {
		return known
	}
	p.spreads[start] = spread{} // for a recursive function
	var s spread
	seen := map[ssa.Value]bool{}
	for pending := []ssa.Value{start}; len(pending) > 0; pending = pending[1:] {
		if v := pending[0]; v != nil && !seen[v] && v.Referrers() != nil {
			seen[v] = true
			for _, use := range *v.Referrers() {
				pending = append(pending, p.carriers(&s, use, v)...)
			}
		}
	}
	p.spreads[start] = s
	return s
}

// carriers notes what an instruction does with v, and returns the values that take on its order.
func (p *Package) carriers(s *spread, use ssa.Instruction, v ssa.Value) []ssa.Value {
	switch use := use.(type) {
	case *ssa.Phi, *ssa.Slice, *ssa.MakeInterface, *ssa.ChangeType, *ssa.Convert:
		return []ssa.Value{use.(ssa.Value)}
	case *ssa.Return:
		if i := slices.Index(use.Results, v); !slices.Contains(s.Results, i) {
			s.Results = append(s.Results, i)
		}
	case *ssa.IndexAddr:
		if ir.IsLoopIndex(use.Index) {
			return p.accumulatedAfter(use)
		}
	case *ssa.Store:
		if use.Val != v {
			return nil
		}
		if element, ok := use.Addr.(*ssa.IndexAddr); ok {
			return []ssa.Value{element.X}
		}
		if _, digest := v.Type().Underlying().(*types.Array); digest {
			return append(p.flow.Readers(use), use.Addr) // it is sliced in place
		}
		s.Fate = s.with(p.fateIn(use, use.Addr, v))
		if field, ok := use.Addr.(*ssa.FieldAddr); ok && library.IsType(field.X.Type(), library.MetaV1, "LabelSelector") {
			return append(p.flow.Readers(use), field.X) // what holds the selector says where it is
		}
		return p.flow.Readers(use)
	case *ssa.MapUpdate:
		if use.Value != v {
			return nil
		}
		if held, ok := use.Map.(*ssa.UnOp); ok {
			s.Fate = s.with(p.fateIn(use, held.X, v))
		}
		return []ssa.Value{use.Map}
	case *ssa.BinOp:
		if use.Op == token.ADD {
			return []ssa.Value{use}
		}
		_, constantX := use.X.(*ssa.Const)
		_, constantY := use.Y.(*ssa.Const)
		if !constantX && !constantY && len(p.conds.Deps(use).Readings) > 0 && p.Decides(use) {
			s.Compared = p.flow.Where(use.Pos())
		}
	case *ssa.Call:
		return p.passed(s, use, v)
	}
	return nil
}

// accumulatedAfter returns what a loop over a list appends to others, in the same order.
func (p *Package) accumulatedAfter(element *ssa.IndexAddr) (lists []ssa.Value) {
	for _, site := range p.flow.Calls(element.Parent()) {
		if made, sofar := addition(site); made != nil && p.flow.Dominates(element, site) && p.flow.Reaches(site, element) && p.outlives(site, sofar, element.Block()) {
			lists = append(lists, made)
		}
	}
	return lists
}

func (p *Package) passed(s *spread, site *ssa.Call, v ssa.Value) (carriers []ssa.Value) {
	for _, test := range p.tests[site.Parent()] {
		if test.At == site && test.Form == Deep && !test.HasOptions && p.AboutObject(test) {
			s.Compared = p.flow.Where(site.Pos())
		}
	}
	s.Sorted = s.Sorted || library.Sorts(&site.Call)
	if callee := library.Callee(&site.Call); callee != nil && callee.Signature().Recv() != nil && library.IsPodPart(callee.Signature().Recv().Type()) {
		s.Stored, s.Template = true, s.Template || p.isForWorkload(site)
	}
	if made, _ := addition(site); made != nil {
		return []ssa.Value{made}
	}
	if library.KeepsOrder(&site.Call) {
		return []ssa.Value{site, library.DigestArray(&site.Call)}
	}
	for _, call := range p.flow.Callees(site) {
		i := slices.Index(call.Args, v)
		var inner []spread
		if call.Body != nil && i >= 0 && i < len(call.Body.Params) {
			inner = append(inner, p.spreadOf(call.Body.Params[i]))
			s.Sorted = s.Sorted || p.sortsAny(call.Body, v.Type())
		}
		for _, summary := range p.summaries.At(call) {
			if call.Body == nil && i >= 0 && i < len(summary.Takes) {
				inner = append(inner, summary.Takes[i])
			}
		}
		for _, taken := range inner {
			s.Fate = s.with(taken.Fate)
			for _, index := range taken.Results {
				carriers = append(carriers, ir.Result(site, index))
			}
		}
	}
	return carriers
}

// sortsAny reports whether a function sorts a list of type t.
func (p *Package) sortsAny(fn *ssa.Function, t types.Type) bool {
	return slices.ContainsFunc(p.flow.Calls(fn), func(site ssa.CallInstruction) bool {
		return library.Sorts(site.Common()) && slices.ContainsFunc(site.Common().Args, func(arg ssa.Value) bool {
			_, none := arg.(*ssa.Const)
			return !none && library.Elements(arg) == nil && types.Identical(library.Unwrap(arg).Type().Underlying(), t.Underlying())
		})
	})
}

// fateIn returns the fate of a value that is put in a field, or in the map that it holds.
func (p *Package) fateIn(store ssa.Instruction, address, v ssa.Value) (fate Fate) {
	field, ok := address.(*ssa.FieldAddr)
	if !ok || library.Method(field.X.Type(), "DeepCopyInto") == nil && library.Method(field.X.Type(), "DeepCopy") == nil ||
		library.IsType(field.X.Type(), library.MetaV1, "ListOptions") || library.Method(field.X.Type(), "GetContinue") != nil {
		return fate
	}
	place := p.flow.PlaceAt(address, "*")
	outer, inTemplate := field.X.(*ssa.FieldAddr)
	fate.Stored = true
	fate.Template = (library.IsPodPart(field.X.Type()) || inTemplate && library.IsPodTemplate(outer.X.Type())) && p.isForWorkload(store)
	fate.Status = condition.Of(field.X.Type()) != nil || object.IsStatus(field.X.Type()) || slices.ContainsFunc(p.flow.Trace(address, "", store), func(o flow.Origin) bool { return o.Path.Within(flow.Status) })
	fate.Sorted = p.flow.OnSomePath(store, func(at ssa.Instruction) bool {
		return p.sortsAny(at.Parent(), v.Type()) || slices.ContainsFunc(p.flow.DeclaredCallees(at.Parent()), func(callee *ssa.Function) bool {
			return !library.IsString(v.Type()) && !isTexts(v.Type()) && p.sortsAny(callee, v.Type())
		})
	})
	if slices.ContainsFunc(p.mutations, func(edit object.Edit) bool { return edit.Store.At == store && !p.conds.OnCreation(edit) }) {
		fate.Compared = p.flow.Where(ir.Pos(store))
	}
	for _, test := range p.tests[store.Parent()] {
		for _, side := range test.Sides {
			if test.Form == Deep && place.Within(p.flow.PlaceAt(side, Contents(side))) && p.flow.Reaches(store, test.At) && !test.HasOptions {
				fate.Compared = p.flow.Where(test.At.Pos())
			}
		}
	}
	return fate
}

func isTexts(t types.Type) bool {
	list, ok := t.Underlying().(*types.Slice)
	return ok && library.IsString(list.Elem())
}

// isForWorkload reports whether a part of a pod may be a template's. Pods and Jobs are made once.
func (p *Package) isForWorkload(instr ssa.Instruction) bool {
	near := func(is func(kind string) bool) bool {
		return p.flow.OnSomePath(instr, func(at ssa.Instruction) bool {
			for other := range ir.Instructions(at.Parent()) {
				if field, ok := other.(*ssa.FieldAddr); ok && is(library.TypeName(field.X.Type())) {
					return true
				}
			}
			return false
		})
	}
	return (near(library.IsWorkload) || !near(library.RunsPodsOnce)) && !p.flow.OnEveryPath(instr, p.isOnlyCreated)
}

// isOnlyCreated reports whether a function goes on from at to a Create, and to no other write.
func (p *Package) isOnlyCreated(at ssa.Instruction) bool {
	later := slices.DeleteFunc(slices.Clone(p.flow.Calls(at.Parent())), func(call ssa.CallInstruction) bool {
		return p.flow.Sent(call)&flow.PlainWrite == 0 || call != at && !p.flow.Reaches(at, call)
	})
	return len(later) > 0 && !slices.ContainsFunc(later, func(call ssa.CallInstruction) bool { return p.flow.ClientCall(call).Verb != library.Create })
}
