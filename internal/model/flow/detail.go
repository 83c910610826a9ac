package flow

import (
	"go/types"
	"slices"
	"strings"

	"github.com/statuskit/statuskit/internal/model/ir"
	"github.com/statuskit/statuskit/internal/model/library"
)

// A summary leaves out the detail that no rule asks about. Without that it would
// hold every path through a scheduler's or a client's graph of pointers.
const (
	// ownDepth is through how many pointers, slices and maps a summary follows
	// a project's own bookkeeping.
	ownDepth = 2
	// holderDepth is through how many of them it looks for API data. Inside API
	// data it goes to any depth.
	holderDepth = 3
	// pathDepth is through how many of them any question goes, and interfaceDepth
	// through how many behind an interface.
	pathDepth, interfaceDepth = 5, 3
	// untypedSteps is how many steps it takes behind an interface, outside API data.
	untypedSteps = 3
	// dataDepPaths is how many parts of one parameter it lists as data dependences
	// of one value, before it names what holds them all.
	dataDepPaths = 8
	// constants is how many constants it lists for one value. Any more count as computed.
	constants = 64
	// describedStores is of how many stores to one place it gives the sources.
	describedStores = 128
	// passingEnds is how many exported functions on one value's way a trace lists.
	passingEnds = 16
	// detailedStores is how many stores it lists before it leaves out the specs of held objects.
	detailedStores = 128
)

// crossesCalls reports whether summaries speak of the part at path in a t.
func (p *Package) crossesCalls(t types.Type, path Path) bool {
	if path.Recursive() || path.ExceedsDepth(t) {
		return false
	}
	depth, untyped := 0, 0
	for step := range path.Steps() {
		if t != nil && p.isAPIData(t) || step == ".ObjectMeta" {
			return true
		}
		if step.Indirect() {
			if depth++; depth > holderDepth {
				return false
			}
		}
		if t != nil {
			t, _ = stepInto(t, step)
		}
		// Behind an interface the types are unknown, and a path can wind through
		// every implementation in turn.
		if t == nil {
			if untyped++; untyped > untypedSteps {
				return strings.Contains(string(path), ".Spec") || strings.Contains(string(path), ".Status") || strings.Contains(string(path), ".ObjectMeta")
			}
		}
	}
	return depth <= ownDepth || t != nil && p.isAPIData(t)
}

// describing returns the entries to look up path in, for a result of type t.
// A part that summaries do not speak of must not pass as one that was left zero.
func (p *Package) describing(entries []entry, t types.Type, path Path) []entry {
	if strings.Count(string(path), "*") <= ownDepth && !strings.Contains(string(path), "[") || p.crossesCalls(t, path) {
		return entries
	}
	var holders []entry
	for _, e := range entries {
		if path.Within(e.Path) {
			e.Sources = slices.Clone(e.Sources)
			for i, s := range e.Sources {
				if s.Kind == Built && !path[len(e.Path):].leavesLiteral() {
					e.Sources[i] = source{Kind: Computed}
				}
			}
			holders = append(holders, e)
		}
	}
	return holders
}

// isAPIData reports whether t is an object, or a struct that is sent as JSON.
func (p *Package) isAPIData(t types.Type) bool {
	if pointer, ok := t.Underlying().(*types.Pointer); ok {
		t = pointer.Elem()
	}
	return hasJSONTags(t) || p.isObject(t)
}

func hasJSONTags(t types.Type) bool {
	fields, ok := t.Underlying().(*types.Struct)
	return ok && fields.NumFields() > 0 && strings.Contains(fields.Tag(0), `json:"`)
}

// holdsData tells an operand that may go into a result from the machinery that
// a call takes along: contexts, loggers, clients and callbacks.
func (p *Package) holdsData(t types.Type) bool {
	switch underlying := t.Underlying().(type) {
	case *types.Signature:
		return isIterator(underlying)
	case *types.Chan:
		return false
	case *types.Interface:
		return underlying.NumMethods() <= 1 || p.isObject(t)
	}
	return !library.IsType(t, "github.com/go-logr/logr", "Logger")
}

// isIterator reports whether a function has the shape of an iter.Seq or iter.Seq2.
func isIterator(fn *types.Signature) bool {
	return fn.Params().Len() == 1 && fn.Results().Len() == 0 && ir.IsFunction(fn.Params().At(0).Type())
}

// withoutHeldSpecs reduces what a long summary says of the spec of an object in
// a struct field to "changed in some way". Components that keep the objects they
// build would otherwise pass each of their fields up through every caller.
func withoutHeldSpecs(stores []storeSummary) []storeSummary {
	if len(stores) <= detailedStores {
		return stores
	}
	var kept []storeSummary
	for _, store := range stores {
		holder, part, inSpec := strings.Cut(string(store.Path), string(Spec))
		if inSpec && strings.Contains(holder, ".") && store.Path.Within(Path(holder)+Spec) {
			store.Path = Path(holder) + Spec
			store.Within = store.Within[:max(len(store.Within)-len(part), 0)]
			store.Certain, store.Sources = false, []source{{Kind: Unknown}}
			if slices.ContainsFunc(kept, func(s storeSummary) bool { return s.key() == store.key() }) {
				continue
			}
		}
		kept = append(kept, store)
	}
	return kept
}

// condense drops repeated sources, and keeps the data dependences short: one example
// of each kind, and a few parts of each parameter.
func condense(sources []source) []source {
	if len(sources) < 2 {
		return sources
	}
	var kept []source
	literals := 0
	seen := map[source]bool{}
	deps := map[int][]Path{}
	for _, s := range sources {
		if s.Kind == Constant && literals >= constants && !seen[s] {
			s = source{Kind: Computed}
		}
		key := s
		switch {
		case s.Derived && s.Kind == Parameter:
			s.Copied, key.Copied = false, false
		case s.Derived:
			key = source{Kind: s.Kind, Derived: true}
		case s.Kind == Response:
			key.Where = ""
		}
		if !seen[key] {
			if s.Kind == Constant {
				literals++
			}
			seen[key] = true
			kept = append(kept, s)
			if s.Derived && s.Kind == Parameter {
				deps[s.Param] = append(deps[s.Param], s.Path)
			}
		}
	}
	longest := map[int]int{}
	for param, paths := range deps {
		if len(paths) > dataDepPaths {
			longest[param] = slices.MaxFunc(paths, func(a, b Path) int { return a.length() - b.length() }).length()
		}
	}
	if len(longest) == 0 {
		return kept
	}
	for i, s := range kept {
		if steps, ok := longest[s.Param]; ok && s.Derived && s.Kind == Parameter {
			kept[i].Path = s.Path.Prefix(steps - 1)
		}
	}
	return condense(kept)
}

func (p Path) length() int {
	return strings.Count(string(p), ".") + strings.Count(string(p), "*") + strings.Count(string(p), "[") + strings.Count(string(p), "&")
}
