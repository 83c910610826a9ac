package pathcond

import (
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/statuskit/statuskit/internal/model/flow"
	"github.com/statuskit/statuskit/internal/model/ir"
	"github.com/statuskit/statuskit/internal/model/library"
	"github.com/statuskit/statuskit/internal/model/object"
)

// CondDeps is what the outcome of a test depends on.
type CondDeps struct {
	Readings []Reading
	// Opaque means that it also depends on something that the analysis cannot
	// see into, or on what the program remembers from earlier passes.
	Opaque bool
	// Inputs has what the callers supply.
	Inputs []Input
}

// A Reading is a look at a part of an object.
type Reading struct {
	Kind string // as object.KindName has it
	Path flow.Path
	Key  string // the constant key into a map, if there is one
	// Compared means that the part is compared with something that is no constant.
	Compared bool
}

// Concerns reports whether the object may be of the given kind.
func (r Reading) Concerns(kind string) bool { return r.Kind == "" || kind == "" || r.Kind == kind }

// An Input is a look at a part of a parameter.
type Input struct {
	Param ir.Param
	Path  flow.Path
	Mode  readMode
}

// A readMode is how a value is looked at.
type readMode struct {
	Key      string
	Compared bool
	// Presence means that only the choice of the value counts, not what it holds.
	Presence bool
}

type look struct {
	flow.Ref
	readMode
}

// A slice collects a deps by going backwards from a value.
type slice struct {
	CondDeps
	p          *Package
	summarized *ssa.Function // whose objects of unknown kind are left to its callers, if any
	seen       map[look]bool
	active     map[ssa.Value]bool
	found      map[Reading]bool
	inputs     map[Input]bool
}

func (p *Package) newSlice() *slice {
	return &slice{p: p, seen: map[look]bool{}, active: map[ssa.Value]bool{}, found: map[Reading]bool{}, inputs: map[Input]bool{}}
}

func (s *slice) input(input Input) {
	if !s.inputs[input] {
		s.inputs[input] = true
		s.Inputs = append(s.Inputs, input)
	}
}

func (s *slice) read(reading Reading) {
	if !s.found[reading] {
		s.found[reading] = true
		s.Readings = append(s.Readings, reading)
	}
}

func (s *slice) value(v ssa.Value, path flow.Path, m readMode) {
	l := look{flow.Ref{Value: v, Path: path}, m}
	if _, constant := v.(*ssa.Const); constant || s.seen[l] || s.active[v] || library.IsError(v.Type()) {
		return
	}
	s.seen[l], s.active[v] = true, true
	defer delete(s.active, v)

	if key := keyOf(v); key != "" {
		m.Key = key
	}
	place := s.p.flow.PlaceAt(v, path)
	if call, index := ir.CallOf(v); call != nil && m.Presence && path == "" && place.Root != v && library.Transfers(&call.Call) == nil {
		s.call(call, index, m) // it returns its argument or nil, and the choice is what counts
	}
	if place.Path.ExceedsDepth(place.Root.Type()) {
		return
	}
	param, isParam := place.Root.(*ssa.Parameter)
	part, inObject := object.PartOf(s.p.flow, v, path)
	switch {
	case isParam && param.Parent().Synthetic != "" && param.Parent().Parent() == nil:
		// The wrapper behind a method value has no callers to ask.
	case isParam && param.Parent() == s.summarized && part.Kind == nil:
		s.input(Input{s.p.flow.ParamOf(param), place.Path, m})
		s.Opaque = s.Opaque || !inObject && s.p.state[variableAt(place)]
	case inObject && (part.Path != flow.Whole || !m.Presence):
		s.read(Reading{object.KindName(part.Kind), flow.Path(strings.TrimSuffix(string(part.Path), "&")), m.Key, m.Compared})
	default:
		if !inObject {
			s.stored(place, m)
		}
		s.definition(place, m)
	}
}

// keyOf returns the constant with which v was looked up in a map, or "".
func keyOf(v ssa.Value) string {
	if extract, ok := v.(*ssa.Extract); ok {
		v = extract.Tuple
	}
	if lookup, ok := v.(*ssa.Lookup); ok {
		key, _ := library.StringConstant(lookup.Index)
		return key
	}
	return ""
}

// stored follows the assignments to a local variable, and the tests behind them.
func (s *slice) stored(place flow.Place, m readMode) {
	if !isLocal(place.Root) {
		s.Opaque = s.Opaque || s.p.state[variableAt(place)]
		return
	}
	s.filled(place.Root, m)
	for _, store := range s.p.stores[place.Root.Parent()][place.Root] {
		if !store.Place.Path.Overlaps(flow.Path(strings.TrimSuffix(string(place.Path), "&"))) || store.Cause == flow.Read {
			continue
		}
		definition, _ := place.Root.(ssa.Instruction)
		s.tests(store.At, definition)
		if store.Inner != store.At {
			s.tests(store.Inner, nil)
		}
		if rest, _ := place.Cut(store.Place); store.Value != nil {
			s.value(store.Value, rest, m)
		} else if site, ok := store.Inner.(ssa.CallInstruction); ok {
			s.arguments(site, m)
		}
	}
}

// filled follows what goes into a decoder's target, a hash or a buffer: the
// other arguments of the calls that take it and give nothing useful back.
func (s *slice) filled(target ssa.Value, m readMode) {
	if !flow.IsReference(target.Type()) || target.Referrers() == nil {
		return
	}
	for _, user := range *target.Referrers() {
		switch user := user.(type) {
		case *ssa.MakeInterface, *ssa.ChangeInterface:
			s.filled(user.(ssa.Value), m)
		case *ssa.Call:
			if !isAsked(user) && s.p.flow.Sent(user) == 0 && !library.Logs(&user.Call) {
				s.arguments(user, m)
			}
		}
	}
}

// isAsked reports whether a result of a call other than an error is used.
func isAsked(result ssa.Value) bool {
	return !library.IsError(result.Type()) && slices.ContainsFunc(*result.Referrers(), func(user ssa.Instruction) bool {
		extract, ok := user.(*ssa.Extract)
		return !ok || isAsked(extract)
	})
}

// tests follows the tests that decide instr and that come after since, if given.
func (s *slice) tests(instr, since ssa.Instruction) {
	for _, test := range s.p.Tests(instr) {
		if since == nil || since.Block().Dominates(test.If.Block()) {
			s.value(test.Cond, "", readMode{})
		}
	}
}

func (s *slice) definition(place flow.Place, m readMode) {
	switch v := place.Root.(type) {
	case *ssa.Parameter:
		s.input(Input{s.p.flow.ParamOf(v), place.Path, m})
	case *ssa.Phi:
		s.choice(v, place.Path, m)
	case *ssa.BinOp:
		s.operation(v, m)
	case *ssa.Call, *ssa.Extract:
		if call, index := ir.CallOf(v); call != nil {
			s.call(call, index, m)
		} else if _, assertion := v.(*ssa.Extract).Tuple.(*ssa.TypeAssert); !assertion {
			s.value(v.(*ssa.Extract).Tuple, "", m)
		}
	case *ssa.MakeClosure:
		for i := range v.Fn.(*ssa.Function).Signature.Results().Len() {
			s.result(v.Fn.(*ssa.Function), i)
		}
	case *ssa.UnOp, *ssa.Convert, *ssa.Index, *ssa.Next, *ssa.Range:
		for _, operand := range v.(ssa.Instruction).Operands(nil) {
			s.value(*operand, "", m)
		}
	}
}

// callers follows an input to each call of its function.
func (s *slice) callers(input Input) {
	param := s.p.flow.Parameter(input.Param)
	callers := s.p.flow.Callers(param.Parent())
	for _, call := range callers {
		if arg := call.Arg(param); arg != nil {
			s.value(arg, input.Path, input.Mode)
		}
	}
	// A flag from a caller that is out of view may well say "changed".
	s.Opaque = s.Opaque || library.IsBool(param.Type()) && len(callers) == 0
}

func (s *slice) bind(inputs []Input, hop ir.Hop, m readMode) {
	for _, input := range inputs {
		input.Mode.Compared = input.Mode.Compared || m.Compared
		if arg, bound := s.p.flow.Arg(hop, input.Param); !bound {
			s.input(input)
		} else if arg != nil {
			s.value(arg, input.Path, input.Mode)
		}
	}
}

// choice follows each value that a variable may have, and the tests that pick it.
func (s *slice) choice(phi *ssa.Phi, path flow.Path, m readMode) {
	if ir.IsLoopIndex(phi) {
		return
	}
	for i, edge := range phi.Edges {
		s.value(edge, path, m)
		pred := phi.Block().Preds[i]
		jump := ir.Last(pred)
		s.tests(jump, phi.Block().Idom().Instrs[0])
		if test, ok := jump.(*ssa.If); ok {
			s.value(test.Cond, "", readMode{})
		}
	}
}

func (s *slice) operation(op *ssa.BinOp, m readMode) {
	x, constantX := op.X.(*ssa.Const)
	y, constantY := op.Y.(*ssa.Const)
	m.Presence = constantX && x.IsNil() || constantY && y.IsNil()
	if op.Op == token.EQL || op.Op == token.NEQ {
		m.Compared = m.Compared || !constantX && !constantY && !s.withinOneObject(op)
	}
	s.value(op.X, "", m)
	s.value(op.Y, "", m)
}

// withinOneObject reports whether a comparison asks if an object's status has
// caught up with its spec, which is about readiness and not about a change.
func (s *slice) withinOneObject(op *ssa.BinOp) bool {
	x, _ := object.PartOf(s.p.flow, op.X, "")
	y, _ := object.PartOf(s.p.flow, op.Y, "")
	return s.p.flow.PlaceOf(op.X).Root == s.p.flow.PlaceOf(op.Y).Root && x.Kind == y.Kind &&
		(x.Path.Within(flow.Status) && y.Path.Within(flow.Spec) || x.Path.Within(flow.Spec) && y.Path.Within(flow.Status))
}

// result follows what a function returns, and the tests that pick the return.
func (s *slice) result(fn *ssa.Function, index int) {
	exits := s.p.flow.Exits(fn)
	if library.IsBool(fn.Signature.Results().At(index).Type()) {
		exits = ir.Returns(fn) // "false, and here is why" is an answer too
	}
	for _, ret := range exits {
		if len(exits) > 1 {
			s.tests(ret, nil)
		}
		result := ir.Returned(ret, index)
		s.value(result, "", readMode{Presence: holdsObjects(result.Type())})
	}
}

func holdsObjects(t types.Type) bool {
	if list, ok := t.Underlying().(*types.Slice); ok {
		t = list.Elem()
	}
	return library.IsObject(t)
}

func (s *slice) call(site *ssa.Call, index int, m readMode) {
	common := site.Common()
	if slot, ok := library.Inspected(common); ok {
		s.value(common.Args[slot.Arg], flow.Path(slot.Path), readMode{})
		return
	}
	if _, ok := library.ComparisonOf(common); ok {
		s.arguments(site, readMode{Compared: true})
		return
	}
	if s.p.flow.ClientCall(site).Verb.Reads() || library.ReadsCache(common) || library.Locks(common) {
		return
	}
	if library.Transfers(common) != nil || !s.callees(site, index, m) {
		s.Opaque = s.Opaque || library.Remembers(common) || library.ProductOf(common) == library.Clock || isFlag(site, index) && library.Callee(common) == nil
		s.arguments(site, m)
	}
}

func isFlag(site *ssa.Call, index int) bool {
	return library.IsBool(site.Call.Signature().Results().At(index).Type()) && library.CalleeName(&site.Call) == ""
}

// callees applies the summaries of what a call may run, and reports whether there are any.
func (s *slice) callees(site *ssa.Call, index int, m readMode) bool {
	found := false
	for _, call := range s.p.flow.Callees(site) {
		for _, summary := range s.p.summaries.At(call) {
			if found = true; index >= len(summary.Results) {
				continue // a recursive call of which nothing is known yet
			}
			deps := summary.Results[index]
			// A question about an object that always has one answer is a flag that is never raised.
			constant := len(deps.Readings)+len(deps.Inputs) == 0 && library.IsBool(site.Type()) && slices.ContainsFunc(call.Args, s.inObject)
			s.Opaque = s.Opaque || deps.Opaque || constant
			for _, reading := range deps.Readings {
				reading.Compared = reading.Compared || m.Compared
				s.read(reading)
			}
			s.bind(deps.Inputs, call.Hop(), m)
		}
	}
	return found
}

func (s *slice) inObject(v ssa.Value) bool {
	_, ok := object.PartOf(s.p.flow, v, "")
	return ok
}

func (s *slice) arguments(site ssa.CallInstruction, m readMode) {
	for _, arg := range library.Args(site.Common()) {
		if !library.IsType(arg.Type(), "context", "Context") {
			s.value(arg, "", m)
		}
	}
}
