package pathcond

import (
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/statuskit/statuskit/internal/model/flow"
	"github.com/statuskit/statuskit/internal/model/ir"
	"github.com/statuskit/statuskit/internal/model/library"
	"github.com/statuskit/statuskit/internal/model/object"
)

// Failed reports whether at runs only if the call returned an error.
func (p *Package) Failed(call, at ssa.Instruction) bool {
	return slices.ContainsFunc(p.At(at), func(c Cond) bool {
		return c.Fails() && c.X.Value != nil && slices.ContainsFunc(p.flow.Origins(c.X.Value, c.X.Path, c.If), func(o flow.Origin) bool {
			made, ok := o.Value.(*ssa.Call)
			return ok && made == call
		})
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
	for _, request := range p.flow.RequestsAt(call) {
		if request.Inner == call && request.InPlace && request.Object.Value != nil {
			return request, true
		}
	}
	return flow.Request{}, false
}

// stamps lists what tells an object that is stored from one that is not yet.
var stamps = []flow.Path{flow.Metadata + ".CreationTimestamp", flow.Metadata + ".UID", flow.ResourceVersion}

// OnCreation reports whether an edit depends on whether the object exists yet.
func (p *Package) OnCreation(edit object.Edit) bool {
	sites := edit.Sites()
	return slices.ContainsFunc(slices.Concat(sites, p.flow.RunSites(sites[0].Parent())), func(at ssa.Instruction) bool { return p.Implies(at, NotFound) }) ||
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
			for _, reading := range p.Deps(test.Cond).Readings {
				if reading.Concerns(object.KindName(edit.Kind)) {
					readings = append(readings, reading)
				}
			}
		}
	}
	return readings
}

func avoidsQuietly(test ir.Branch) bool {
	other := test.Other().Taken()
	if len(other.Preds) > 1 {
		return true
	}
	ret, ok := ir.Last(other).(*ssa.Return)
	if !ok || len(ret.Results) == 0 {
		return true
	}
	result := ir.Returned(ret, len(ret.Results)-1)
	_, isNil := result.(*ssa.Const)
	return isNil || !library.IsError(result.Type())
}
