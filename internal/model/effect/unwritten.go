package effect

import (
	"fmt"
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

// A Parting is a change to a given object's status that a function leaves to its caller to
// write, along with an error or a constant answer:
//
//	setReady(w, metav1.ConditionFalse, "NoSecret")
//	return err
type Parting struct {
	Param  int
	Path   flow.Path // from the parameter to the object
	Result int       // the one that says so
	Empty  bool      // it is then nil or false, and not an error or true
	Where  ir.Line
}

// A looseEnd is a change to a status, as one function sees it.
type looseEnd struct {
	at     ssa.Instruction
	object flow.Place
	field  flow.Path
	where  ir.Line
	stop   ssa.Value // the result of at that comes with the change, if it is a Parting
	empty  bool      // and it is nil or false
	change *flow.Store
}

func (p *Package) findPartings() {
	p.partings = ir.NewSummaries(importedPart(p, func(s *Summary) *[]Parting { return &s.Partings }))
	p.partings.Solve(p.flow.Package, p.flow.Declared(), ir.Problem[[]Parting]{
		Needs:     p.flow.DeclaredCallees,
		Summarize: p.partingsOf,
		Claims: func(all *[]Parting) (claims []string) {
			for _, e := range *all {
				claims = append(claims, fmt.Sprint(e.Param, e.Path, e.Result, e.Empty))
			}
			return claims
		},
	})
}

func (p *Package) partingsOf(fn *ssa.Function) *[]Parting {
	var all []Parting
	for _, end := range p.looseEnds(fn) {
		param, _ := end.object.Root.(*ssa.Parameter)
		if param == nil || end.object.Path.ExceedsDepth(param.Type()) {
			continue
		}
		for result := range fn.Signature.Results().Len() {
			for _, empty := range []bool{false, true} {
				parting := Parting{slices.Index(fn.Params, param), end.object.Path, result, empty, end.where}
				isKnown := func(known Parting) bool { known.Where = end.where; return known == parting }
				if !slices.ContainsFunc(all, isKnown) && p.alwaysAnswers(end, result, empty) && p.isLastUse(end) {
					all = append(all, parting)
				}
			}
		}
	}
	return &all
}

// looseEnds returns the changes of a function to the status of an object, and the partings of its callees.
func (p *Package) looseEnds(fn *ssa.Function) (ends []looseEnd) {
	for _, change := range p.flow.Stores(fn) {
		holder, _, inStatus := strings.Cut(string(change.Place.Path), string(flow.Status))
		place := flow.Place{Root: change.Place.Root, Path: flow.Path(holder)}
		if inStatus && change.Cause == flow.Assigned && change.At == change.Inner && change.Place.Within(place.Append(flow.Status)) && p.flow.Sent(change.At) == 0 &&
			object.KindAt(flow.Ref{Value: place.Root, Path: place.Path}) != nil {
			field, _ := change.Place.Cut(place)
			ends = append(ends, looseEnd{change.At, place, field, p.flow.Where(ir.Pos(change.At)), nil, false, change})
		}
	}
	for _, site := range p.flow.Calls(fn) {
		for _, call := range p.flow.Callees(site) {
			for _, partings := range p.partings.At(call) {
				for _, e := range *partings {
					if stop := ir.ResultOf(site, e.Result); stop != nil && e.Param < len(call.Args) && !call.Callback {
						ends = append(ends, looseEnd{site, p.objectAt(call.Args[e.Param], e.Path, site), flow.Status, e.Where, stop, e.Empty, nil})
					}
				}
			}
		}
	}
	return ends
}

// objectAt names the object at v.path, by the variable that it is if a scope holds one.
func (p *Package) objectAt(v ssa.Value, path flow.Path, at ssa.Instruction) flow.Place {
	if origins := p.flow.Origins(v, path, at); path != "" && len(origins) == 1 && !origins[0].Copied {
		if _, local := origins[0].Value.(*ssa.Alloc); local && origins[0].Path == "" || origins[0].Param() != nil {
			return flow.Place{Root: origins[0].Value, Path: origins[0].Path}
		}
	}
	return p.flow.PlaceAt(v, path)
}

// neverWritten returns, for each object that a function reads and keeps to itself,
// the changes to its status after which nothing is written and nothing looks at it.
func (p *Package) neverWritten(fn *ssa.Function) []Omission {
	var all []Omission
	taken := map[ssa.Value][]Omission{}
	for _, end := range p.looseEnds(fn) {
		root := end.object.Root
		if _, given := root.(*ssa.Parameter); given || end.object.Path != "" || root.Parent() != fn || object.Kind(root.Type()) == nil ||
			slices.ContainsFunc(taken[root], func(o Omission) bool {
				return o.At == end.at || o.Cause == NeverWritten && p.flow.Reaches(o.At, end.at)
			}) {
			continue
		}
		if !p.isLastUse(end) || !slices.ContainsFunc(p.flow.Origins(root, object.Identity, end.at), flow.Origin.FromServer) {
			continue
		}
		omission := Omission{Cause: NeverWritten, At: end.at, Change: end.change}
		if end.stop != nil {
			// One deferred write cures every step.
			omission.Cause, omission.Partner = CutShort, end.where
			omission.Doubtful = slices.ContainsFunc(taken[root], func(o Omission) bool { return o.Cause == CutShort })
		}
		all, taken[root] = append(all, omission), append(taken[root], omission)
	}
	return all
}

// everyBlockAfter reports whether a test holds for each block that can start after a change, given the answer that comes with it.
func (p *Package) everyBlockAfter(end looseEnd, holds func(*ssa.BasicBlock) bool) bool {
	seen := map[*ssa.BasicBlock]bool{}
	for pending := []*ssa.BasicBlock{end.at.Block()}; len(pending) > 0; pending = pending[1:] {
		for i, next := range pending[0].Succs {
			if seen[next] || len(pending[0].Succs) == 2 && p.contradicts(ir.BranchTo(pending[0], i), end) {
				continue
			}
			if next == end.at.Block() {
				end.stop = nil // the next round has an answer of its own
			}
			if seen[next], pending = true, append(pending, next); !holds(next) {
				return false
			}
		}
	}
	return true
}

// contradicts reports whether an outcome needs another answer than the one that comes with a change.
func (p *Package) contradicts(outcome ir.Branch, end looseEnd) bool {
	tested, isNil := outcome.NilTest()
	return end.stop != nil && (outcome.Cond == end.stop && outcome.Truth == end.empty || tested != nil && isNil != end.empty && p.holds(tested, end.stop, outcome.If))
}

// holds reports whether v is a result, or a variable that was last given it.
func (p *Package) holds(v, result ssa.Value, at ssa.Instruction) bool {
	if load, ok := v.(*ssa.UnOp); ok && v != result {
		stores := p.flow.Reaching(load.X, "*", at)
		return len(stores) == 1 && stores[0].Value == result
	}
	return v == result
}

// alwaysAnswers reports whether one result is an error or true, or else empty, at each return after a change.
func (p *Package) alwaysAnswers(end looseEnd, result int, empty bool) bool {
	stops := func(block *ssa.BasicBlock) bool {
		ret, ok := ir.Last(block).(*ssa.Return)
		if !ok {
			return true
		}
		if isCaptured(ret.Results[result]) {
			return false // a deferred function may change it
		}
		answer := ir.Returned(ret, result)
		switch constant, isConstant := answer.(*ssa.Const); {
		case library.IsError(answer.Type()):
			return !empty && (answer == end.stop || p.flow.Fails(ret) && !mayForgive(answer))
		case isConstant && library.IsBool(answer.Type()):
			return (constant.Value.ExactString() == "false") == empty
		case isConstant:
			return empty && constant.IsNil()
		}
		return answer == end.stop && empty == end.empty
	}
	// Most changes lead on to a plain success, which takes no walk to see.
	goesOn := func(exit *ssa.Return) bool { return p.flow.Reaches(end.at, exit) && !stops(exit.Block()) }
	if end.stop == nil && slices.ContainsFunc(p.flow.Exits(end.at.Parent()), goesOn) {
		return false
	}
	return stops(end.at.Block()) && p.everyBlockAfter(end, stops)
}

// mayForgive reports whether an error has gone through a function that may make it nil, as IgnoreNotFound does.
func mayForgive(err ssa.Value) bool {
	call, _ := ir.CallOf(err)
	return call != nil && !library.MakesError(&call.Call) && !strings.Contains(library.CalleeName(&call.Call), "errors.Wrap") &&
		slices.ContainsFunc(call.Call.Args, func(arg ssa.Value) bool { return library.IsError(arg.Type()) })
}

func isCaptured(result ssa.Value) bool {
	load, ok := result.(*ssa.UnOp)
	if !ok {
		return false
	}
	variable, ok := load.X.(*ssa.Alloc)
	return ok && variable.Heap
}

// mirrorsServer reports whether a change only copies what a write has just stored.
func (p *Package) mirrorsServer(change *flow.Store) bool {
	return change != nil && slices.ContainsFunc(p.flow.Assigned(change, ""), func(o flow.Origin) bool {
		return o.Kind == flow.Response && o.Path.Within(flow.Status) && strings.HasSuffix(string(change.Place.Path), string(o.Path))
	})
}

// isLastUse reports whether nothing in its function can take a change to the server.
func (p *Package) isLastUse(end looseEnd) bool {
	fn, root := end.at.Parent(), end.object.Root
	// Most changes have a write just after them, which keeps a long function from being read for each.
	after := map[*ssa.BasicBlock]bool{}
	sends := func(instr ssa.Instruction) bool { return p.flow.Sent(instr) != 0 }
	if slices.ContainsFunc(end.at.Block().Instrs[p.flow.IndexOf(end.at)+1:], sends) || !p.everyBlockAfter(end, func(block *ssa.BasicBlock) bool {
		after[block] = true
		return !slices.ContainsFunc(block.Instrs, sends)
	}) {
		return false
	}
	if p.conds.Implies(end.at, pathcond.Deleting) || p.mirrorsServer(end.change) {
		return false
	}
	isLater := func(instr ssa.Instruction) bool {
		_, deferred := instr.(*ssa.Defer)
		return deferred || after[instr.Block()] || instr.Block() == end.at.Block() && p.flow.Dominates(end.at, instr)
	}
	changers, holders := map[ssa.Instruction]bool{}, map[ssa.Value]bool{}
	for _, store := range p.flow.Stores(fn) {
		if store.Place.Root == root && store.Cause == flow.Escaped && (end.stop == nil || store.At != end.at) {
			return false
		}
		changers[store.At] = changers[store.At] || store.Place.Root == root && store.Cause == flow.Assigned
	}
	sees := func(v ssa.Value) bool {
		place := p.flow.PlaceOf(v)
		return holders[place.Root] && (place.Path == "" || place.Path == "*") ||
			place.Root == root && flow.Path(strings.TrimSuffix(string(place.Path), "&")).Overlaps(end.object.Path+end.field)
	}
	// In this order, a holder is known before its uses.
	for _, instr := range flatMap(fn.DomPreorder(), func(block *ssa.BasicBlock) []ssa.Instruction { return block.Instrs }) {
		later := isLater(instr)
		rolledBack := p.flow.Sent(instr)&flow.StatusWrite != 0 && instr != end.at && p.conds.Failed(instr, end.at)
		if later && sends(instr) || rolledBack {
			return false
		}
		if !slices.ContainsFunc(instr.Operands(nil), func(operand *ssa.Value) bool { return *operand != nil && sees(*operand) }) {
			continue
		}
		switch instr := instr.(type) {
		case *ssa.MakeClosure, *ssa.Defer, *ssa.Go, *ssa.Return, *ssa.Send, *ssa.Phi:
			return false
		case *ssa.Store:
			if element, ok := instr.Addr.(*ssa.IndexAddr); ok && ir.IsVariadic(element.X) && !library.IsObject(instr.Val.Type()) {
				continue // it is printed
			}
			if !sees(instr.Val) || sees(instr.Addr) && !holders[p.flow.PlaceOf(instr.Addr).Root] {
				continue
			}
			refers := flow.IsReference(instr.Val.Type()) || holders[p.flow.PlaceOf(instr.Val).Root]
			if scope, local := p.flow.PlaceOf(instr.Addr).Root.(*ssa.Alloc); refers && !later && local && scope.Parent() == fn && !ir.IsVariadic(scope) {
				holders[scope] = true
			} else if later || refers {
				return false
			}
		case *ssa.BinOp, *ssa.Range, *ssa.MapUpdate:
			if later && !changers[instr] {
				return false
			}
		case *ssa.Call:
			if _, builtin := instr.Call.Value.(*ssa.Builtin); builtin {
				continue
			}
			if later && !changers[instr] && !library.Announces(&instr.Call) {
				return false
			}
			for i := range instr.Call.Signature().Results().Len() {
				if result := ir.Result(instr, i); result != nil && mayHold(result.Type()) {
					holders[result] = true
				}
			}
		}
	}
	return true
}

// mayHold reports whether a result of type t may keep an object, as a scope or a patch helper does.
func mayHold(t types.Type) bool {
	if element := flow.Path("[]").TypeIn(t); element != nil {
		t = element
	}
	_, basic := library.Underlying(t).(*types.Basic)
	return !basic && !library.IsError(t) && !library.IsResult(t) && !library.IsObject(t) && library.Method(t, "DeepCopy") == nil && !library.IsType(t, "github.com/go-logr/logr", "Logger")
}
