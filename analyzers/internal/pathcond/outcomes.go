package pathcond

import (
	"go/token"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/statuskit/statuskit/analyzers/internal/flow"
	"github.com/statuskit/statuskit/analyzers/internal/ir"
	"github.com/statuskit/statuskit/analyzers/internal/library"
	"github.com/statuskit/statuskit/analyzers/internal/object"
)

// ErrorTest returns the error that a branch tests, or nil, and whether it is
// known to be an error on this outcome.
func ErrorTest(b ir.Branch) (err ssa.Value, failed bool) {
	if tested, isNil := b.NilTest(); tested != nil && library.IsError(tested.Type()) {
		return tested, !isNil
	}
	if call, ok := b.Cond.(*ssa.Call); ok && len(call.Call.Args) > 0 && library.IsError(call.Call.Args[0].Type()) {
		return call.Call.Args[0], b.Truth
	}
	return nil, false
}

// Failed reports whether at runs only if the call returned an error.
func (p *Package) Failed(call, at ssa.Instruction) bool {
	return slices.ContainsFunc(p.flow.DominatingConds(at), func(b ir.Branch) bool {
		err, failed := ErrorTest(b)
		return failed && slices.ContainsFunc(p.resultsIn(err, b.If), func(made ssa.Instruction) bool { return made == call })
	})
}

// AfterNotFound reports whether at runs only if something was not found.
func (p *Package) AfterNotFound(at ssa.Instruction) bool {
	return slices.ContainsFunc(p.flow.DominatingConds(at), func(b ir.Branch) bool {
		call, ok := b.Cond.(*ssa.Call)
		return ok && b.Truth && library.CalleeName(&call.Call) == library.APIErrors+".IsNotFound"
	})
}

// A Query is Origins or DataDeps of the flow analysis.
type Query func(ssa.Value, flow.Path, ssa.Instruction) []flow.Origin

// Ask answers a query, except that a request that is known to have failed has
// left its object as it was.
func (p *Package) Ask(query Query, v ssa.Value, path flow.Path, at ssa.Instruction) []flow.Origin {
	var origins []flow.Origin
	for _, o := range query(v, path, at) {
		if request, ok := p.failedRequest(o, at); ok {
			origins = append(origins, p.Ask(query, request.Object.Value, request.Object.Path.Append(o.Path), request.At)...)
		} else {
			origins = append(origins, o)
		}
	}
	return origins
}

func (p *Package) failedRequest(o flow.Origin, at ssa.Instruction) (flow.Request, bool) {
	call, ok := o.Value.(*ssa.Call)
	if !ok || o.Kind != flow.Response || !p.flow.Dominates(call, at) || !p.Failed(call, at) {
		return flow.Request{}, false
	}
	for _, request := range p.flow.Requests(call.Parent()) {
		if request.At == call && request.Inner == call && request.InPlace && request.Object.Value != nil {
			return request, true
		}
	}
	return flow.Request{}, false
}

// resultsIn returns the calls whose error a value may be.
func (p *Package) resultsIn(err ssa.Value, at ssa.Instruction) []ssa.Instruction {
	var calls []ssa.Instruction
	for _, o := range p.flow.Origins(err, "", at) {
		if call, ok := o.Value.(*ssa.Call); ok {
			calls = append(calls, call)
		}
	}
	return calls
}

// IsEmpty reports whether a constant is nil, "" or 0.
func IsEmpty(c *ssa.Const) bool {
	return c.Value == nil || c.Value.ExactString() == `""` || c.Value.ExactString() == "0"
}

// Emptied returns the value that is nil, "" or of no length on this outcome, or nil.
func Emptied(b ir.Branch) ssa.Value {
	test, ok := b.Cond.(*ssa.BinOp)
	if !ok {
		return nil
	}
	bound, ok := test.Y.(*ssa.Const)
	if !ok {
		return nil
	}
	isOne := bound.Value != nil && bound.Value.ExactString() == "1"
	switch test.Op {
	case token.EQL, token.LEQ:
		ok = IsEmpty(bound) && b.Truth
	case token.NEQ, token.GTR:
		ok = IsEmpty(bound) && !b.Truth
	case token.LSS, token.GEQ:
		ok = isOne && b.Truth == (test.Op == token.LSS)
	default:
		ok = false
	}
	if !ok {
		return nil
	}
	if call, ok := test.X.(*ssa.Call); ok {
		if library.CallsBuiltin(call, "len") {
			return call.Call.Args[0]
		}
	}
	return test.X
}

// stamps lists what tells an object that is stored from one that is not yet.
var stamps = []flow.Path{flow.Metadata + ".CreationTimestamp", flow.Metadata + ".UID", flow.ResourceVersion}

// OnCreation reports whether an edit depends on whether the object exists yet.
func (p *Package) OnCreation(edit object.Edit) bool {
	sites := edit.Sites()
	return slices.ContainsFunc(slices.Concat(sites, p.flow.RunSites(sites[0].Parent())), p.AfterNotFound) ||
		slices.ContainsFunc(p.Conditions(edit), func(r Reading) bool { return slices.ContainsFunc(stamps, r.Path.Within) })
}

// Conditions returns the looks at objects of its kind that an edit depends on.
// A test that ends in an error only validates, and is left out.
func (p *Package) Conditions(edit object.Edit) []Reading {
	var readings []Reading
	for _, at := range edit.Sites() {
		for _, test := range p.Tests(at) {
			if !avoidsQuietly(test) {
				continue
			}
			for _, reading := range p.Of(test.Cond).Readings {
				if reading.Concerns(object.KindName(edit.Kind)) {
					readings = append(readings, reading)
				}
			}
		}
	}
	return readings
}

func avoidsQuietly(test ir.Branch) bool {
	other := Otherwise(test)
	if len(other.Preds) > 1 {
		return true
	}
	ret, ok := other.Instrs[len(other.Instrs)-1].(*ssa.Return)
	if !ok || len(ret.Results) == 0 {
		return true
	}
	result := ir.Returned(ret, len(ret.Results)-1)
	_, isNil := result.(*ssa.Const)
	return isNil || !library.IsError(result.Type())
}
