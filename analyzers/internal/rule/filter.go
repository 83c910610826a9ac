package rule

import (
	"cmp"
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/statuskit/statuskit/internal/model/effect"
	"github.com/statuskit/statuskit/internal/model/ir"
)

// A Verdict is what a rule makes of one outcome of an effect.
type Verdict uint8

// The verdicts, from best to worst.
const (
	Fine   Verdict = iota
	Risky          // reported under -strict
	Faulty         // reported by default
)

// FaultyUnless returns Faulty, or Risky if there is a doubt.
func FaultyUnless(doubt bool) Verdict {
	if doubt {
		return Risky
	}
	return Faulty
}

// A Check is a rule's view of one kind of effect.
type Check[E any] struct {
	Judge    func(E) Verdict
	Describe func(*effect.Site[E], E) string
	// Fix, if set, returns the fix of a site, or nil.
	Fix func(*effect.Site[E]) *analysis.SuggestedFix
	// Group, if set, names the thing to change, where one change cures several sites. Of those
	// only the one with the highest rank is a default finding, or the last of several.
	Group func(*effect.Site[E], E) (name string, rank int)
	// Blame, if set, is the line that makes an outcome a fault. A helper has a finding for each.
	Blame func(E) ir.Line
}

// Filter runs a Check that has only a verdict and a message.
func Filter[E any](p *Pass, sites []*effect.Site[E], judge func(E) Verdict, describe func(*effect.Site[E], E) string) {
	Check[E]{Judge: judge, Describe: describe}.Run(p, sites)
}

// Run reports each site at its worst outcome. An effect in a helper is reported
// once, at the first call that makes it a fault, unless the helper's own package has
// reported or suppressed it.
func (c Check[E]) Run(p *Pass, sites []*effect.Site[E]) {
	if c.Blame == nil {
		c.Blame = func(E) ir.Line { return "" }
	}
	reported, leaders := map[[2]ir.Line]bool{}, c.leaders(sites)
	for _, site := range sites {
		verdict, outcome := c.worst(site.Outcomes)
		elsewhere, _ := c.worst(site.Exported)
		fault := [2]ir.Line{site.Where, c.Blame(outcome)}
		earlier, _ := c.worst(slices.DeleteFunc(slices.Clone(site.Earlier), func(e E) bool { return c.Blame(e) != fault[1] }))
		// A suppression is in use wherever a finding is, or may be for a caller.
		if max(verdict, elsewhere) == Fine || p.Suppressed(ir.Pos(site.At)) || verdict <= earlier {
			continue
		}
		if site.InHelper() && (reported[fault] || slices.ContainsFunc(site.Via, p.SuppressedInHelper)) {
			continue
		}
		reported[fault] = reported[fault] || verdict == Faulty
		finding := Finding{Pos: ir.Pos(site.At), Strict: verdict == Risky, Message: c.Describe(site, outcome)}
		if finding.Strict = finding.Strict || c.Group != nil && !leaders[site.Where]; site.InHelper() {
			finding.Cause = site.Where
		}
		if c.Fix != nil {
			finding.Fix = c.Fix(site)
		}
		p.Report(finding)
	}
}

// leaders returns the lines of the sites that stand for their groups. Suppressions play
// no part, or each new one would bring up another finding.
func (c Check[E]) leaders(sites []*effect.Site[E]) map[ir.Line]bool {
	type leader struct {
		site *effect.Site[E]
		rank int
	}
	groups := map[string]leader{}
	for _, site := range sites {
		earlier, _ := c.worst(site.Earlier)
		for _, e := range site.Outcomes {
			if c.Group == nil || c.Judge(e) != Faulty || earlier == Faulty {
				continue
			}
			name, rank := c.Group(site, e)
			if best, ok := groups[name]; !ok || cmp.Or(cmp.Compare(rank, best.rank), cmp.Compare(ir.Pos(site.At), ir.Pos(best.site.At))) > 0 {
				groups[name] = leader{site, rank}
			}
		}
	}
	lines := map[ir.Line]bool{}
	for _, best := range groups {
		lines[best.site.Where] = true
	}
	return lines
}

func (c Check[E]) worst(outcomes []E) (verdict Verdict, outcome E) {
	for _, e := range outcomes {
		if v := c.Judge(e); v > verdict {
			verdict, outcome = v, e
		}
	}
	return verdict, outcome
}
