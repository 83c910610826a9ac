package condition

import (
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/statuskit/statuskit/internal/model/flow"
	"github.com/statuskit/statuskit/internal/model/library"
)

// prose reads a message. Only the clocks, JSON and parameters that are printed
// into it matter. That is less than its data dependences: the text of an error does
// not show the object that the failed call was given.
func (m *Model) prose(v ssa.Value, path flow.Path, at ssa.Instruction) Values {
	p := printed{m: m, seen: map[ssa.Value]bool{}}
	p.read(v, path, at)
	return p.values
}

type printed struct {
	m      *Model
	seen   map[ssa.Value]bool
	values Values
}

func (p *printed) read(v ssa.Value, path flow.Path, at ssa.Instruction) {
	if elements := library.Elements(v); path == "[]" && elements != nil {
		for _, element := range elements {
			p.operand(element, at)
		}
		return
	}
	origins := p.m.flow.Origins(v, path, at)
	t := path.TypeIn(v.Type())
	isText := t != nil && library.IsString(t)
	// A time that may also be the stored one is recorded once.
	if t != nil && isTime(t) && slices.ContainsFunc(origins, func(o flow.Origin) bool { return o.Kind == flow.Clock }) &&
		slices.ContainsFunc(origins, func(o flow.Origin) bool { return o.Kind == flow.Parameter || o.Kind.FromServer() }) {
		return
	}
	for _, o := range origins {
		switch value := valueOf(o); {
		case value.Kind == flow.Clock || value.Kind == flow.JSON || value.Kind == flow.Parameter:
			p.values = p.values.with(value)
		case (o.Kind == flow.Computed || o.Kind == flow.ErrorText) && o.Value != nil && !p.seen[o.Value]:
			p.seen[o.Value] = true
			p.computation(o.Value, isText)
		}
	}
}

func (p *printed) computation(v ssa.Value, isText bool) {
	switch v := v.(type) {
	case *ssa.BinOp:
		if v.Op < token.LAND { // arithmetic, not a comparison
			p.operand(v.X, v)
			p.operand(v.Y, v)
		}
	case *ssa.Convert:
		p.read(v.X, "", v)
	case *ssa.Call:
		callee := library.Callee(&v.Call)
		if callee != nil && callee.Name() != "Error" && !prints(callee) {
			if isText {
				p.helper(v)
			}
			return
		}
		for _, arg := range library.Args(&v.Call) {
			p.operand(arg, v)
		}
	}
}

// helper adds what a function of the project prints into its text.
func (p *printed) helper(site *ssa.Call) {
	for _, call := range p.m.flow.Callees(site) {
		var prints Values
		for _, s := range p.m.summaries.At(call) {
			prints = prints.with(s.Prints...)
		}
		for _, v := range prints {
			if v.Kind != flow.Parameter {
				p.values = p.values.with(v)
			} else if v.Param < len(call.Args) {
				p.read(call.Args[v.Param], v.Path, site)
			}
		}
	}
}

// describeText learns the clocks and JSON in the text that a function returns.
// Of its parameters only times are kept, or every formatter would need a fact.
func (b *body) describeText(s *Summary) {
	if results := b.fn.Signature.Results(); results.Len() == 0 || !library.IsString(results.At(0).Type()) {
		return
	}
	for _, ret := range b.flow.Exits(b.fn) {
		for _, v := range b.prose(ret.Results[0], "", ret) {
			if v.Kind != flow.Parameter || isTime(b.fn.Params[v.Param].Type()) || library.IsType(b.fn.Params[v.Param].Type(), "time", "Duration") {
				s.Prints = s.Prints.with(v)
			}
		}
	}
}

func (p *printed) operand(v ssa.Value, at ssa.Instruction) {
	v = library.Unwrap(v)
	switch v.Type().Underlying().(type) {
	case *types.Slice:
		p.read(v, "[]", at)
		p.read(v, "", at)
	case *types.Basic, *types.Interface:
		p.read(v, "", at)
	default:
		if isTime(v.Type()) {
			p.read(v, inner(v.Type()), at)
		}
	}
}

// prints reports whether a function's result shows its arguments.
func prints(fn *types.Func) bool {
	switch library.PathOf(fn) {
	case "fmt", "strconv", "time", "math", "errors", "k8s.io/apimachinery/pkg/util/duration":
		return true
	case "strings":
		return fn.Name() == "Join" || strings.HasPrefix(fn.Name(), "Trim")
	}
	return false
}
