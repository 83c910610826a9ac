package deadguard

import (
	"cmp"
	"fmt"
	"go/types"
	"slices"

	"github.com/statuskit/statuskit/analyzers/internal/flow"
	"github.com/statuskit/statuskit/analyzers/internal/ir"
	"github.com/statuskit/statuskit/analyzers/internal/library"
	"github.com/statuskit/statuskit/analyzers/internal/object"
	"github.com/statuskit/statuskit/analyzers/internal/pathcond"
	"github.com/statuskit/statuskit/analyzers/internal/rule"
)

// assignsBuilt is a fact: a function puts built values into the object that it
// is given, which is a fault if it serves as a mutate function.
type assignsBuilt struct{ Assignments []assignment }

func (*assignsBuilt) AFact()         {}
func (*assignsBuilt) String() string { return "assignsBuilt" }

// An assignment replaces a part of the live object by one that lacks defaults.
type assignment struct {
	Where    ir.Line
	Path     flow.Path
	Lacks    string
	Doubtful bool
}

// checkMutations reports the assignments in mutate functions after which the
// object always differs from the one that was read.
func (c *checker) checkMutations() {
	for _, edit := range c.mutations {
		if c.guarded(edit) || c.checkMutatedClock(edit) {
			continue
		}
		name := c.StoreName(edit.Store)
		for _, a := range c.assignments(edit) {
			if c.reported[a.Where] || !edit.Store.Direct() && c.SuppressedInHelper(a.Where) || c.Suppressed(ir.Pos(edit.Store.At)) {
				continue
			}
			a.Doubtful = a.Doubtful || edit.OwnGuard || edit.Speculative(c.Flow) || c.skippedWhenSteady(edit)
			c.reported[a.Where] = !a.Doubtful
			target := name + a.Path.Selector()
			if !edit.Store.Direct() {
				target = a.Path.Selector()[1:] + " at " + a.Where.String()
			}
			if edit.Dispatched() {
				target += ", in one implementation,"
			}
			c.Report(rule.Finding{
				Pos: ir.Pos(edit.Store.At), Strict: a.Doubtful,
				Message: fmt.Sprintf("the mutate function replaces %s with a built value that %s, which the server fills in, so every pass sends an update that changes nothing; set the defaults, or change only your own fields", target, a.Lacks),
			})
		}
	}
	facts := map[*types.Func][]assignment{}
	for name, edit := range object.Offered(c.Flow) {
		for _, a := range c.assignments(edit) {
			if _, known := c.reported[a.Where]; !known && !c.guarded(edit) && !c.Suppressed(ir.Pos(edit.Store.At)) {
				facts[name] = append(facts[name], a)
			}
		}
	}
	if !library.WritesCarefully(c.Pkg.Path()) {
		for name, assignments := range facts {
			c.ExportObjectFact(name, &assignsBuilt{assignments})
		}
	}
}

// guarded reports whether an edit is made only to a new object, or after a look at what it replaces.
func (c *checker) guarded(edit object.Edit) bool {
	decides := func(r pathcond.Reading) bool { return r.Compared || r.Path.Overlaps(edit.Path) }
	return c.guards.OnCreation(edit) || slices.ContainsFunc(c.guards.Conditions(edit), decides)
}

// skippedWhenSteady reports whether a comparison of generations or of hash
// annotations decides if the mutate function runs at all.
func (c *checker) skippedWhenSteady(edit object.Edit) bool {
	tellsChange := func(r pathcond.Reading) bool {
		return r.Compared && (r.Path == flow.Metadata+".Generation" || r.Path.Within(flow.Annotations))
	}
	for _, site := range c.Flow.RunSites(edit.Sites()[0].Parent()) {
		for _, test := range c.guards.Tests(site) {
			if slices.ContainsFunc(c.guards.Deps(test.Cond).Readings, tellsChange) {
				return true
			}
		}
	}
	return false
}

// assignments returns the faulty assignments that an edit stands for. Where
// another package makes it, the values in view here count if they can.
func (c *checker) assignments(edit object.Edit) []assignment {
	if edit.Store.Direct() || edit.Store.Certain && edit.Kind != nil {
		if gaps := c.gapsAssigned(edit); len(gaps) > 0 {
			lacks, doubtful := describe(gaps)
			return []assignment{{c.Flow.WhereStored(edit.Store), edit.Path, lacks, doubtful}}
		}
		return nil
	}
	var assignments []assignment
	for _, callee := range edit.Callees(c.Flow) {
		var helper assignsBuilt
		if c.ImportObjectFact(callee, &helper) {
			assignments = append(assignments, helper.Assignments...)
		}
	}
	return slices.DeleteFunc(assignments, func(a assignment) bool { return a.Path != edit.Path || len(edit.Later(c.Flow)) > 0 })
}

func (c *checker) gapsAssigned(edit object.Edit) []gap {
	if edit.Kind == nil || edit.Path == flow.Whole {
		return nil
	}
	t := edit.Path.TypeIn(types.NewPointer(edit.Kind))
	if t == nil {
		return nil
	}
	s := &survey{checker: c, visits: map[visit]int{}, kind: edit.Kind}
	s.isLive = func(o flow.Origin) bool {
		return edit.Contains(o) || o.FromServer() && cmp.Or(object.KindRead(c.Flow, o), edit.Kind) == edit.Kind
	}
	s.origins = func(path flow.Path) []flow.Origin {
		origins := c.Flow.Assigned(edit.Store, path)
		if slices.ContainsFunc(origins, s.isLive) {
			return origins
		}
		return c.Flow.Continue(origins)
	}
	if !s.hasDefaults(t) {
		return nil
	}
	s.presumes = !slices.ContainsFunc(c.Flow.AssignedDataDeps(edit.Store, ""), func(o flow.Origin) bool { return s.isLive(o) && o.Derived })
	if s.walk(t, "", false); len(s.gaps) == 0 {
		return nil
	}
	refinements := edit.Later(c.Flow)
	return slices.DeleteFunc(s.gaps, func(g gap) bool {
		return slices.ContainsFunc(refinements, func(later object.Refinement) bool { return later.Path.Overlaps(g.path) })
	})
}
