package compare

import (
	"go/types"
	"slices"
	"strings"
	"sync"

	"golang.org/x/tools/go/ssa"

	"github.com/statuskit/statuskit/internal/model/defaults"
	"github.com/statuskit/statuskit/internal/model/effect"
	"github.com/statuskit/statuskit/internal/model/flow"
	"github.com/statuskit/statuskit/internal/model/ir"
	"github.com/statuskit/statuskit/internal/model/library"
	"github.com/statuskit/statuskit/internal/model/object"
)

// A Mismatch is a comparison of a built value with the live one, which has more.
type Mismatch struct {
	Gaps  defaults.Gaps
	Built ir.Line // empty if that is out of view
	// Doubtful means that the value may be complete after all.
	Doubtful bool
}

// An openMismatch is a comparison of what a function's callers supply, which is a
// Mismatch if they supply something built.
type openMismatch struct {
	Where ir.Line
	Via   []ir.Line
	Built argument
	Live  argument    // with the index -1 if the function reads that side itself
	Gaps  []flow.Path // what the function leaves as it is given, below Built
}

type argument struct {
	Index int
	Path  flow.Path
}

// A pairing is a value that may be built, compared with one that may be live.
type pairing struct {
	built, live flow.Ref // live has no Value if it is known to be
	at          ssa.Instruction
	ignored     []string
	numbers     bool        // only the gaps that are numbers count
	open        []flow.Path // if not nil, the only gaps that count
}

// Mismatches returns the package's mismatches. The Object of a site is the built value, as it is passed.
func (p *Package) Mismatches() []*effect.Site[Mismatch] { return p.mismatches }

func (p *Package) findMismatches() {
	for _, test := range p.All() {
		for side, built := range test.Sides {
			live := test.Sides[1-side]
			pair := pairing{built: flow.Ref{Value: built, Path: Contents(built)}, live: flow.Ref{Value: live, Path: Contents(live)}, at: test.At, ignored: test.Ignored}
			if pair.numbers = test.Form == Derivative; test.Form != Deep && (!pair.numbers || side > 0) || p.judge(&effect.Site[Mismatch]{At: test.At, Where: p.flow.Where(test.At.Pos()), Object: flow.Ref{Value: test.Operands[side]}}, pair) {
				break
			}
		}
	}
	for _, fn := range p.flow.Declared() {
		for call := range p.flow.CallsWithin(fn) {
			if call.Body != nil {
				continue // the origins of its comparisons' sides lead here
			}
			for _, s := range p.summaries.At(call) {
				for _, open := range s.Open {
					p.judgeCall(call, open)
				}
			}
		}
	}
}

func (p *Package) judgeCall(call ir.Call, open openMismatch) {
	if max(open.Built.Index, open.Live.Index) >= len(call.Args) {
		return
	}
	arg := call.Args[open.Built.Index]
	pair := pairing{built: flow.Ref{Value: library.Unwrap(arg), Path: open.Built.Path}, at: call.Site, open: open.Gaps}
	if open.Live.Index >= 0 {
		pair.live = flow.Ref{Value: library.Unwrap(call.Args[open.Live.Index]), Path: open.Live.Path}
	}
	p.judge(&effect.Site[Mismatch]{At: call.Site, Where: open.Where, Via: open.Via, Object: flow.Ref{Value: arg}}, pair)
}

// judge adds a site if the built side lacks what the live side has, and reports
// that, or if it may for callers elsewhere.
func (p *Package) judge(site *effect.Site[Mismatch], pair pairing) bool {
	var live []flow.Origin
	if pair.live.Value != nil {
		if live = p.trace(pair.live, "", pair.at); !slices.ContainsFunc(live, flow.Origin.FromServer) && !slices.ContainsFunc(live, fromCaller) {
			return false
		}
	}
	isRead := pair.live.Value == nil || slices.ContainsFunc(live, flow.Origin.FromServer)
	kind := p.kindOf(pair, live)
	var gaps defaults.Gaps
	if isRead && (kind != nil || isAnyObject(pair.built)) {
		gaps = slices.DeleteFunc(p.survey(pair, kind, live, false), func(g defaults.Gap) bool {
			return pair.live.Value != nil && !slices.ContainsFunc(p.trace(pair.live, g.Path, pair.at), flow.Origin.FromServer)
		})
	}
	if len(gaps) == 0 && !pair.numbers {
		gaps = p.optionalField(pair, live)
	}
	if len(gaps) > 0 {
		// A helper that is written for decoded manifests may know what they set.
		site.Outcomes = []Mismatch{{gaps, p.builtAt(pair), gaps.Doubtful() || site.InHelper() && gaps.Presumed()}}
	} else if !p.leaveToCallers(site, pair, kind, isRead, live) {
		return false
	}
	p.mismatches = append(p.mismatches, site)
	return len(gaps) > 0
}

// optionalField returns the gap of a comparison of one field that the server fills in with one that may be nil.
func (p *Package) optionalField(pair pairing, live []flow.Origin) defaults.Gaps {
	if len(live) != 1 || !live[0].FromServer() || pair.built.Path != "*" {
		return nil
	}
	part := object.PartRead(p.flow, live[0])
	part.Path, _ = part.Path.CutSuffix("*")
	name, filled := p.defaults.FilledIn(part)
	if !filled || !p.defaults.Optional(p.flow, p.flow.Trace(pair.built.Value, "", pair.at), part.Kind, pair.at) {
		return nil
	}
	return defaults.Gaps{{Field: name, Optional: true}}
}

func (p *Package) builtAt(pair pairing) ir.Line {
	for _, o := range p.trace(pair.built, "", pair.at) {
		if o.Kind == flow.Built && o.Where != "" {
			return o.Where
		}
	}
	return ""
}

// leaveToCallers adds a comparison to the summaries of the exported functions that
// supply its built side, and reports whether there are any.
func (p *Package) leaveToCallers(site *effect.Site[Mismatch], pair pairing, kind *types.Named, isRead bool, live []flow.Origin) bool {
	gaps := sync.OnceValue(func() defaults.Gaps { return p.survey(pair, kind, live, true) })
	for _, built := range p.trace(pair.built, "", pair.at) {
		if !fromCaller(built) || library.WritesCarefully(p.flow.Types.Path()) {
			continue
		}
		fn := built.Param().Parent()
		open := openMismatch{Where: site.Where, Via: append(slices.Clip(site.Via), p.flow.Where(site.At.Pos())), Built: argumentOf(built), Live: argument{Index: -1}}
		if i := slices.IndexFunc(live, func(o flow.Origin) bool { return fromCaller(o) && o.Param().Parent() == fn }); i >= 0 && !isRead {
			open.Live = argumentOf(live[i])
		}
		if len(p.flow.ExportedAs(fn)) == 0 || !isRead && open.Live.Index < 0 || len(gaps()) == 0 {
			continue
		}
		for _, g := range gaps() {
			open.Gaps = append(open.Gaps, g.Path)
		}
		p.summaries.Of(fn).Open = append(p.summaries.Of(fn).Open, open)
		site.Exported = []Mismatch{{Gaps: gaps()}}
	}
	return site.Exported != nil
}

func argumentOf(o flow.Origin) argument {
	return argument{slices.Index(o.Param().Parent().Params, o.Param()), o.Path}
}

// survey returns the gaps of the built side. What callers elsewhere supply is
// left out, or else presumed to lack everything.
func (p *Package) survey(pair pairing, kind *types.Named, live []flow.Origin, withCallers bool) defaults.Gaps {
	t := pair.built.Path.TypeIn(pair.built.Value.Type())
	if isAnyObject(pair.built) {
		t = pair.built.Value.Type()
	}
	if t == nil || !p.defaults.Has(kind, t) && !object.Is(t) {
		return nil
	}
	v := defaults.Value{Kind: kind, Ignored: pair.ignored}
	// The metadata of a template is stored as it is sent.
	if object.Is(t) && slices.ContainsFunc(live, inSpec) {
		v.Ignored = append(slices.Clip(v.Ignored), "UID")
	}
	v.IsOptional = func(origins []flow.Origin) bool { return p.defaults.Optional(p.flow, origins, kind, pair.at) }
	v.IsLive = func(o flow.Origin) bool {
		read := object.KindRead(p.flow, o)
		return o.FromServer() && (read == nil || read == kind || kind == nil)
	}
	v.Origins = func(path flow.Path) []flow.Origin {
		return slices.DeleteFunc(p.trace(pair.built, path, pair.at), func(o flow.Origin) bool {
			// Once the object exists, no Create answers any more.
			return !withCallers && fromCaller(o) && inherits(o, path) || p.flow.IsCreation(o)
		})
	}
	v.Presumes = withCallers || !p.mixesIn(v)
	gaps := p.defaults.Gaps(v, t)
	// What is decoded may be a manifest that spells the defaults out, or a backup of live objects.
	if slices.ContainsFunc(v.Origins(""), isOutOfView) {
		for i, g := range gaps {
			gaps[i].Doubtful = g.Presumed
		}
	}
	return slices.DeleteFunc(gaps, func(g defaults.Gap) bool {
		return pair.open != nil && !slices.Contains(pair.open, g.Path) || pair.numbers && (!g.Number || g.Presumed && !withCallers)
	})
}

func inSpec(o flow.Origin) bool { return strings.Contains(string(o.Path), ".Spec.") }

func isOutOfView(o flow.Origin) bool { return o.Kind == flow.Computed || o.Kind == flow.Unknown }

// mixesIn reports whether a value is computed out of view from the live object.
func (p *Package) mixesIn(v defaults.Value) bool {
	isSameKind := func(o flow.Origin) bool { return o.FromServer() && object.KindRead(p.flow, o) == v.Kind }
	return slices.ContainsFunc(v.Origins(""), func(o flow.Origin) bool {
		call, ok := o.Value.(*ssa.Call)
		return ok && isOutOfView(o) && slices.ContainsFunc(library.Args(&call.Call), func(arg ssa.Value) bool {
			return slices.ContainsFunc(p.flow.Trace(arg, Contents(arg), call), isSameKind)
		})
	})
}

func (p *Package) trace(ref flow.Ref, path flow.Path, at ssa.Instruction) []flow.Origin {
	return p.flow.Continue(p.conds.Ask(p.flow.Origins, ref.Value, ref.Path.Append(path), at))
}

func fromCaller(o flow.Origin) bool { return o.Param() != nil }

// kindOf returns the kind of the object that the live side belongs to, or nil.
func (p *Package) kindOf(pair pairing, live []flow.Origin) *types.Named {
	for _, o := range live {
		if kind := object.KindRead(p.flow, o); kind != nil && o.FromServer() {
			return kind
		}
	}
	ref := pair.live
	if ref.Value == nil {
		ref = pair.built
	}
	part, _ := object.PartOf(p.flow, ref.Value, ref.Path)
	return part.Kind
}

// isAnyObject reports whether ref is a whole object behind an interface or a type parameter.
func isAnyObject(ref flow.Ref) bool {
	return ref.Path == flow.Whole && library.IsInterface(ref.Value.Type()) && object.Is(ref.Value.Type())
}

// inherits reports whether an origin is the same part, at path, of something larger.
func inherits(o flow.Origin, path flow.Path) bool {
	_, ok := o.Path.CutSuffix(path)
	return ok
}
