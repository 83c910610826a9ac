package effect

import (
	"cmp"
	"fmt"
	"slices"
	"sync"

	"golang.org/x/tools/go/ssa"

	"github.com/statuskit/statuskit/internal/model/defaults"
	"github.com/statuskit/statuskit/internal/model/flow"
	"github.com/statuskit/statuskit/internal/model/ir"
	"github.com/statuskit/statuskit/internal/model/library"
	"github.com/statuskit/statuskit/internal/model/object"
)

// A Replacement is an assignment to a part of a stored object, on its way back to
// the server, that loses something which the old value had.
type Replacement struct {
	Path flow.Path
	// DropsKeys means that the part is a map that others add to, and that nothing
	// of the old one goes into the new.
	DropsKeys bool
	// Undoes is what others did to a workload that goes with the old value.
	Undoes Action
	// Gaps has the defaults that the new value lacks, if a mutate function assigns
	// it whatever the old one is.
	Gaps defaults.Gaps

	// Optional means that the one gap is the part itself, which gets an optional field of another object.
	Optional bool
	// Dispatched means that just some implementations of an interface may make it,
	// and Speculative that the one which is called may be another.
	Dispatched, Speculative bool
	// Screened means that a comparison of the project's own may keep it from the server.
	Screened bool
	// Read is where the object is read, unless it is that of a mutate function.
	Read ir.Line
}

// SharedMaps names the maps that others add their keys to.
var SharedMaps = map[flow.Path]string{
	flow.Labels:         "labels",
	flow.Annotations:    "annotations",
	templateAnnotations: "pod template's annotations",
}

// Mutations returns the edits that the package's mutate functions make to the live object.
func (p *Package) Mutations() []object.Edit { return p.mutations }

// Replacements returns those that the package makes before an Update or in a
// mutate function, and those that it offers to other packages.
func (p *Package) Replacements() []*Site[Replacement] { return p.replacements }

func (p *Package) findReplacements() {
	p.offered = ir.NewSummaries(importedPart(p, func(s *Summary) *[]Export[Replacement] { return &s.Replacements }))
	offers := map[*ssa.Function][]*Site[Replacement]{}
	p.offered.Solve(p.flow.Package, p.flow.Declared(), ir.Problem[[]Export[Replacement]]{
		Needs: p.flow.DeclaredCallees,
		Summarize: func(fn *ssa.Function) (exports *[]Export[Replacement]) {
			exports, offers[fn] = p.offer(fn)
			return exports
		},
		Claims: func(exports *[]Export[Replacement]) (claims []string) {
			for _, e := range *exports {
				claims = append(claims, fmt.Sprint(e.Where, e.Effect.Path))
			}
			return claims
		},
	})
	for _, fn := range p.flow.Functions {
		for _, request := range p.flow.Requests(fn) {
			if !request.Status && !request.DryRun && request.At == request.Inner && (request.Verb == library.Update || p.isDifference(request)) {
				p.addBeforeUpdate(request)
			}
		}
	}
	mutations, beforeUpdate := p.callbacks.Edits()
	p.mutations = append(object.Mutations(p.flow), mutations...)
	for _, edit := range p.mutations {
		p.addReplacements(edit, nil, nil)
	}
	for _, edit := range beforeUpdate {
		edit.OwnGuard = true
		p.addReplacements(edit, []flow.Origin{{Kind: flow.Unknown}}, nil)
	}
	outcomes := map[ir.Line][]Replacement{}
	for _, site := range p.replacements {
		outcomes[site.Where] = append(outcomes[site.Where], site.Outcomes...)
	}
	for _, fn := range p.flow.Declared() {
		p.replacements = append(p.replacements, offers[fn]...)
		for i, e := range *p.offered.Of(fn) {
			(*p.offered.Of(fn))[i].Earlier = slices.Concat(e.Earlier, outcomes[e.Where])
		}
	}
}

// isDifference reports whether a request is a patch that is worked out from a base. What the
// object has lost since then, the patch deletes.
func (p *Package) isDifference(request flow.Request) bool {
	call, ok := request.At.(ssa.CallInstruction)
	if !ok {
		return false
	}
	_, base := p.baseAt(call)
	return base.Root != nil
}

// offer returns what a function replaces in the objects that it is given.
func (p *Package) offer(fn *ssa.Function) (*[]Export[Replacement], []*Site[Replacement]) {
	var exports []Export[Replacement]
	var sites []*Site[Replacement]
	examples := map[flow.Path]int{}
	for _, edit := range object.Offered(p.flow, fn) {
		site := &Site[Replacement]{At: edit.Store.At}
		// Callers judge for themselves what is always assigned.
		if SharedMaps[edit.Path] != "" && edit.Store.Certain && slices.ContainsFunc(p.flow.Assigned(edit.Store, ""), func(o flow.Origin) bool { return o.Param() != nil }) {
			site.Exported = append(site.Exported, Replacement{Path: edit.Path, DropsKeys: true})
		}
		for _, e := range p.replacedBy(edit, nil) {
			site.Exported = append(site.Exported, e.Effect)
			if e.Via = append(slices.Clip(e.Via), p.flow.Where(ir.Pos(site.At))); examples[edit.Path] < maxExamples {
				examples[edit.Path]++
				exports = append(exports, e)
			}
		}
		if site.Exported != nil {
			sites = append(sites, site)
		}
	}
	return &exports, sites
}

// addBeforeUpdate adds what is replaced on a live object's way to an Update.
func (p *Package) addBeforeUpdate(request flow.Request) {
	ref := request.Object
	live := sync.OnceValue(func() []flow.Origin {
		return p.flow.Continue(p.conds.Ask(p.flow.Origins, ref.Value, ref.Path.Append(object.Identity), request.At))
	})
	fn, place := request.At.Parent(), p.flow.PlaceAt(ref.Value, ref.Path)
	if !slices.ContainsFunc(p.activityOf(fn).edits, func(e edit) bool { return mayLose(e.kind, e.Path) }) && !isResult(place) {
		return
	}
	for _, edit := range object.Edits(p.flow, fn, place, request.At) {
		if mayLose(object.KindName(edit.Kind), edit.Path) && !p.stillBuilt(edit) && slices.ContainsFunc(live(), flow.Origin.FromServer) {
			p.addReplacements(edit, live(), &request)
		}
	}
}

func isResult(place flow.Place) bool {
	call, _ := ir.CallOf(place.Root)
	return call != nil
}

// stillBuilt reports whether an edit is made to a new object, which only later
// takes on the live one's metadata.
func (p *Package) stillBuilt(edit object.Edit) bool {
	path, whole := edit.Store.Place.Path.CutSuffix(edit.Path)
	if !whole || edit.Store.Place.Root.Parent() != edit.Store.Inner.Parent() {
		return false
	}
	identity := p.flow.Origins(edit.Store.Place.Root, path.Append(object.Identity), edit.Store.Inner)
	return len(identity) > 0 && !slices.ContainsFunc(identity, func(o flow.Origin) bool { return o.Kind != flow.Built })
}

// addReplacements adds the sites of an edit. The live object has the given
// origins, or is that of a mutate function. The update is nil if it is out of view.
func (p *Package) addReplacements(edit object.Edit, live []flow.Origin, update *flow.Request) {
	read := slices.IndexFunc(live, func(o flow.Origin) bool {
		return o.FromServer() && (edit.Kind == nil || cmp.Or(object.KindRead(p.flow, o), edit.Kind) == edit.Kind)
	})
	for _, e := range p.replacedBy(edit, live) {
		r := e.Effect
		r.Dispatched, r.Speculative = edit.Dispatched(), edit.Speculative(p.flow)
		r.Screened = len(r.Gaps) > 0 && (edit.OwnGuard || p.skippedWhenSteady(edit))
		if r.Undoes == Restart && !p.answersRestart(edit, update) {
			r.Undoes = NoAction
		}
		if read >= 0 {
			r.Read = live[read].Where
		}
		p.replacements = append(p.replacements, &Site[Replacement]{
			At: edit.Store.At, Store: edit.Store, Where: e.Where, Via: e.Via, Earlier: e.Earlier, Outcomes: []Replacement{r},
		})
	}
}

// replacedBy returns what an edit loses. The values in view here count if they
// can. Otherwise only the callee can tell under which conditions it makes the edit.
func (p *Package) replacedBy(edit object.Edit, live []flow.Origin) []Export[Replacement] {
	mayDrop := SharedMaps[edit.Path] != "" && !p.knownEmpty(edit)
	mayLack := sync.OnceValue(func() bool { return live == nil && !p.IsGuarded(edit) })
	store := edit.Store
	own := Export[Replacement]{Effect: Replacement{Path: edit.Path}, Where: p.flow.WhereStored(store)}
	if !store.Direct() {
		own.Via = []ir.Line{own.Where}
	}
	seesKeys, seesGaps := store.Direct() || store.Certain, store.Direct() || store.Certain && edit.Kind != nil
	own.Effect.DropsKeys = seesKeys && mayDrop && !p.keepsOld(edit, live)
	if seesGaps && p.takesDefaults(edit) && mayLack() {
		own.Effect.Gaps = p.gapsAssigned(edit)
	}
	if field, ok := p.defaults.FilledIn(edit.Part); ok && (store.Value != nil || store.Certain && !store.Nested()) && mayLack() && p.assignsOptional(edit) {
		own.Effect.Gaps, own.Effect.Optional = defaults.Gaps{{Field: field}}, true
	}
	if seesGaps {
		own.Effect.Undoes = p.undoneBy(edit, live)
	}
	all := []Export[Replacement]{own}
	if site, ok := store.At.(ssa.CallInstruction); ok && !seesGaps {
		for _, call := range p.flow.Callees(site) {
			for _, exports := range p.offered.At(call) {
				for _, e := range *exports {
					if e.Effect.Path != edit.Path || len(edit.Later(p.flow)) > 0 {
						continue
					}
					if e.Effect.DropsKeys = e.Effect.DropsKeys && mayDrop && !seesKeys; !mayLack() {
						e.Effect.Gaps = nil
					}
					if p.conds.OnCreation(edit) {
						e.Effect.Undoes = NoAction
					}
					all = append(all, e)
				}
			}
		}
	}
	return slices.DeleteFunc(all, func(e Export[Replacement]) bool {
		return !e.Effect.DropsKeys && e.Effect.Undoes == NoAction && len(e.Effect.Gaps) == 0
	})
}
