package compare

import (
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/statuskit/statuskit/internal/model/effect"
	"github.com/statuskit/statuskit/internal/model/flow"
	"github.com/statuskit/statuskit/internal/model/ir"
	"github.com/statuskit/statuskit/internal/model/library"
	"github.com/statuskit/statuskit/internal/model/pathcond"
)

// An unordered is a result that a function makes in map order.
type unordered struct {
	Result  int
	Where   ir.Line
	Via     []ir.Line
	Earlier []Fate
}

// Unordered returns the lists and texts that the package makes in map order, or gets from another that does.
func (p *Package) Unordered() []*effect.Site[Fate] { return p.unordered }

func (p *Package) findUnordered() {
	for _, fn := range p.flow.Functions {
		seen := map[ssa.Value]bool{} // a buffer takes many writes
		for instr := range ir.Instructions(fn) {
			if made := p.madeInMapOrder(instr); made != nil && !seen[made] {
				seen[made] = true
				p.follow(&effect.Site[Fate]{At: instr, Where: p.flow.Where(ir.Pos(instr))}, made, p.additionKind(instr))
			}
		}
		for _, site := range p.flow.Calls(fn) {
			for _, call := range p.flow.Callees(site) {
				for _, s := range p.summaries.At(call) {
					for _, given := range s.Gives {
						if call.Body == nil {
							p.follow(&effect.Site[Fate]{At: site, Where: given.Where, Via: given.Via, Earlier: given.Earlier}, ir.ResultOf(site, given.Result), Fate{Filtered: given.Earlier[0].Filtered, Extends: given.Earlier[0].Extends})
						}
					}
				}
			}
		}
		if len(p.flow.ExportedAs(fn)) > 0 {
			p.describeParams(fn)
		}
	}
}

// describeParams tells other packages what a function does with the order of its arguments.
func (p *Package) describeParams(fn *ssa.Function) {
	s := p.summaries.Of(fn)
	for i, param := range fn.Params {
		if _, list := param.Type().Underlying().(*types.Slice); !list && !library.IsString(param.Type()) {
			continue
		}
		if taken := p.spreadOf(param); taken.Fate != (Fate{}) || len(taken.Results) > 0 {
			s.Takes = append(append(s.Takes, make([]spread, i-len(s.Takes))...), taken)
		}
	}
}

// follow gives a site the fate of its value, in its function and in those that it is returned to.
func (p *Package) follow(site *effect.Site[Fate], made ssa.Value, fate Fate) {
	type result struct {
		fn    *ssa.Function
		index int
	}
	var exported []result
	seen := map[result]bool{}
	for pending := []ssa.Value{made}; len(pending) > 0; pending = pending[1:] {
		if pending[0] == nil {
			continue
		}
		s, fn := p.spreadOf(pending[0]), pending[0].Parent()
		fate = fate.with(s.Fate)
		for _, index := range s.Results {
			if r := (result{fn, index}); !seen[r] && !s.Sorted {
				if seen[r] = true; len(p.flow.ExportedAs(fn)) > 0 {
					exported = append(exported, r)
				}
				for _, call := range p.flow.Callers(fn) {
					pending = append(pending, ir.ResultOf(call.Site, index))
				}
			}
		}
	}
	fate.Status = fate.Status && !p.comparesInAnyOrder()
	site.Outcomes = []Fate{fate}
	for _, r := range exported {
		if s := p.summaries.Of(r.fn); len(s.Gives) < maxGives {
			site.Exported = []Fate{{Stored: true, Template: true}}
			s.Gives = append(s.Gives, unordered{r.index, site.Where, append(slices.Clip(site.Via), p.flow.Where(ir.Pos(site.At))), append(slices.Clip(site.Earlier), fate)})
		}
	}
	p.unordered = append(p.unordered, site)
}

// additionKind says how an instruction in a loop over a map adds to its list.
func (p *Package) additionKind(adds ssa.Instruction) (fate Fate) {
	fate.Filtered = slices.ContainsFunc(p.conds.Tests(adds), func(test ir.Branch) bool {
		more, isHeader := test.Cond.(*ssa.Extract)
		if isHeader {
			_, isHeader = more.Tuple.(*ssa.Next)
		}
		return !isHeader && p.flow.Reaches(adds, test.If) && p.conds.Classify(test).Pred != pathcond.Iterating
	})
	call, ok := adds.(*ssa.Call)
	if !ok {
		return fate
	}
	_, list, inner := p.additionInHelper(call)
	if inner != nil {
		fate.Filtered = fate.Filtered || len(p.conds.Tests(inner)) > 0
	} else if library.CallsBuiltin(call, "append") {
		list = call.Call.Args[0]
	}
	fate.Extends = list != nil && slices.ContainsFunc(p.flow.Origins(list, "", call), func(o flow.Origin) bool { return o.FromServer() || o.Param() != nil })
	return fate
}

// comparesInAnyOrder reports whether the package has a comparison that sorts first, which may guard its status.
func (p *Package) comparesInAnyOrder() bool {
	return slices.ContainsFunc(p.flow.Functions, func(fn *ssa.Function) bool {
		return slices.ContainsFunc(p.flow.Calls(fn), func(site ssa.CallInstruction) bool { return library.IgnoresOrder(site.Common()) })
	})
}

// maxGives is how many causes of disorder in one function other packages learn of.
const maxGives = 8

// madeInMapOrder returns the list or text that an instruction puts together in map order, or nil.
func (p *Package) madeInMapOrder(instr ssa.Instruction) ssa.Value {
	var made, sofar ssa.Value
	switch instr := instr.(type) {
	case *ssa.Call:
		if library.ListsMap(&instr.Call) {
			return instr
		}
		if made, sofar = addition(instr); made == nil && p.flow.Reaches(instr, instr) {
			made, sofar, _ = p.additionInHelper(instr)
		}
	case *ssa.BinOp:
		if _, grows := instr.X.(*ssa.Phi); grows && instr.Op == token.ADD && library.IsString(instr.Type()) {
			made, sofar = instr, instr.X
		}
	case *ssa.Store:
		if element, ok := instr.Addr.(*ssa.IndexAddr); ok && ir.IsLoopIndex(element.Index) {
			made, sofar = element.X, element.X
			if counter, ok := element.Index.(*ssa.Phi); !ok || !slices.ContainsFunc(counter.Block().Instrs, isNext) {
				return nil
			}
		}
	}
	if _, keyed := sofar.(*ssa.Lookup); made == nil || keyed {
		return nil
	}
	// Under a test of the key, a loop adds no more than one element.
	outcomes := p.flow.DominatingConds(instr)
	for _, test := range outcomes {
		if more, ok := test.Cond.(*ssa.Extract); ok {
			if next, ok := more.Tuple.(*ssa.Next); ok && !next.IsString && test.Truth && p.flow.Reaches(instr, next) {
				isEntry := p.flow.PlaceOf(sofar).Within(p.flow.PlaceAt(next.Iter.(*ssa.Range).X, "[]"))
				if p.outlives(instr, sofar, test.Taken()) && !isEntry && !picksOne(outcomes, next) {
					return made
				}
				break
			}
		}
	}
	return nil
}

// addition returns what a call makes by adding to a list or a buffer, and what it adds to.
func addition(site ssa.CallInstruction) (made, sofar ssa.Value) {
	if call, ok := site.(*ssa.Call); ok && library.CallsBuiltin(call, "append") {
		if head, ok := call.Call.Args[0].(*ssa.Slice); ok && head.High != nil && library.Elements(call.Call.Args[1]) == nil {
			return nil, nil // append(list[:i], list[i+1:]...) removes
		}
		return call, call.Call.Args[0]
	}
	buffer := library.BufferWritten(site.Common())
	return buffer, buffer
}

// additionInHelper is addition for a call of a function that appends to what it is given. It also returns that append.
func (p *Package) additionInHelper(site *ssa.Call) (made, sofar ssa.Value, adds ssa.Instruction) {
	for _, call := range p.flow.Callees(site) {
		if call.Body == nil {
			continue
		}
		for _, inner := range p.flow.Calls(call.Body) {
			longer, list := addition(inner)
			if _, keyed := list.(*ssa.Lookup); longer == nil || longer == list || keyed {
				continue
			}
			param, given := p.flow.PlaceOf(list).Root.(*ssa.Parameter)
			if !given || param.Parent() != call.Body || call.Arg(param) == nil {
				continue
			}
			if s := p.spreadOf(longer); len(s.Results) > 0 && !s.Sorted {
				longer = ir.Result(site, s.Results[0])
			}
			return longer, call.Arg(param), inner
		}
	}
	return nil, nil, nil
}

func isNext(instr ssa.Instruction) bool {
	_, ok := instr.(*ssa.Next)
	return ok
}

// outlives reports whether what an instruction adds to lasts across the rounds of the loop with that body.
func (p *Package) outlives(adds ssa.Instruction, sofar ssa.Value, body *ssa.BasicBlock) bool {
	root := p.flow.PlaceOf(sofar).Root
	if made, ok := root.(ssa.Instruction); !ok || !body.Dominates(made.Block()) {
		return true
	}
	phi, ok := root.(*ssa.Phi)
	isOwn := func(o flow.Origin) bool { return o.Value == adds.(ssa.Value) }
	_, isValue := adds.(ssa.Value)
	return ok && isValue && slices.ContainsFunc(p.flow.Origins(phi, "", adds), isOwn) && carriedBy(body.Idom(), phi, map[*ssa.Phi]bool{})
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
