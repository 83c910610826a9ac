package rule

import (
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
}

// Filter runs a Check that has only a verdict and a message.
func Filter[E any](p *Pass, sites []*effect.Site[E], judge func(E) Verdict, describe func(*effect.Site[E], E) string) {
	Check[E]{Judge: judge, Describe: describe}.Run(p, sites)
}

// Run reports each site at its worst outcome. An effect in a helper is reported
// once, at the first call that makes it a fault, unless the helper's own package has
// reported or suppressed it.
func (c Check[E]) Run(p *Pass, sites []*effect.Site[E]) {
	reported := map[ir.Line]bool{}
	for _, site := range sites {
		verdict, outcome := c.worst(site.Outcomes)
		elsewhere, _ := c.worst(site.Exported)
		earlier, _ := c.worst(site.Earlier)
		// A suppression is in use wherever a finding is, or may be for a caller.
		if max(verdict, elsewhere) == Fine || p.Suppressed(ir.Pos(site.At)) || verdict <= earlier {
			continue
		}
		if site.InHelper() && (reported[site.Where] || slices.ContainsFunc(site.Via, p.SuppressedInHelper)) {
			continue
		}
		reported[site.Where] = reported[site.Where] || verdict == Faulty
		finding := Finding{Pos: ir.Pos(site.At), Strict: verdict == Risky, Message: c.Describe(site, outcome)}
		if c.Fix != nil {
			finding.Fix = c.Fix(site)
		}
		p.Report(finding)
	}
}

func (c Check[E]) worst(outcomes []E) (verdict Verdict, outcome E) {
	for _, e := range outcomes {
		if v := c.Judge(e); v > verdict {
			verdict, outcome = v, e
		}
	}
	return verdict, outcome
}
