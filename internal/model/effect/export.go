package effect

import (
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/statuskit/statuskit/internal/model/ir"
)

// isExported reports whether other packages take on the effects of fn. A
// controller's have arrived already.
func (t *table[E]) isExported(fn *ssa.Function) bool {
	return len(t.pkg.ExportedAs(fn)) > 0 && (!t.pkg.IsRoot(fn) || !t.pkg.IsController(fn))
}

// prepareExports gives each node the first few sites that cause it, and tells the
// sites what the worst of callers elsewhere could make of them.
func (t *table[E]) prepareExports(worst func(E) E) {
	if len(t.sites) == 0 {
		return
	}
	t.handDown(t.isExported,
		func(e E, _ *ssa.Function) []E { return []E{worst(t.widen(e))} },
		func(site *Site[E], e E) { site.Exported = append(site.Exported, e) })

	type step struct {
		to     *node[E]
		effect E
	}
	above, first := map[*node[E]][]step{}, map[*Site[E]][]step{}
	for _, fn := range t.pkg.Functions {
		for _, n := range t.summaries.Of(fn).list {
			for _, l := range n.links {
				if l.site != nil {
					first[l.site] = append(first[l.site], step{n, l.effect})
				} else {
					above[t.below(l)] = append(above[t.below(l)], step{n, l.effect})
				}
			}
		}
	}
	var ascend func(n *node[E], e example[E])
	ascend = func(n *node[E], e example[E]) {
		if len(n.examples) == maxExamples || slices.ContainsFunc(n.examples, func(known example[E]) bool { return known.site.Where == e.site.Where }) {
			return
		}
		n.examples = append(n.examples, e)
		for _, s := range above[n] {
			ascend(s.to, example[E]{t.cite(s.effect, e.effect), e.site})
		}
	}
	for _, site := range t.sites {
		for _, s := range first[site] {
			ascend(s.to, example[E]{s.effect, site})
		}
	}
}

// exports returns the effects of a function, one for each example.
func (t *table[E]) exports(fn *ssa.Function) []Export[E] {
	if len(t.sites) == 0 || !t.isExported(fn) {
		return nil
	}
	var exports []Export[E]
	for _, n := range t.summaries.Of(fn).list {
		for _, e := range n.examples {
			via := append(slices.Clip(e.site.Via), t.pkg.Where(ir.Pos(e.site.At)))
			exports = append(exports, Export[E]{e.effect, e.site.Where, via, t.history(e.site)})
		}
	}
	return exports
}

// history returns the outcomes of a site so far, in brief.
func (t *table[E]) history(site *Site[E]) []E {
	if site.history == nil {
		seen := map[string]bool{}
		for _, e := range slices.Concat(site.Earlier, site.Outcomes) {
			if e = t.widen(e); !seen[t.key(e)] {
				seen[t.key(e)], site.history = true, append(site.history, e)
			}
		}
	}
	return site.history
}
