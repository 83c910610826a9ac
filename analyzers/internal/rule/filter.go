package rule

import (
	"slices"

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

// Filter reports each site at its worst outcome. An effect in a helper is reported
// once, at the first call that makes it a fault, unless the helper's own package has
// reported or suppressed it.
func Filter[E any](p *Pass, sites []*effect.Site[E], judge func(E) Verdict, describe func(*effect.Site[E], E) string) {
	worst := func(outcomes []E) (verdict Verdict, outcome E) {
		for _, e := range outcomes {
			if v := judge(e); v > verdict {
				verdict, outcome = v, e
			}
		}
		return verdict, outcome
	}
	reported := map[ir.Line]bool{}
	for _, site := range sites {
		verdict, outcome := worst(site.Outcomes)
		elsewhere, _ := worst(site.Exported)
		earlier, _ := worst(site.Earlier)
		// A suppression is in use wherever a finding is, or may be for a caller.
		if max(verdict, elsewhere) == Fine || p.Suppressed(ir.Pos(site.At)) || verdict <= earlier {
			continue
		}
		if site.InHelper() && (reported[site.Where] || slices.ContainsFunc(site.Via, p.SuppressedInHelper)) {
			continue
		}
		reported[site.Where] = reported[site.Where] || verdict == Faulty
		p.Report(Finding{Pos: ir.Pos(site.At), Strict: verdict == Risky, Message: describe(site, outcome)})
	}
}
