package condition

import (
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/statuskit/statuskit/internal/model/flow"
	"github.com/statuskit/statuskit/internal/model/ir"
	"github.com/statuskit/statuskit/internal/model/library"
)

// call adds the effects of what a call runs.
func (b *body) call(site ssa.CallInstruction) {
	callee, args := library.Callee(site.Common()), library.Args(site.Common())
	if helper, ok := library.ConditionHelperOf(callee); ok {
		b.helper(site, helper)
		return
	}
	if callee != nil && callee.Name() == "SetConditions" && len(args) == 2 && OfList(args[1].Type()) != nil && !callee.Signature().Variadic() {
		b.replace(site, args[0], args[1], "")
		return
	}
	if library.Copies(site.Common()) {
		return // one that is written by hand does nothing else either
	}
	if len(args) > 0 && OfList(args[0].Type()) != nil {
		b.listCall(site)
	}
	b.compares |= b.comparedBy(site)
	for _, call := range b.flow.Callees(site) {
		for _, s := range b.summaries.At(call) {
			b.compares |= s.Compares
			for _, e := range s.Effects {
				b.lift(e, call)
			}
		}
	}
	// Looking the type up in a set, or folding its case, is a search too.
	if v := site.Value(); v != nil && library.IsBool(v.Type()) && b.Callee(site).empty() {
		for _, arg := range args {
			b.keyedBy(site, arg)
		}
	}
}

// listCall notes what append and package slices do to a list as a whole.
func (b *body) listCall(site ssa.CallInstruction) {
	if strings.Contains(library.CalleeName(site.Common()), "slices.Delete") {
		b.shortens = true
		for _, predicate := range b.flow.FunctionsIn(site.Common().Args[1]) {
			b.deletions[predicate] = site
		}
	}
	if !library.CallsBuiltin(site, "append") || library.Elements(site.Common().Args[1]) != nil {
		return
	}
	list, more := site.Common().Args[0], site.Common().Args[1]
	if _, spliced := list.(*ssa.Slice); spliced {
		b.shortens = b.shortens || library.Elements(list) == nil
	} else if holder, _ := b.destination(site.Value()); holder != nil && (b.list(more, "", site).Fresh() || b.isVariadic(more)) {
		// The elements have effects of their own, where they are made.
		b.add(site, Effect{Op: Set, Traits: Appends, Type: unknown, Kind: b.KindOf(list), List: b.list(list, "", site)})
	}
}

// lift adds a callee's effect with the arguments filled in. An effect on each
// element of a variadic parameter becomes one for each argument.
func (b *body) lift(e Effect, call ir.Call) {
	if len(e.Type) == 1 && e.Type.Open() && strings.HasPrefix(string(e.Type[0].Path), "[]") && e.Type[0].Param < len(call.Args) {
		if elements := library.Elements(call.Args[e.Type[0].Param]); elements != nil {
			for _, element := range elements {
				b.liftWith(e, call, e.Type[0].Param, element)
			}
			return
		}
	}
	b.liftWith(e, call, -1, nil)
}

func (b *body) liftWith(e Effect, call ir.Call, spread int, element ssa.Value) {
	inherited := call.Body != nil && !e.Type.Open() && !e.Status.Open() && !e.From.Open()
	named := e.Type.Open() && !e.Is(hazards)
	for _, r := range e.readers() {
		var filled Values
		for _, v := range *r.values {
			switch rest, ofElement := v.Path.Cut("[]"); {
			case v.Kind != flow.Parameter:
				filled = filled.with(v)
			case v.Param < 0 || v.Param >= len(call.Args):
				filled = filled.with(unknown...)
			case v.Param == spread && ofElement:
				filled = filled.with(r.read(b.Model, element, rest, call.Site)...)
			default:
				filled = filled.with(r.read(b.Model, call.Args[v.Param], v.Path, call.Site)...)
			}
		}
		*r.values = filled
	}
	if e.From.Any(flow.LiveRead) {
		e.Traits, e.From = e.Traits|Carries, nil
	}
	if named {
		e.Where, e.entry = b.flow.Where(ir.Pos(call.Site)), call.Site
	}
	if e.entry == nil {
		e.entry = call.Site
	}
	b.uses = append(b.uses, Use{Effect: e, At: call.Site, Inherited: inherited})
}

var helperOps = map[library.ConditionOp]Op{
	library.SetCondition: Set, library.RemoveCondition: Remove, library.RestoreTimes: Restore,
	library.FindCondition: Test, library.CopyCondition: Test, library.TestCondition: Test,
}

// helper adds the effect of a library call.
func (b *body) helper(site ssa.CallInstruction, helper library.ConditionHelper) {
	b.compares |= helperSummary(helper).Compares
	e := Effect{Op: helperOps[helper.Op], Type: unknown}
	if helper.Type != "" {
		e.Type = constantOf(helper.Type)
	}
	if helper.Status != "" {
		e.Status = constantOf(helper.Status)
	}
	var wholes []ssa.Value
	args := library.Args(site.Common())
	for i, role := range helper.Args[:min(len(helper.Args), len(args))] {
		switch arg := args[i]; role {
		case library.HolderArg:
			b.readHolder(&e, arg, site)
		case library.TypeArg:
			e.Type = b.word(arg, "", site)
		case library.StatusArg:
			e.Status = b.word(arg, "", site)
		case library.ReasonArg:
			e.Reason = b.word(arg, "", site)
		case library.MessageArg:
			message := printed{m: b.Model, seen: map[ssa.Value]bool{}}
			for _, part := range args[i:] {
				message.operand(part, site)
			}
			e.Message = message.values
		case library.WholeArg:
			if wholes = library.Elements(arg); wholes == nil {
				wholes = []ssa.Value{arg}
			}
		}
	}
	if helper.Generated && e.Op == Set {
		b.add(site, Effect{Op: Restore, Traits: KeepsTime})
	}
	if helper.Removes != "" {
		b.add(site, Effect{Op: Remove, Type: constantOf(helper.Removes), Kind: e.Kind})
	}
	if helper.Summary != "" {
		b.add(site, Effect{Op: Set, Traits: KeepsTime | Timeless, Type: constantOf(helper.Summary), Status: unknown, Kind: e.Kind, List: e.List})
	}
	if helper.Metav1 {
		e.Shape = standard
	}
	switch {
	case e.Op == Test && e.Status != nil:
		e.Traits = Narrow
	case e.Op == Set:
		if e.Traits = KeepsTime; helper.IgnoresTime {
			e.Traits |= Timeless
		}
		if helper.Initial {
			e.Traits |= Initial
		}
		if e.Status == nil {
			e.Status = unknown
		}
	}
	for _, whole := range wholes {
		b.readCondition(&e, whole, site)
		if helper.SetsGeneration {
			e.Generation = nil
		}
		b.add(site, e)
	}
	if wholes == nil {
		b.add(site, e)
	}
}

// readHolder fills in the list from a value that is or has one.
func (b *body) readHolder(e *Effect, holder ssa.Value, at ssa.Instruction) {
	holder = library.Unwrap(holder)
	e.Kind, e.List = b.KindOf(holder), unknown
	if path, ok := ListIn(holder.Type()); ok {
		e.List, e.Shape = b.list(holder, path, at), b.shapeOf(OfList(path.TypeIn(holder.Type())))
	}
}

func helperSummary(helper library.ConditionHelper) *Summary {
	s := &Summary{Compares: Type}
	switch helper.Op {
	case library.FindCondition:
		s.Finds = FindsEntry
	case library.CopyCondition:
		s.Finds = FindsCopy
	case library.SetCondition:
		s.Compares |= Status | Reason | Message
	case library.TestCondition:
		if helper.Status != "" || slices.Contains(helper.Args, library.StatusArg) {
			s.Compares |= Status
		}
	}
	return s
}
