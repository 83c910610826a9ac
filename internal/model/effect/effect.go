// Package effect says what the functions of a package do to Kubernetes objects,
// and under which conditions.
//
// An effect starts at an instruction, its Site, and is lifted from call to call.
// Each hop replaces parameters by arguments and adds what the tests around the
// call say. What arrives at a root is an outcome of the site, and a rule is a
// filter over outcomes. An effect is plain data, so it crosses packages as it is.
package effect

import (
	"go/types"
	"iter"
	"sync"

	"golang.org/x/tools/go/ssa"

	"github.com/statuskit/statuskit/internal/model/conflict"
	"github.com/statuskit/statuskit/internal/model/defaults"
	"github.com/statuskit/statuskit/internal/model/flow"
	"github.com/statuskit/statuskit/internal/model/ir"
	"github.com/statuskit/statuskit/internal/model/object"
	"github.com/statuskit/statuskit/internal/model/pathcond"
)

// A Summary has the effects of a function that its callers take on.
type Summary struct {
	Writes       []Export[Write]
	Patches      []Export[Patch]
	Replacements []Export[Replacement]
	Callbacks    []object.Callback
	Partings     []Parting
}

// A Package knows the effects of one package.
type Package struct {
	flow      *flow.Package
	conds     *pathcond.Package
	conflicts *conflict.Package
	defaults  *defaults.Finder
	imports   Imports

	activities map[*ssa.Function]*activity
	situations map[ssa.Instruction]*situation
	senders    map[sendersKey][]ssa.Instruction

	writes           *table[Write]
	patches          *table[Patch]
	conditionSetters func() map[string][]string
	// unsent is worked out when a rule asks, as no other package needs it.
	unsent func() ([]*Site[Unsent], []*ssa.Function)

	callbacks    object.Callbacks
	mutations    []object.Edit
	replacements []*Site[Replacement]
	offered      ir.Summaries[[]Export[Replacement]]
	partings     ir.Summaries[[]Parting]
}

// Imports tells what is known of the functions of other packages.
type Imports struct {
	Summaries func(*types.Func) []*Summary
	// Handled reports whether an interface method is among its package's HandledMethods.
	Handled func(*types.Func) bool
}

// New works out the effects of a package.
func New(f *flow.Package, conds *pathcond.Package, conflicts *conflict.Package, finder *defaults.Finder, imports Imports) *Package {
	p := &Package{
		flow:       f,
		conds:      conds,
		conflicts:  conflicts,
		defaults:   finder,
		imports:    imports,
		activities: map[*ssa.Function]*activity{},
		situations: map[ssa.Instruction]*situation{},
		senders:    map[sendersKey][]ssa.Instruction{},
	}
	p.callbacks = object.FindCallbacks(f, importedPart(p, func(s *Summary) *[]object.Callback { return &s.Callbacks }))
	p.writes = solve(f.Package, writes{p})
	p.writes.prepareExports(Write.atWorst)
	p.conditionSetters = sync.OnceValue(p.findConditionSetters)
	p.patches = solve(f.Package, patches{p})
	p.patches.prepareExports(Patch.atWorst)
	p.unsent = sync.OnceValues(func() ([]*Site[Unsent], []*ssa.Function) {
		sites := unsent{p}.solve()
		return sites, f.Exhausted
	})
	p.findReplacements()
	p.findPartings()
	return p
}

// Writes returns the updates, patches and applies that the package sends, itself
// or through other packages.
func (p *Package) Writes() []*Site[Write] { return p.writes.sites }

// Unsent returns the calls that take an object and ignore changes to a part of it.
func (p *Package) Unsent() []*Site[Unsent] {
	sites, exhausted := p.unsent()
	for _, fn := range exhausted {
		p.flow.NoteExhausted(fn) // for each rule that asks, and not only the first
	}
	return sites
}

// Export returns the summary of a function for other packages, or nil if it is empty.
func (p *Package) Export(fn *ssa.Function) *Summary {
	s := &Summary{Writes: p.writes.exports(fn), Patches: p.patches.exports(fn), Replacements: *p.offered.Of(fn), Callbacks: p.callbacks.Of(fn), Partings: *p.partings.Of(fn)}
	if len(s.Writes)+len(s.Patches)+len(s.Replacements)+len(s.Callbacks)+len(s.Partings) == 0 {
		return nil
	}
	return s
}

// imported yields the summaries of the functions of other packages that a call may run.
func (p *Package) imported(site ssa.CallInstruction) iter.Seq2[ir.Call, *Summary] {
	return func(yield func(ir.Call, *Summary) bool) {
		for _, call := range p.flow.Callees(site) {
			if call.Body != nil || call.Callee == nil {
				continue
			}
			for _, s := range p.imports.Summaries(call.Callee) {
				if !yield(call, s) {
					return
				}
			}
		}
	}
}

// importedPart picks one part of the summaries of other packages.
func importedPart[S any](p *Package, part func(*Summary) *S) func(*types.Func) []*S {
	return func(fn *types.Func) (all []*S) {
		for _, s := range p.imports.Summaries(fn) {
			all = append(all, part(s))
		}
		return all
	}
}

// A Slot is a part of a parameter: what an effect leaves to the callers.
type Slot struct {
	Param ir.Param
	Path  flow.Path
}

// slotOf reports whether an origin is a part of a parameter that callers can be asked about.
func (p *Package) slotOf(o flow.Origin) (Slot, bool) {
	if o.Param() == nil || o.Path.ExceedsDepth(o.Value.Type()) {
		return Slot{}, false
	}
	return Slot{p.flow.ParamOf(o.Param()), o.Path}, true
}

// bind reports whether a hop fills a slot, and with what. The Value is nil if that is not known.
func (p *Package) bind(slot Slot, hop ir.Hop) (flow.Ref, bool) {
	arg, bound := p.flow.Arg(hop, slot.Param)
	return flow.Ref{Value: arg, Path: slot.Path}, bound
}

// supplied returns all that the package puts in a slot, by any call or through a struct field.
func (p *Package) supplied(slot Slot) []flow.Origin {
	return p.flow.Continue([]flow.Origin{{Kind: flow.Parameter, Value: p.flow.Parameter(slot.Param), Path: slot.Path}})
}

func flatMap[In, E any](inputs []In, each func(In) []E) []E {
	var all []E
	for _, in := range inputs {
		all = append(all, each(in)...)
	}
	return all
}
