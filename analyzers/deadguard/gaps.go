package deadguard

import (
	"fmt"
	"slices"

	"github.com/statuskit/statuskit/analyzers/internal/rule"
	"github.com/statuskit/statuskit/internal/model/compare"
	"github.com/statuskit/statuskit/internal/model/defaults"
	"github.com/statuskit/statuskit/internal/model/effect"
	"github.com/statuskit/statuskit/internal/model/flow"
	"github.com/statuskit/statuskit/internal/model/ir"
	"github.com/statuskit/statuskit/internal/model/library"
	"github.com/statuskit/statuskit/internal/model/object"
)

// checkMismatches reports the built values that are compared with the live one.
func (c *checker) checkMismatches() {
	judge := func(m compare.Mismatch) rule.Verdict { return rule.FaultyUnless(m.Doubtful) }
	rule.Filter(c.Pass, c.Comparisons.Mismatches(), judge, func(site *effect.Site[compare.Mismatch], m compare.Mismatch) string {
		var name, built string
		if m.Built != "" {
			built = ", built at " + m.Built.String() + ","
		}
		if test, own := c.deep[site.At]; own {
			name = c.name(test, slices.Index(test.Operands[:], site.Object.Value))
		} else {
			name, built = c.ArgName(site.Call(), site.Object.Value), built+" is compared at "+site.Where.String()+" and"
		}
		if m.Gaps[0].Optional {
			return fmt.Sprintf("%s%s has a nil %s while the spec omits that, and the server fills it in, so every pass writes; use it only if it is set", name, built, m.Gaps[0].Field)
		}
		remedy := "or use DeepDerivative"
		if c.deep[site.At].Form == compare.Derivative || slices.ContainsFunc(m.Gaps, func(g defaults.Gap) bool { return g.Number }) {
			remedy = "or compare your own fields"
		}
		return fmt.Sprintf("%s%s %s, which the server fills in, so every pass writes; set the defaults, %s", name, built, lacks(m.Gaps), remedy)
	})
}

// checkReplacements reports the assignments in mutate functions after which the
// object always differs from the one that was read.
func (c *checker) checkReplacements() {
	judge := func(r effect.Replacement) rule.Verdict {
		if len(r.Gaps) == 0 {
			return rule.Fine
		}
		return rule.FaultyUnless(r.Gaps.Doubtful() || r.Speculative || r.Screened)
	}
	rule.Filter(c.Pass, c.Effects.Replacements(), judge, func(site *effect.Site[effect.Replacement], r effect.Replacement) string {
		target := c.StoreName(site.Store) + r.Path.Selector()
		if site.InHelper() {
			target = r.Path.Selector()[1:] + " at " + site.Where.String()
		}
		if r.Dispatched {
			target += ", in one implementation,"
		}
		if r.Optional {
			return fmt.Sprintf("the mutate function gives %s an optional field; while that is nil the server fills it in, so every pass writes; assign it only if it is set", target)
		}
		return fmt.Sprintf("this replaces %s with a value that %s, which the server fills in, so every pass writes; set only your fields", target, lacks(r.Gaps))
	})
}

const useData = "which the server never returns, so every pass writes; use Data"

// checkMutatedSecret reports a mutate function that fills a field which is always read back empty.
func (c *checker) checkMutatedSecret(edit object.Edit) {
	if library.IsWriteOnly(object.KindName(edit.Kind), string(edit.Path)) && !c.Effects.IsGuarded(edit) && !edit.OwnGuard && len(c.Conds.Conditions(edit)) == 0 &&
		slices.ContainsFunc(c.Flow.Assigned(edit.Store, ""), func(o flow.Origin) bool { return !o.IsZero() && !o.FromServer() }) && !c.secrets[edit.Store.At.Parent()] {
		c.secrets[edit.Store.At.Parent()] = true
		c.Reportf(ir.Pos(edit.Store.At), "the mutate function sets the StringData of %s, %s", c.StoreName(edit.Store), useData)
	}
}

// checkComparedSecret reports a comparison of a built map with such a field of a stored object.
func (c *checker) checkComparedSecret(test compare.Comparison) bool {
	for side, v := range test.Sides {
		part, _ := object.PartOf(c.Flow, v, "")
		isFilled := func(o flow.Origin) bool { return o.Kind == flow.Built && !o.IsZero() }
		if library.IsWriteOnly(object.KindName(part.Kind), string(part.Path)) && slices.ContainsFunc(c.Flow.Trace(v, "", test.At), flow.Origin.FromServer) &&
			slices.ContainsFunc(c.Flow.Trace(test.Sides[1-side], "", test.At), isFilled) {
			c.Reportf(test.At.Pos(), "%s is the StringData of a stored Secret, %s", c.name(test, side), useData)
			return true
		}
	}
	return false
}

func lacks(gaps defaults.Gaps) string {
	const examples = 2
	names := gaps.Fields()
	if len(names) > examples {
		names = []string{names[0], fmt.Sprint(len(names)-1, " more")}
	}
	if gaps.Presumed() {
		return "presumably lacks " + rule.List(names)
	}
	return "lacks " + rule.List(names)
}
