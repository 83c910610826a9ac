// Package cachedstatus reports status updates of objects that came from a cache.
package cachedstatus

import (
	_ "embed"
	"fmt"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/statuskit/statuskit/analyzers/internal/conflict"
	"github.com/statuskit/statuskit/analyzers/internal/flow"
	"github.com/statuskit/statuskit/analyzers/internal/ir"
	"github.com/statuskit/statuskit/analyzers/internal/library"
	"github.com/statuskit/statuskit/analyzers/internal/rule"
)

//go:embed doc.md
var doc string

// Analyzer is the cachedstatus rule.
var Analyzer = rule.New("cachedstatus", doc, run, new(updatesStatus))

// updatesStatus is a fact on a helper whose callers decide whether its status
// update is of a cached object.
type updatesStatus struct{ Updates []helperUpdate }

func (*updatesStatus) AFact()         {}
func (*updatesStatus) String() string { return "updates status" }

type helperUpdate struct {
	Where    ir.Line
	Handling conflict.Handling
	// Param and Path lead to the resourceVersion. If Read is set, the helper
	// reads the object there itself, and they lead to the client, if any.
	Param int
	Path  flow.Path
	Read  ir.Line
}

// An update is a status update, or a call of a helper that makes one.
type update struct {
	site    ssa.CallInstruction
	object  ssa.Value // nil if no argument is the object
	where   ir.Line
	foreign bool
}

// A route is one way by which the resourceVersion gets to an update, followed
// up the callers as far as site.
type route struct {
	site     ssa.CallInstruction
	origin   flow.Origin
	handling conflict.Handling // of a conflict, below site
}

// A foreignUpdate is a finding about an update in another package.
type foreignUpdate struct {
	where  ir.Line
	strict bool
}

type checker struct {
	*rule.Pass
	conflicts *conflict.Package
	reported  map[foreignUpdate]bool
	facts     map[*ssa.Function][]helperUpdate
}

func run(pass *rule.Pass) {
	c := checker{pass, pass.Conflicts, map[foreignUpdate]bool{}, map[*ssa.Function][]helperUpdate{}}
	for _, fn := range pass.Flow.Functions {
		for _, site := range pass.Flow.Calls(fn) {
			if call := pass.Flow.ClientCall(site); call.Verb == library.Update && call.Status && !call.DryRun {
				c.check(update{site: site, object: call.Object, where: pass.Flow.Where(site.Pos())},
					routes(site, pass.Flow.Origins(call.Object, flow.ResourceVersion, site), conflict.Returned))
			}
			c.checkHelper(site)
		}
	}
	for _, fn := range pass.Flow.Functions {
		if updates := c.facts[fn]; len(updates) > 0 {
			for _, name := range pass.Flow.ExportedAs(fn) {
				pass.ExportObjectFact(name, &updatesStatus{updates})
			}
		}
	}
}

func routes(site ssa.CallInstruction, origins []flow.Origin, handling conflict.Handling) []route {
	all := make([]route, len(origins))
	for i, origin := range origins {
		all[i] = route{site, origin, handling}
	}
	return all
}

func (c *checker) checkHelper(site ssa.CallInstruction) {
	for _, call := range c.Flow.Callees(site) {
		var fact updatesStatus
		if call.Callee == nil || call.Callee.Pkg() == nil || !c.ImportObjectFact(call.Callee, &fact) {
			continue
		}
		for _, helper := range fact.Updates {
			u := update{site: site, where: helper.Where, foreign: true}
			read, _ := site.(ssa.Value) // nil for go and defer
			origins := []flow.Origin{{Kind: flow.ClientRead, Value: read, Where: helper.Read}}
			switch {
			case helper.Param >= len(call.Args):
				continue
			case helper.Read == "":
				if helper.Path == flow.ResourceVersion { // otherwise the argument only holds the object
					u.object = call.Args[helper.Param]
				}
				origins = c.Flow.Origins(call.Args[helper.Param], helper.Path, site)
			case helper.Param >= 0:
				origins[0].Client = flow.Ref{Value: call.Args[helper.Param], Path: helper.Path}
			}
			c.check(u, routes(site, origins, helper.Handling))
		}
	}
}

// check follows each route up the callers, so that the caller that passes a
// cached object is also the one whose handling of the conflict counts.
func (c *checker) check(u update, pending []route) {
	var handled *flow.Origin
	var undecided []route
	seen := map[route]bool{}
	for ; len(pending) > 0; pending = pending[1:] {
		r := pending[0]
		if seen[r] || r.origin.Param() != nil && r.origin.Path.ExceedsDepth(r.origin.Value.Type()) {
			continue
		}
		seen[r] = true
		if r.handling == conflict.Returned {
			r.handling = c.conflicts.HandlingOf(r.site)
		}
		fn := ir.Outermost(r.site.Parent())
		switch freshness := c.Flow.Freshness(r.origin); {
		case freshness == flow.Stale, freshness == flow.PresumedStale && c.Flow.InReconciler(r.site.Parent()):
			if r.handling == conflict.Ignored || r.handling == conflict.Returned && !c.conflicts.IsHandled(r.site) {
				c.report(u, r.origin, false)
				return
			}
			handled = &r.origin
		case freshness == flow.PresumedStale:
			undecided = append(undecided, r)
			for _, call := range c.Flow.Callers(fn) {
				pending = append(pending, route{call.Site, r.origin, r.handling})
			}
		case r.origin.Param() != nil && r.origin.Param().Parent() == fn && len(c.Flow.Callers(fn)) > 0:
			undecided = append(undecided, r)
			for _, call := range c.Flow.Callers(fn) {
				pending = append(pending, routes(call.Site, c.Flow.Passed(call, r.origin), r.handling)...)
			}
			if lent, ok := c.Flow.CacheParam(r.origin); ok {
				pending = append(pending, route{r.site, lent, r.handling})
			}
		case r.origin.Kind == flow.Parameter || r.origin.Kind == flow.Global:
			undecided = append(undecided, r)
			pending = append(pending, routes(r.site, c.Flow.Continue([]flow.Origin{r.origin}), r.handling)...)
		}
	}
	if handled != nil {
		c.report(u, *handled, true)
	}
	for _, r := range undecided {
		if handled == nil || r.handling != conflict.Handled {
			c.leaveToCallers(u, r)
		}
	}
}

func (c *checker) leaveToCallers(u update, r route) {
	fn := ir.Outermost(r.site.Parent())
	if len(c.Flow.ExportedAs(fn)) == 0 {
		return
	}
	helper := helperUpdate{Where: u.where, Handling: r.handling, Param: slices.Index(fn.Params, r.origin.Param()), Path: r.origin.Path}
	if r.origin.Kind == flow.ClientRead {
		helper.Read = r.origin.Where
		helper.Param, helper.Path = c.Flow.ClientParam(fn, r.origin)
	} else if helper.Param < 0 {
		return
	}
	if !c.Suppressed(u.site.Pos()) && !slices.Contains(c.facts[fn], helper) {
		c.facts[fn] = append(c.facts[fn], helper)
	}
}

func (c *checker) report(u update, read flow.Origin, strict bool) {
	name, through := "an object", ""
	if u.object != nil {
		name = c.ArgName(u.site, u.object)
		if library.IsUnstructured(library.Unwrap(u.object).Type()) && read.Kind == flow.ClientRead {
			return // read through an interface, and live after all
		}
	}
	if u.foreign {
		key := foreignUpdate{u.where, strict}
		if c.reported[key] {
			return
		}
		c.reported[key], through = true, " to the status update at "+u.where.String()+","
	}
	harm := "so it conflicts whenever the cache lags"
	if strict {
		harm = "so it has a conflict to handle whenever the cache lags"
	}
	c.Report(rule.Finding{
		Pos:     u.site.Pos(),
		Strict:  strict,
		Message: fmt.Sprintf("%s sends %s, %s,%s %s; apply the status instead, with statusgen and statusvet -fix", c.CallName(u.site), name, read.DescribeRead(), through, harm),
	})
}
