package flow

import (
	"cmp"
	"fmt"
	"go/types"
	"math"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/statuskit/statuskit/internal/model/ir"
	"github.com/statuskit/statuskit/internal/model/library"
)

// A Summary is what a function does with values, in terms of its parameters. It
// stands in for the body at each call.
// Parameters count the receiver.
type Summary struct {
	Results  [][]entry // for each result; the first entry is the result itself
	Stores   []storeSummary
	Requests []requestSummary
	Writes   Writes
	Reads    bool // from the server or a cache
}

// Writes is a set of kinds of write.
type Writes uint8

// The kinds of write.
const (
	PlainWrite Writes = 1 << iota
	StatusWrite
)

// An entry gives the sources of one part of a value.
type entry struct {
	Path    Path
	Sources []source
}

// A source is an Origin without the SSA.
type source struct {
	Kind       Kind
	Param      int // of a Parameter; or of a ClientRead's client, -1 if that is none
	Path       Path
	ClientPath Path
	Copied     bool
	Derived    bool
	Literal    string
	Where      ir.Line

	mixed bool // computed by a library from all its arguments
}

type storeSummary struct {
	Param       int
	Path        Path
	Within      Path // see Store.within
	Cause       Cause
	Key         string
	Certain     bool
	Overwritten bool
	Where       ir.Line
	Sources     []source
}

// A storeKey is what the stores that a summary lists as one have in common.
type storeKey struct {
	param        int
	path, within Path
	cause        Cause
	overwritten  bool
}

func (s storeSummary) key() storeKey {
	return storeKey{s.Param, s.Path, s.Within, s.Cause, s.Overwritten}
}

type requestSummary struct {
	Param     int
	Path      Path
	Verb      library.Verb
	Status    bool
	DryRun    bool
	InPlace   bool
	Copied    bool
	Refreshed bool
	OwnBase   bool
	BaseParam int // -1 if callers do not supply the base of a patch
	BasePath  Path
	Where     ir.Line
}

// A use is a summary with the arguments of one call.
type use struct {
	*Summary
	args    []ssa.Value
	library bool // the summary is from the tables
}

// summariesAt returns the summaries of what a call may run.
func (p *Package) summariesAt(site ssa.CallInstruction) []use {
	uses, ok := p.uses[site]
	if ok {
		return uses
	}
	if s := p.librarySummary(site); s != nil {
		uses = []use{{s, library.Args(site.Common()), true}}
	} else {
		for _, call := range p.Callees(site) {
			// A callback differs from caller to caller, and a closure's effects
			// are counted where it is passed.
			if !call.Callback && call.Callee != nil {
				for _, s := range p.summaries.At(call) {
					uses = append(uses, use{Summary: s, args: call.Args})
				}
			}
		}
	}
	p.uses[site] = uses
	return uses
}

// unresolved reports whether a call goes to code that the analysis would follow
// if it knew which: a function value, or a project's interface.
func (p *Package) unresolved(site ssa.CallInstruction) bool {
	call := site.Common()
	if _, builtin := call.Value.(*ssa.Builtin); builtin || len(p.summariesAt(site)) > 0 || slices.ContainsFunc(p.Callees(site), ir.Call.Local) {
		return false
	}
	if call.IsInvoke() {
		return p.InProject(call.Method.Pkg())
	}
	return library.CalleeName(call) == "" || p.Invoked(site) != call.Value || call.StaticCallee() == nil && len(p.Callees(site)) > 0
}

// needs returns the functions that a walk in fn can lead into: its callees, and
// those that bind the receivers of the method values that it calls.
func (p *Package) needs(fn *ssa.Function) []*ssa.Function {
	needed := p.DeclaredCallees(fn)
	for call := range p.CallsWithin(fn) {
		if len(call.Args) > 0 && !call.Callback && call.Args[0].Parent() != nil && ir.Outermost(call.Args[0].Parent()) != fn {
			needed = append(needed, ir.Outermost(call.Args[0].Parent()))
		}
	}
	return needed
}

// summarize sums up a declared function with its closures.
func (p *Package) summarize(fn *ssa.Function) *Summary {
	if p.effects[fn] != nil {
		p.forget(fn)
	}
	for _, part := range ir.WithClosures(fn) {
		p.effectsOf(part) // walks in any of them rely on the stores of all
	}
	p.allowance = stepsPerSummary * MaxSteps
	s := &Summary{Stores: p.summariseStores(fn), Requests: p.summariseRequests(fn), Writes: p.effectsOf(fn).writes}
	s.Reads = slices.ContainsFunc(p.Calls(fn), p.Reads)
	for i, result := range slices.Collect(fn.Signature.Results().Variables()) {
		s.Results = append(s.Results, p.summariseResult(fn, i, result.Type()))
	}
	p.allowance, p.answers = math.MaxInt, map[question]answer{} // few are asked for again
	return s
}

// forget drops what was learnt of a function from earlier summaries of its callees.
func (p *Package) forget(fn *ssa.Function) {
	for _, part := range ir.WithClosures(fn) {
		delete(p.effects, part)
		for instr := range ir.Instructions(part) {
			if v, ok := instr.(ssa.Value); ok {
				delete(p.places, v)
			}
			if site, ok := instr.(ssa.CallInstruction); ok {
				delete(p.uses, site)
			}
		}
	}
}

func (s *Summary) claims() []string {
	claims := []string{fmt.Sprint(s.Writes, s.Reads)}
	add := func(about string, sources []source) {
		for _, from := range sources {
			from.Where = ""
			claims = append(claims, fmt.Sprint(about, from))
		}
	}
	for i, entries := range s.Results {
		for _, e := range entries {
			add(fmt.Sprint(i, e.Path), e.Sources)
		}
	}
	for _, store := range s.Stores {
		claims = append(claims, fmt.Sprint(store.key(), store.Certain, store.Key))
		add(fmt.Sprint(store.key()), store.Sources)
	}
	for _, request := range s.Requests {
		request.Where = ""
		claims = append(claims, fmt.Sprint(request))
	}
	return claims
}

func (p *Package) summariseResult(fn *ssa.Function, index int, t types.Type) []entry {
	if library.IsError(t) {
		return nil
	}
	return p.describe(fn, t, "", func(w *walk, path Path) {
		for _, ret := range p.Exits(fn) {
			w.follow(ret.Results[index], path, ret, trail{})
		}
	})
}

// describe lists the sources of a value and of each part that the code assigns.
// The value lies at base in something of type t.
func (p *Package) describe(fn *ssa.Function, t types.Type, base Path, start func(w *walk, path Path)) []entry {
	survey := p.newWalk(inside)
	survey.keeps = func(part Path) bool { return p.crossesCalls(t, base.Append(part)) }
	start(survey, "")
	var entries []entry
	for _, path := range append([]Path{""}, survey.finish().parts...) {
		w := p.newWalk(through)
		start(w, path)
		entries = append(entries, entry{path, p.sourcesOf(fn, w.finish().origins)})
	}
	return entries
}

func (p *Package) sourcesOf(fn *ssa.Function, origins []Origin) []source {
	var sources []source
	for _, o := range origins {
		s := source{Kind: o.Kind, Path: o.Path, Copied: o.Copied, Derived: o.Derived, Literal: o.Literal, Where: o.Where}
		switch o.Kind {
		case Parameter:
			if s.Param = slices.Index(fn.Params, o.Param()); s.Param < 0 || o.Path.ExceedsDepth(o.Value.Type()) {
				s = source{Kind: Unknown, Derived: o.Derived}
			}
		case ClientRead:
			if s.Param = -1; !o.Derived {
				s = p.clientReadSource(fn, o, s)
			}
		case Built, Constant, Computed, Global:
			if o.Derived {
				continue
			}
		}
		if s.Kind == Computed || s.Kind == Unknown {
			s.Path = ""
		}
		sources = append(sources, s)
	}
	return condense(sources)
}

func (p *Package) summariseStores(fn *ssa.Function) []storeSummary {
	var stores []storeSummary
	index := map[storeKey]int{}
	var fates map[*Store]fate
	described := map[Origin]int{}
	for _, store := range p.Stores(fn) {
		targets, within := p.Targets(store), store.within
		// The function has put another object in its parameter's field, and fills that.
		if root, ok := store.Place.Root.(*ssa.Parameter); ok && store.Cause != Assigned && len(targets) == 1 && targets[0].Kind == Built {
			targets = []Origin{{Kind: Parameter, Value: root, Path: store.Place.Path}}
			_, within = store.reference()
		}
		for _, target := range targets {
			param := slices.Index(fn.Params, target.Param())
			if param < 0 || target.Copied || !p.crossesCalls(target.Value.Type(), target.Path) {
				continue
			}
			if fates == nil {
				fates = p.fatesOf(fn)
			}
			certain := fates[store].certain && len(targets) == 1
			entries := []entry{{Sources: []source{{Kind: Unknown}}}}
			if described[target]++; described[target] <= describedStores || store.hasParts() {
				entries = p.describe(fn, target.Value.Type(), target.Path, func(w *walk, path Path) { w.intoStore(store, path, store.Inner, trail{}) })
			}
			for _, e := range entries {
				k := storeKey{param, target.Path.Append(e.Path), within.Append(e.Path), store.Cause, !fates[store].lasts}
				i, ok := index[k]
				if !ok {
					i, index[k] = len(stores), len(stores)
					stores = append(stores, storeSummary{Param: param, Path: k.path, Within: k.within, Cause: k.cause, Key: store.Key, Overwritten: k.overwritten, Where: p.WhereStored(store)})
				}
				if stores[i].Key != store.Key {
					stores[i].Key = ""
				}
				stores[i].Certain = stores[i].Certain || certain
				stores[i].Sources = append(stores[i].Sources, e.Sources...)
			}
		}
	}
	stores = withoutHeldSpecs(stores)
	for i := range stores {
		stores[i].Sources = condense(stores[i].Sources)
	}
	slices.SortStableFunc(stores, func(a, b storeSummary) int { return cmp.Compare(len(a.Path), len(b.Path)) })
	return stores
}

func (p *Package) summariseRequests(fn *ssa.Function) []requestSummary {
	var requests []requestSummary
	seen := map[requestSummary]bool{}
	for _, r := range p.Requests(fn) {
		if r.Object.Value == nil {
			continue
		}
		for _, o := range p.Origins(r.Object.Value, r.Object.Path, r.Inner) {
			param := slices.Index(fn.Params, o.Param())
			if param < 0 || o.Path.ExceedsDepth(o.Value.Type()) {
				continue
			}
			// The first request of each sort stands for the others.
			request := requestSummary{param, o.Path, r.Verb, r.Status, r.DryRun, r.InPlace, r.Copied || o.Copied, r.Refreshed || p.refreshed(r), r.OwnBase, -1, "", ""}
			if base, ok := p.baseGiven(r); ok && base.Copied {
				request.OwnBase = base.Value == o.Value && base.Path == o.Path && !request.Copied && p.isUntouched(r.Base, r.Inner)
			} else if ok && !request.Copied {
				request.BaseParam, request.BasePath = slices.Index(fn.Params, base.Param()), base.Path
			}
			if !seen[request] {
				seen[request], request.Where = true, r.Where
				requests = append(requests, request)
			}
		}
	}
	return requests
}

// baseGiven returns the parameter that the base of a patch is, or is a copy of, if nothing else can be.
func (p *Package) baseGiven(r Request) (Origin, bool) {
	if r.Verb != library.Patch || r.Base.Value == nil {
		return Origin{}, false
	}
	origins := p.Origins(r.Base.Value, r.Base.Path, r.Inner)
	if len(origins) != 1 || origins[0].Param() == nil || origins[0].Path.ExceedsDepth(origins[0].Value.Type()) {
		return Origin{}, false
	}
	return origins[0], true
}

// isUntouched reports whether the function has assigned nothing in an object before at.
func (p *Package) isUntouched(object Ref, at ssa.Instruction) bool {
	return len(p.Parts(object.Value, object.Path.Append(Whole), at)) == 0
}

func (p *Package) refreshed(r Request) bool {
	return slices.ContainsFunc(p.Origins(r.Object.Value, r.Object.Path+ResourceVersion, r.Inner), func(o Origin) bool {
		return o.Kind != Parameter && o.Kind != Response
	})
}

// Sent returns the kinds of write that an instruction may send, for any object
// and at any depth of calls.
func (p *Package) Sent(instr ssa.Instruction) Writes {
	var writes Writes
	if site, ok := instr.(ssa.CallInstruction); ok {
		for _, use := range p.summariesAt(site) {
			writes |= use.Writes
		}
	}
	for _, closure := range p.ClosuresRun(instr) {
		writes |= p.effectsOf(closure).writes
	}
	return writes
}

// Reads reports whether a call may read an object, from the server or from a cache, at any depth.
func (p *Package) Reads(site ssa.CallInstruction) bool {
	return p.ClientCall(site).Verb.Reads() || library.ReadsCache(site.Common()) || slices.ContainsFunc(p.summariesAt(site), func(u use) bool { return u.Reads })
}
