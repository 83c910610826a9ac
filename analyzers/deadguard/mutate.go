package deadguard

import (
	"cmp"
	"fmt"
	"go/types"
	"slices"

	"github.com/statuskit/statuskit/analyzers/internal/flow"
	"github.com/statuskit/statuskit/analyzers/internal/guard"
	"github.com/statuskit/statuskit/analyzers/internal/object"
	"github.com/statuskit/statuskit/analyzers/internal/rule"
)

// checkMutation reports an assignment in a mutate function after which the
// object always differs from the one that was read.
func (c *checker) checkMutation(edit object.Edit) {
	decided := func(r guard.Reading) bool { return r.Compared || r.Path.Overlaps(edit.Path) }
	if edit.Kind == nil || c.guards.OnCreation(edit) || slices.ContainsFunc(c.guards.Conditions(edit), decided) || c.checkMutatedClock(edit) {
		return
	}
	t := edit.Path.TypeIn(types.NewPointer(edit.Kind))
	if t == nil || !edit.Store.Direct() && !edit.Store.Certain {
		return
	}
	s := &survey{checker: c, kind: edit.Kind}
	s.isLive = func(o flow.Origin) bool {
		return slices.Contains(edit.Roots, o.Value) || fromServer(o) && cmp.Or(object.KindRead(c.Flow, o), edit.Kind) == edit.Kind
	}
	s.origins = func(path flow.Path) []flow.Origin {
		origins := c.Flow.Assigned(edit.Store, path)
		if slices.ContainsFunc(origins, s.isLive) {
			return origins
		}
		return c.Flow.Continue(origins)
	}
	if !s.hasDefaults(t) {
		return
	}
	s.presumes = !slices.ContainsFunc(c.Flow.AssignedIngredients(edit.Store, ""), func(o flow.Origin) bool { return s.isLive(o) && o.Derived })
	s.walk(t, "", false)
	gaps := slices.DeleteFunc(s.gaps, func(g gap) bool {
		return slices.ContainsFunc(edit.Later, func(later object.Refinement) bool { return later.Path.Overlaps(g.path) })
	})
	if len(gaps) > 0 {
		lacks, doubtful := describe(gaps)
		var where string
		if !edit.Store.Direct() {
			where = " at " + c.Flow.WhereStored(edit.Store)
		}
		c.Report(rule.Finding{
			Pos: flow.Pos(edit.Store.At), Strict: doubtful,
			Message: fmt.Sprintf("the mutate function replaces %s%s%s with a built value that %s, which the server fills in, so every pass sends an update that changes nothing; set the defaults, or change only your own fields",
				c.StoreName(edit.Store), edit.Path.Selector(), where, lacks),
		})
	}
}
