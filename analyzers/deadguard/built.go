package deadguard

import (
	"fmt"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/statuskit/statuskit/analyzers/internal/flow"
	"github.com/statuskit/statuskit/analyzers/internal/ir"
	"github.com/statuskit/statuskit/analyzers/internal/library"
	"github.com/statuskit/statuskit/analyzers/internal/object"
	"github.com/statuskit/statuskit/analyzers/internal/rule"
)

// comparesArguments is a fact: a function compares what its callers supply,
// and the guard is dead if they supply something built.
type comparesArguments struct{ Comparisons []argumentComparison }

func (*comparesArguments) AFact()         {}
func (*comparesArguments) String() string { return "comparesArguments" }

type argumentComparison struct {
	Where ir.Line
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
	where       ir.Line
	ignored     []string
	open        []flow.Path // if not nil, the only gaps that count
}

const compareLess = "which the server fills in, so it never equals the live one and every pass writes; set the defaults, compare only your own fields, or use DeepDerivative"

// checkBuilt reports a built value that is compared with the live one.
func (c *checker) checkBuilt(test comparison) bool {
	for side, built := range test.sides {
		live := test.sides[1-side]
		pair := pairing{
			built: flow.Ref{Value: built, Path: contents(built)}, live: flow.Ref{Value: live, Path: contents(live)},
			at: test.at, where: c.Flow.Where(test.at.Pos()), ignored: test.ignored,
		}
		if gaps := c.gapsOf(pair); len(gaps) > 0 {
			lacks, doubtful := describe(gaps)
			c.Report(rule.Finding{
				Pos: test.at.Pos(), Strict: doubtful,
				Message: fmt.Sprintf("%s%s %s, %s", c.name(test, side), c.builtAt(pair), lacks, compareLess),
			})
			return true
		}
	}
	return false
}

func (c *checker) checkHelper(site *ssa.Call) {
	for _, call := range c.Flow.Callees(site) {
		var helper comparesArguments
		if call.Callee == nil || call.Callee.Pkg() == c.Pkg || !c.ImportObjectFact(call.Callee, &helper) {
			continue
		}
		for _, test := range helper.Comparisons {
			if c.reported[test.Where] || max(test.Built.Index, test.Live.Index) >= len(call.Args) {
				continue
			}
			arg := call.Args[test.Built.Index]
			pair := pairing{built: flow.Ref{Value: library.Unwrap(arg), Path: test.Built.Path}, at: site, where: test.Where, open: test.Gaps}
			if test.Live.Index >= 0 {
				pair.live = flow.Ref{Value: library.Unwrap(call.Args[test.Live.Index]), Path: test.Live.Path}
			}
			if gaps := c.gapsOf(pair); len(gaps) > 0 && !c.Suppressed(site.Pos()) {
				lacks, doubtful := describe(gaps)
				// A helper that is written for decoded manifests may know what they set.
				doubtful = doubtful || !slices.ContainsFunc(gaps, func(g gap) bool { return !g.presumed })
				c.reported[test.Where] = !doubtful
				c.Report(rule.Finding{
					Pos: site.Pos(), Strict: doubtful,
					Message: fmt.Sprintf("%s%s is compared at %s and %s, %s", c.ArgName(site, arg), c.builtAt(pair), test.Where, lacks, compareLess),
				})
			}
		}
	}
}

func (c *checker) trace(ref flow.Ref, path flow.Path, at ssa.Instruction) []flow.Origin {
	return c.Flow.Continue(c.guards.Ask(c.Flow.Origins, ref.Value, ref.Path.Append(path), at))
}

func (c *checker) builtAt(pair pairing) string {
	for _, o := range c.trace(pair.built, "", pair.at) {
		if o.Kind == flow.Built && o.Where != "" {
			return ", built at " + o.Where.String() + ","
		}
	}
	return ""
}

func fromCaller(o flow.Origin) bool { return o.Param() != nil }

// gapsOf returns what the built side lacks and the live side has. Where that
// depends on callers elsewhere, it notes the fact for them.
func (c *checker) gapsOf(pair pairing) []gap {
	var live []flow.Origin
	if pair.live.Value != nil {
		if live = c.trace(pair.live, "", pair.at); !slices.ContainsFunc(live, flow.Origin.FromServer) && !slices.ContainsFunc(live, fromCaller) {
			return nil
		}
	}
	isRead := pair.live.Value == nil || slices.ContainsFunc(live, flow.Origin.FromServer)
	kind := c.kindOf(pair, live)
	var gaps []gap
	if isRead && (kind != nil || isAnyObject(pair.built)) {
		gaps = slices.DeleteFunc(c.survey(pair, kind, false), func(g gap) bool {
			return pair.live.Value != nil && !slices.ContainsFunc(c.trace(pair.live, g.path, pair.at), flow.Origin.FromServer)
		})
	}
	if len(gaps) == 0 {
		c.noteFact(pair, kind, isRead, live)
	}
	return gaps
}

// kindOf returns the kind of the object that the live side belongs to, or nil.
func (c *checker) kindOf(pair pairing, live []flow.Origin) *types.Named {
	for _, o := range live {
		if kind := object.KindRead(c.Flow, o); kind != nil && o.FromServer() {
			return kind
		}
	}
	ref := pair.live
	if ref.Value == nil {
		ref = pair.built
	}
	part, _ := object.PartOf(c.Flow, ref.Value, ref.Path)
	return part.Kind
}

// survey returns the gaps of the built side. What callers elsewhere supply is
// left out, or else presumed to lack everything.
func (c *checker) survey(pair pairing, kind *types.Named, withCallers bool) []gap {
	t := pair.built.Path.TypeIn(pair.built.Value.Type())
	if isAnyObject(pair.built) {
		t = pair.built.Value.Type()
	}
	s := &survey{checker: c, visits: map[visit]int{}, kind: kind, ignored: pair.ignored}
	if t == nil || !s.hasDefaults(t) && !object.Is(t) {
		return nil
	}
	s.isLive = func(o flow.Origin) bool {
		read := object.KindRead(c.Flow, o)
		return o.FromServer() && (read == nil || read == kind || kind == nil)
	}
	s.origins = func(path flow.Path) []flow.Origin {
		return slices.DeleteFunc(c.trace(pair.built, path, pair.at), func(o flow.Origin) bool {
			return !withCallers && fromCaller(o) && inherits(o, path)
		})
	}
	s.presumes = withCallers || !c.mixesIn(s)
	if object.Is(t) {
		s.walkMetadata(t)
	}
	s.walk(t, "", false)
	// What is decoded may be a manifest that spells the defaults out, or a backup of live objects.
	if slices.ContainsFunc(s.origins(""), func(o flow.Origin) bool { return o.Kind == flow.Computed || o.Kind == flow.Unknown }) {
		for i, g := range s.gaps {
			s.gaps[i].doubtful = g.presumed
		}
	}
	return slices.DeleteFunc(s.gaps, func(g gap) bool { return pair.open != nil && !slices.Contains(pair.open, g.path) })
}

// isAnyObject reports whether ref is a whole object behind an interface or a type parameter.
func isAnyObject(ref flow.Ref) bool {
	return ref.Path == flow.Whole && types.IsInterface(ref.Value.Type()) && object.Is(ref.Value.Type())
}

// inherits reports whether an origin is the same part, at path, of something larger.
func inherits(o flow.Origin, path flow.Path) bool {
	_, ok := o.Path.CutSuffix(path)
	return ok
}

// mixesIn reports whether a value is computed out of view from the live object.
func (c *checker) mixesIn(s *survey) bool {
	isSameKind := func(o flow.Origin) bool { return o.FromServer() && object.KindRead(c.Flow, o) == s.kind }
	return slices.ContainsFunc(s.origins(""), func(o flow.Origin) bool {
		call, ok := o.Value.(*ssa.Call)
		return ok && (o.Kind == flow.Computed || o.Kind == flow.Unknown) && slices.ContainsFunc(library.Args(&call.Call), func(arg ssa.Value) bool {
			return slices.ContainsFunc(c.Flow.Trace(arg, contents(arg), call), isSameKind)
		})
	})
}

func (c *checker) noteFact(pair pairing, kind *types.Named, isRead bool, live []flow.Origin) {
	for _, built := range c.trace(pair.built, "", pair.at) {
		if !fromCaller(built) {
			continue
		}
		fn := built.Param().Parent()
		fact := argumentComparison{Where: pair.where, Built: argumentOf(built), Live: argument{Index: -1}}
		if i := slices.IndexFunc(live, func(o flow.Origin) bool { return fromCaller(o) && o.Param().Parent() == fn }); i >= 0 && !isRead {
			fact.Live = argumentOf(live[i])
		}
		if len(c.Flow.ExportedAs(fn)) == 0 || !isRead && fact.Live.Index < 0 {
			continue
		}
		for _, g := range c.survey(pair, kind, true) {
			fact.Gaps = append(fact.Gaps, g.path)
		}
		for _, name := range c.Flow.ExportedAs(fn) {
			if len(fact.Gaps) > 0 && !c.Suppressed(pair.at.Pos()) {
				c.facts[name] = append(c.facts[name], fact)
			}
		}
	}
}

func argumentOf(o flow.Origin) argument {
	return argument{slices.Index(o.Param().Parent().Params, o.Param()), o.Path}
}
