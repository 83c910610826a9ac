package flow

import (
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/statuskit/statuskit/internal/model/ir"
	"github.com/statuskit/statuskit/internal/model/library"
)

// Trace is Origins continued through this package's callers, struct fields and
// variables. A Parameter stays among the results only if callers elsewhere may
// supply it.
func (p *Package) Trace(v ssa.Value, path Path, at ssa.Instruction) []Origin {
	return p.Continue(p.Origins(v, path, at))
}

// Continue takes origins on through this package's callers, struct fields and
// variables, as Trace does.
func (p *Package) Continue(origins []Origin) []Origin { return p.trace(origins, exact) }

// TraceDataDeps is to DataDeps what Trace is to Origins.
func (p *Package) TraceDataDeps(v ssa.Value, path Path, at ssa.Instruction) []Origin {
	return p.trace(p.DataDeps(v, path, at), inside|through)
}

// ContinueDataDeps is to TraceDataDeps what Continue is to Trace.
func (p *Package) ContinueDataDeps(origins []Origin) []Origin {
	return p.trace(origins, inside|through)
}

// A tracer takes origins on through the package.
type tracer struct {
	p       *Package
	mode    mode
	ends    []Origin
	seen    map[Origin]bool
	nesting map[ssa.Value]int
}

type traceKey struct {
	from Origin
	mode mode
}

func (p *Package) trace(origins []Origin, mode mode) []Origin {
	t := tracer{p: p, mode: mode, seen: map[Origin]bool{}, nesting: map[ssa.Value]int{}}
	for _, o := range origins {
		t.visit(o)
	}
	return distinct(t.ends)
}

// visit adds the ends of an origin, and reports whether it left none out for
// having met them before. Short answers of that kind are kept, so that the
// functions of a long chain do not each climb all of it.
func (t *tracer) visit(o Origin) (whole bool) {
	p, key := t.p, traceKey{o, t.mode}
	if ends, ok := p.traced[key]; ok {
		t.ends = append(t.ends, ends...)
		return true
	}
	if t.seen[o] || t.nesting[o.Value] >= maxNesting {
		return false
	}
	if len(t.seen) >= MaxSteps && o.Value != nil && o.Value.Parent() != nil {
		p.NoteExhausted(o.Value.Parent())
		return false
	}
	t.seen[o] = true
	if o.Param() != nil && o.Path.ExceedsDepth(o.Value.Type()) {
		return true
	}
	first := len(t.ends)
	onward, end := p.suppliers(o)
	if end {
		t.ends = append(t.ends, o)
	}
	if lent, ok := p.CacheParam(o); ok {
		t.ends = append(t.ends, lent)
	}
	whole = true
	t.nesting[o.Value]++
	for _, q := range onward {
		q.mode = t.mode
		answer := p.ask(q)
		whole = whole && answer.exhausted == nil
		for _, next := range answer.origins {
			next.Copied, next.Derived = next.Copied || o.Copied, next.Derived || o.Derived
			whole = t.visit(next) && whole
		}
	}
	t.nesting[o.Value]--
	if whole && len(t.ends)-first <= remembered {
		t.ends = t.ends[:first+len(p.fewEnds(distinct(t.ends[first:])))]
		p.traced[key] = slices.Clone(t.ends[first:])
	}
	return whole
}

// fewEnds keeps the nearest of the ends that each level of a chain of calls may
// add, in place: a response, and a parameter that other packages may supply too.
func (p *Package) fewEnds(ends []Origin) []Origin {
	answers, passing := 0, 0
	return slices.DeleteFunc(ends, func(end Origin) bool {
		switch {
		case end.Kind == Response:
			answers++
			return answers > responses
		case end.Param() != nil && len(p.Callers(end.Param().Parent())) > 0:
			passing++
			return passing > passingEnds
		}
		return false
	})
}

// suppliers returns where in this package an origin gets its value, and
// whether it may get it elsewhere too.
func (p *Package) suppliers(o Origin) (onward []question, open bool) {
	switch v := o.Value.(type) {
	case *ssa.Parameter:
		callers := p.Callers(v.Parent())
		for _, call := range callers {
			if q, ok := argument(call, o); ok {
				onward = append(onward, q)
			}
		}
		if len(callers) > 0 && len(p.ExportedAs(v.Parent())) == 0 {
			return onward, len(onward) < len(callers)
		}
		wired := p.wiring(v.Type(), o.Path)
		return append(onward, wired...), len(wired) == 0
	case *ssa.Global:
		if rest, ok := o.Path.Cut("*"); ok {
			for _, store := range p.Assignments(v.Object()) {
				onward = append(onward, question{Ref: Ref{store.Val, rest}, at: store})
			}
		}
	}
	return onward, len(onward) == 0
}

func argument(c ir.Call, param Origin) (question, bool) {
	arg := c.Arg(param.Param())
	q := question{Ref: Ref{arg, param.Path}, at: c.Site}
	// The receiver of a method value is bound in some other function.
	if arg != nil && arg.Parent() != nil && ir.Outermost(arg.Parent()) != ir.Outermost(c.Site.Parent()) {
		q.at = nil
	}
	return q, arg != nil
}

// wiring returns what this package assigns to the last of its own struct fields
// along a path. Fields of Kubernetes objects hold data, not wiring.
func (p *Package) wiring(t types.Type, path Path) []question {
	var wired []question
	for step := range path.Steps() {
		if p.isObject(t) {
			break
		}
		var field *types.Var
		if t, field = stepInto(t, step); t == nil {
			break
		}
		if path = path[len(step):]; strings.HasSuffix(string(path), "&") && !path.Indirect() {
			break // the address of a field is not what the field holds
		}
		if field == nil || field.Pkg() != p.Types || !IsReference(field.Type()) && !ir.IsFunction(field.Type()) || len(p.Assignments(field)) == 0 {
			continue
		}
		// Where several places put an object in the field, each instance has its own.
		if wired = nil; len(p.Assignments(field)) > 1 && p.isObject(field.Type()) {
			break
		}
		for _, store := range p.Assignments(field) {
			wired = append(wired, question{Ref: Ref{store.Val, path}, at: store})
		}
	}
	return wired
}

// CacheParam turns the argument of an event handler into the cache's memory,
// and that of controller-runtime's ObjectReconciler into a read.
func (p *Package) CacheParam(o Origin) (Origin, bool) {
	param := o.Param()
	if param == nil {
		return o, false
	}
	fn := param.Parent()
	isReceiver := fn.Signature.Recv() != nil && param == fn.Params[0]
	if !isReceiver && len(fn.Params) == 3 && len(p.Callers(fn)) == 0 && p.isObject(param.Type()) && library.IsReconciler(fn.Name(), fn.Signature) {
		o.Kind, o.Where = ClientRead, p.Where(param.Pos())
		return o, true
	}
	lent := p.BorrowsCache(fn) && !isReceiver && types.IsInterface(param.Type()) && !library.IsType(param.Type(), "context", "Context")
	if !lent && (!library.IsEvent(param.Type()) || !strings.HasPrefix(string(o.Path), ".Object")) {
		return o, false
	}
	o.Kind, o.Where = Cache, p.Where(param.Pos())
	return o, true
}

// SeesCache reports whether any value of the package can be a cache's memory.
func (p *Package) SeesCache() bool {
	if slices.ContainsFunc(p.Functions, p.BorrowsCache) {
		return true
	}
	seen := map[*Summary]bool{}
	for _, fn := range p.Functions {
		if slices.ContainsFunc(fn.Params, func(param *ssa.Parameter) bool { return library.IsEvent(param.Type()) }) {
			return true
		}
		for _, site := range p.Calls(fn) {
			for _, use := range p.summariesAt(site) {
				if !seen[use.Summary] && use.handsOutCache() {
					return true
				}
				seen[use.Summary] = true
			}
		}
	}
	return false
}

func (s *Summary) handsOutCache() bool {
	shared := func(sources []source) bool {
		return slices.ContainsFunc(sources, func(s source) bool { return s.Kind == Cache && !s.Copied && !s.Derived })
	}
	return slices.ContainsFunc(slices.Concat(s.Results...), func(e entry) bool { return shared(e.Sources) }) ||
		slices.ContainsFunc(s.Stores, func(store storeSummary) bool { return shared(store.Sources) })
}

// AlwaysShared reports whether each caller may pass the cache's memory for a part of a parameter.
func (p *Package) AlwaysShared(param Origin) bool {
	if _, lent := p.CacheParam(param); lent || param.Param().Parent().Parent() != nil {
		return true
	}
	return !slices.ContainsFunc(p.Callers(param.Param().Parent()), func(call ir.Call) bool {
		q, ok := argument(call, param)
		return !ok || !slices.ContainsFunc(p.Continue(p.ask(q).origins), Origin.Shared)
	})
}
