package deadguard

import (
	"fmt"
	"slices"

	"github.com/statuskit/statuskit/analyzers/internal/rule"
	"github.com/statuskit/statuskit/internal/model/compare"
	"github.com/statuskit/statuskit/internal/model/defaults"
	"github.com/statuskit/statuskit/internal/model/effect"
)

// checkMismatches reports the built values that are compared with the live one.
func (c *checker) checkMismatches() {
	const remedy = "which the server fills in, so it never equals the live one and every pass writes; set the defaults, compare only your own fields, or use DeepDerivative"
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
		return fmt.Sprintf("%s%s %s, %s", name, built, lacks(m.Gaps), remedy)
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
		return fmt.Sprintf("the mutate function replaces %s with a built value that %s, which the server fills in, so every pass sends an update that changes nothing; set the defaults, or change only your own fields", target, lacks(r.Gaps))
	})
}

func lacks(gaps defaults.Gaps) string {
	const examples = 3
	names := gaps.Fields()
	if len(names) > examples {
		names = append(names[:examples], "more")
	}
	if gaps.Presumed() {
		return "presumably lacks " + rule.List(names)
	}
	return "lacks " + rule.List(names)
}
