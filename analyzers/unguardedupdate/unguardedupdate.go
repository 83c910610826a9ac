// Package unguardedupdate reports updates that are
// sent whether or not the object changed.
package unguardedupdate

import (
	_ "embed"
	"fmt"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/statuskit/statuskit/analyzers/internal/ir"
	"github.com/statuskit/statuskit/analyzers/internal/library"
	"github.com/statuskit/statuskit/analyzers/internal/pathcond"
	"github.com/statuskit/statuskit/analyzers/internal/rule"
)

//go:embed doc.md
var doc string

// Analyzer reports updates on a reconcile path that no guard decides.
var Analyzer = rule.New("unguardedupdate", doc, run, new(alwaysWrites))

// alwaysWrites is a fact: a function makes these writes with no guard, and
// leaves it to its callers to have one.
type alwaysWrites struct{ Writes []write }

func (*alwaysWrites) AFact()         {}
func (*alwaysWrites) String() string { return "alwaysWrites" }

type checker struct {
	*rule.Pass
	guards     *pathcond.Package
	facts      map[*types.Func][]write
	reported   map[ir.Line]bool // the writes of other packages, by position
	activities map[*ssa.Function]*activity
	repeated   map[visit]bool // from where a write is known to get to a controller
}

func run(pass *rule.Pass) {
	if pass.SupportsTests {
		return
	}
	c := &checker{
		Pass:       pass,
		guards:     pass.Conds,
		facts:      map[*types.Func][]write{},
		reported:   map[ir.Line]bool{},
		activities: map[*ssa.Function]*activity{},
		repeated:   map[visit]bool{},
	}
	for _, fn := range pass.Flow.Functions {
		for _, site := range pass.Flow.Calls(fn) {
			c.checkRequest(site)
			c.checkHelper(site)
		}
	}
	if !library.WritesCarefully(pass.Pkg.Path()) {
		for name, writes := range c.facts {
			pass.ExportObjectFact(name, &alwaysWrites{writes})
		}
	}
}

const remedy = "with no test of whether it changed; compare it with the live object and skip the write"

func (c *checker) checkRequest(site ssa.CallInstruction) {
	request := c.Flow.ClientCall(site)
	if request.DryRun || !slices.Contains([]library.Verb{library.Update, library.Patch, library.Apply}, request.Verb) {
		return
	}
	w := c.describe(site, request)
	if library.IsHeartbeat(w.Kind) {
		return
	}
	if w, repeats := c.climb(site, w); repeats {
		c.Report(rule.Finding{
			Pos: site.Pos(), Strict: w.Strict,
			Message: fmt.Sprintf("%s sends %s %s, %s", c.CallName(site), c.ArgName(site, request.Object), w.when(), remedy),
		})
	}
}

func (c *checker) checkHelper(site ssa.CallInstruction) {
	for _, call := range c.Flow.Callees(site) {
		var helper alwaysWrites
		if call.Callee == nil || call.Callee.Pkg() == c.Pkg || !c.ImportObjectFact(call.Callee, &helper) {
			continue
		}
		for _, w := range helper.Writes {
			if c.reported[w.Where] {
				continue
			}
			if w, repeats := c.climb(site, w); repeats && !c.Suppressed(site.Pos()) {
				c.reported[w.Where] = !w.Strict
				c.Report(rule.Finding{
					Pos: site.Pos(), Strict: w.Strict,
					Message: fmt.Sprintf("%s writes %s at %s %s, %s", c.CallName(site), w.noun(), w.Where, w.when(), remedy),
				})
			}
		}
	}
}

// An ascent is a step from a write towards the controllers.
type ascent struct {
	at ssa.Instruction
	write
	from *ascent
}

// A visit is a function with all that matters of a write that it makes.
type visit struct {
	fn    *ssa.Function
	write string
}

func (a *ascent) visit() visit {
	return visit{a.at.Parent(), fmt.Sprint(a.Kind, a.Verb, a.Status, a.Changes)}
}

// climb goes from a write up through the callers that have no guard, and
// reports whether it arrives at a controller. If not, the exported functions
// on the way get the fact.
func (c *checker) climb(site ssa.Instruction, w write) (write, bool) {
	seen := map[bool]map[*ssa.Function]bool{false: {}, true: {}} // by Strict
	var helpers []*ascent
	occasional := false
	for pending := []*ascent{{at: site, write: w}}; len(pending) > 0; pending = pending[1:] {
		here := pending[0]
		fn := here.at.Parent()
		here.write = c.withChanges(here.write, here.at)
		if c.guarded(here.at, here.write) || c.passesNil(here.at, w) {
			continue
		}
		// A function that is only put in a table may be picked by a test.
		tabled := c.isController(fn) && !c.Flow.IsController(fn)
		if here.Strict = here.Strict || tabled || c.isOccasional(here.at, here.write); seen[here.Strict][fn] {
			continue
		}
		seen[here.Strict][fn] = true
		if !here.Strict && (c.isController(fn) || c.repeated[here.visit()]) {
			for step := here; step != nil; step = step.from {
				c.repeated[step.visit()] = true
			}
			return here.write, true
		}
		occasional = occasional || c.isController(fn)
		helpers = append(helpers, here)
		for _, entry := range c.entries(fn, here.write) {
			pending = append(pending, &ascent{entry, here.write, here})
		}
	}
	if !occasional {
		c.leaveToCallers(site, helpers)
	}
	w.Strict = true
	return w, occasional
}

func (c *checker) leaveToCallers(site ssa.Instruction, helpers []*ascent) {
	for _, helper := range helpers {
		for _, name := range c.Flow.ExportedAs(helper.at.Parent()) {
			// One write of each sort is enough to tell a caller that it needs a guard.
			known := slices.ContainsFunc(c.facts[name], func(w write) bool {
				return w.Kind == helper.Kind && w.Status == helper.Status && (!w.Strict || helper.Strict)
			})
			if !c.Suppressed(site.Pos()) && !known {
				c.facts[name] = append(c.facts[name], helper.write)
			}
		}
	}
}

// entries returns the instructions that run fn. A callback is run where it is
// passed, unless each function that calls it back has a guard.
func (c *checker) entries(fn *ssa.Function, w write) []ssa.Instruction {
	var calls []ssa.Instruction
	shared := false // a wrapper calls it back, and does the same for its other callers
	for _, call := range c.Flow.Callers(fn) {
		calls = append(calls, call.Site)
		shared = shared || call.Callback && len(c.Flow.Callees(call.Site)) > 1 && !c.Flow.OnReconcilePath(call.Site.Parent())
	}
	passed := c.Flow.RunSites(fn)
	if shared && len(passed) == 0 && fn.Parent() != nil {
		passed = *fn.Referrers() // it captures nothing, so SSA makes no closure of it
	}
	open := func(site ssa.Instruction) bool { return !c.guarded(site, w) }
	switch {
	case len(passed) == 0 || len(calls) > 0 && !slices.ContainsFunc(calls, open):
		return calls
	case c.Flow.OnReconcilePath(fn.Parent()) || len(calls) == 0 || shared:
		return passed
	}
	return calls
}

// isController reports whether a reconcile path starts at fn.
func (c *checker) isController(fn *ssa.Function) bool {
	onPath := func(call ir.Call) bool {
		return call.Site.Parent() != fn && c.Flow.OnReconcilePath(call.Site.Parent())
	}
	return c.Flow.OnReconcilePath(fn) && !slices.ContainsFunc(c.Flow.Callers(fn), onPath) &&
		(len(c.Flow.RunSites(fn)) == 0 || !c.Flow.OnReconcilePath(fn.Parent()))
}
