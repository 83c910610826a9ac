package effect

import (
	"maps"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/statuskit/statuskit/internal/model/flow"
	"github.com/statuskit/statuskit/internal/model/ir"
)

// A Site is an instruction at which an effect of type E starts.
type Site[E any] struct {
	// At is the instruction itself, or the call of a helper that has it.
	At ssa.Instruction
	// Where is the line of the instruction, in whichever package.
	Where ir.Line
	// Via has Where and the calls in other packages that lead to it. It is empty
	// if At is the instruction itself.
	Via []ir.Line
	// Object is what the effect is about, if At has a name for it.
	Object flow.Ref
	// Store is the assignment, if the effect is one.
	Store *flow.Store

	// Outcomes has the effect as it arrives at each root.
	Outcomes []E
	// Earlier has its outcomes in the packages that it came through.
	Earlier []E
	// Exported has the effect as the worst of callers in other packages would make it.
	Exported []E

	start, history []E
}

// Call returns the call that a site is, or nil.
func (s *Site[E]) Call() ssa.CallInstruction {
	call, _ := s.At.(ssa.CallInstruction)
	return call
}

// InHelper reports whether At is only the call of a helper that has the effect.
func (s *Site[E]) InHelper() bool { return len(s.Via) > 0 }

// An Export is an effect of a function, with what other packages need of its Site.
type Export[E any] struct {
	Effect  E
	Where   ir.Line
	Via     []ir.Line
	Earlier []E
}

// A domain says how effects of type E come about and how calls change them.
type domain[E any] interface {
	// sites returns the sites at a call, with their start set.
	sites(call ssa.CallInstruction) []*Site[E]
	// lift takes an effect over a hop.
	lift(e E, hop ir.Hop) []E
	// close fills the slots that are not in scope in fn with all that the package
	// supplies. If fn is nil, none is in scope.
	close(e E, fn *ssa.Function) []E
	// arrive notes what a root says of an effect.
	arrive(e E, root *ssa.Function) E

	// key is what effects have in common that a summary lists as one. It leaves out
	// the lines that messages cite, so that a summary does not grow with its callees.
	key(e E) string
	// cite gives an effect the lines that one nearer to its site has.
	cite(e, nearer E) E
	// widen drops detail, so that more effects have the same key.
	widen(e E) E
}

const (
	// maxEffects is how many effects a function has before they are widened.
	maxEffects = 256
	// maxExamples is how many sites of one effect other packages learn of.
	maxExamples = 8
)

// A table has the effects of one type for all the functions of a package.
type table[E any] struct {
	domain[E]
	pkg       *ir.Package
	sites     []*Site[E]
	own       map[*ssa.Function][]*Site[E]
	summaries ir.Summaries[nodes[E]]
}

// nodes is the summary of one function.
type nodes[E any] struct {
	list  []*node[E]
	byKey map[string]*node[E]
}

// A node is one effect of one function. Its links keep all the call chains that lead to it.
type node[E any] struct {
	key      string
	links    []link[E]
	examples []example[E]
}

// A link is one cause of an effect: a site, or an effect of a callee.
type link[E any] struct {
	effect E
	site   *Site[E]
	callee *ssa.Function
	key    string
}

type example[E any] struct {
	effect E
	site   *Site[E]
}

func (n *node[E]) effect() E { return n.links[0].effect }

// solve carries the effects up to the roots, and their outcomes back to the sites.
func solve[E any](pkg *ir.Package, d domain[E]) *table[E] {
	t := &table[E]{domain: d, pkg: pkg, own: map[*ssa.Function][]*Site[E]{}, summaries: ir.NewSummaries[nodes[E]](nil)}
	for _, fn := range pkg.Functions {
		for _, call := range pkg.Calls(fn) {
			t.own[fn] = append(t.own[fn], d.sites(call)...)
		}
		t.sites = append(t.sites, t.own[fn]...)
	}
	if len(t.sites) == 0 {
		return t
	}
	t.summaries.Solve(pkg, pkg.Functions, ir.Problem[nodes[E]]{
		Needs:     t.callees,
		Summarize: t.summarize,
		Claims:    func(s *nodes[E]) []string { return slices.Collect(maps.Keys(s.byKey)) },
	})
	t.handDown(pkg.IsRoot, func(e E, root *ssa.Function) []E {
		outcomes := d.close(e, nil)
		for i := range outcomes {
			outcomes[i] = d.arrive(outcomes[i], root)
		}
		return outcomes
	}, func(site *Site[E], e E) { site.Outcomes = append(site.Outcomes, e) })
	return t
}

func (t *table[E]) callees(fn *ssa.Function) []*ssa.Function {
	var callees []*ssa.Function
	for _, entry := range t.pkg.EntriesFrom(fn) {
		callees = append(callees, entry.Callee)
	}
	return callees
}

func (t *table[E]) summarize(fn *ssa.Function) *nodes[E] {
	var links []link[E]
	add := func(effects []E, cause link[E]) {
		for _, cause.effect = range flatMap(effects, func(e E) []E { return t.close(e, fn) }) {
			links = append(links, cause)
		}
	}
	for _, site := range t.own[fn] {
		add(site.start, link[E]{site: site})
	}
	for _, entry := range t.pkg.EntriesFrom(fn) {
		for _, below := range t.summaries.Of(entry.Callee).list {
			effects := []E{below.effect()}
			for _, hop := range entry.Hops {
				effects = flatMap(effects, func(e E) []E { return t.lift(e, hop) })
			}
			add(effects, link[E]{callee: entry.Callee, key: below.key})
		}
	}
	summary := t.merge(links)
	if len(summary.list) > maxEffects {
		for i := range links {
			links[i].effect = t.widen(links[i].effect)
		}
		summary = t.merge(links)
	}
	return summary
}

func (t *table[E]) merge(links []link[E]) *nodes[E] {
	summary := &nodes[E]{byKey: map[string]*node[E]{}}
	for _, l := range links {
		key := t.key(l.effect)
		if summary.byKey[key] == nil {
			summary.byKey[key] = &node[E]{key: key}
			summary.list = append(summary.list, summary.byKey[key])
		}
		summary.byKey[key].links = append(summary.byKey[key].links, l)
	}
	return summary
}

// below returns the node that a link comes from. It is nil for a site.
func (t *table[E]) below(l link[E]) *node[E] {
	if l.site != nil {
		return nil
	}
	return t.summaries.Of(l.callee).byKey[l.key]
}

// handDown takes what becomes of the effects of some functions back along the
// links, to each site that causes them. A node passes on each result once.
func (t *table[E]) handDown(from func(*ssa.Function) bool, results func(E, *ssa.Function) []E, deliver func(*Site[E], E)) {
	type visit struct {
		node *node[E]
		key  string
	}
	seen := map[visit]bool{}
	var descend func(n *node[E], result E, key string)
	descend = func(n *node[E], result E, key string) {
		if n == nil || seen[visit{n, key}] {
			return
		}
		seen[visit{n, key}] = true
		for _, l := range n.links {
			if l.site != nil {
				deliver(l.site, t.cite(result, l.effect))
			}
			descend(t.below(l), t.cite(result, l.effect), key)
		}
	}
	for _, fn := range t.pkg.Functions {
		if !from(fn) {
			continue
		}
		for _, n := range t.summaries.Of(fn).list {
			for _, result := range results(n.effect(), fn) {
				descend(n, result, t.key(result))
			}
		}
	}
}
