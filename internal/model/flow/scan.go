package flow

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"
)

// A scope picks the stores to a place and to what holds it.
type scope struct {
	place Place
	parts bool // and those to its parts
	// fixed is the length of the start of the path that no store changes.
	fixed int
}

// A scan finds which of the stores in one scope reach an instruction. It climbs
// the dominator tree and remembers short answers on the way, so that the many
// questions about a long function do not each go back to its start.
type scan struct {
	p       *Package
	place   Place
	stores  []*Store
	byBlock map[*ssa.BasicBlock][]*Store
	known   map[scanPoint]reach
}

type scanPoint struct {
	entryOf *ssa.BasicBlock
	stop    ssa.Instruction
}

// A reach is the stores that reach a point, in the order that a scan meets them.
type reach struct {
	stores []*Store
	open   bool // some way passes none that is certain
}

const (
	// remembered is the most stores in an answer that a scan keeps.
	remembered = 32
	// responses is how many of the responses that reach a point stand for all.
	responses = 4
)

// scanOf returns nil if the scope has no stores.
func (p *Package) scanOf(fn *ssa.Function, in scope) *scan {
	e := p.effectsOf(fn)
	s, ok := e.scans[in]
	if ok || len(e.byRoot[in.place.Root]) == 0 {
		return s
	}
	if stores := e.storesIn(in); len(stores) > 0 {
		s = &scan{p: p, place: in.place, stores: stores, byBlock: map[*ssa.BasicBlock][]*Store{}}
		for _, store := range stores {
			s.byBlock[store.At.Block()] = append(s.byBlock[store.At.Block()], store)
		}
		e.scans[in] = s
	}
	return s
}

// storesIn returns the lasting stores of a scope, in the order of effects.stores.
func (e *effects) storesIn(in scope) []*Store {
	sorted := e.byRoot[in.place.Root]
	from := func(path Path) []*Store {
		i, _ := slices.BinarySearchFunc(sorted, path, func(s *Store, path Path) int { return cmp.Compare(s.Place.Path, path) })
		return sorted[i:]
	}
	var stores []*Store
	add := func(store *Store) {
		if path := store.Place.Path; !store.Overwritten && len(path) > in.fixed && path[in.fixed:].Indirect() {
			stores = append(stores, store)
		}
	}
	contents, end := Path(strings.TrimSuffix(string(in.place.Path), "&")), 0
	for step := range contents.Steps() {
		end += len(step)
		for _, store := range from(contents[:end]) {
			if store.Place.Path != contents[:end] {
				break
			}
			add(store)
		}
	}
	if in.parts {
		for _, store := range from(contents) {
			if !strings.HasPrefix(string(store.Place.Path), string(contents)) {
				break
			}
			if store.Place.Path != contents && store.Place.Path.Within(contents) {
				add(store)
			}
		}
	}
	slices.SortFunc(stores, func(a, b *Store) int { return a.order - b.order })
	return stores
}

// back goes backwards from just before the given instructions, as far as stop
// or the function's entry.
func (s *scan) back(stop ssa.Instruction, from ...ssa.Instruction) (stores []*Store, open bool) {
	if s == nil {
		return nil, true
	}
	var r reach
	for _, instr := range from {
		if s.through(&r, instr.Block(), s.p.IndexOf(instr), stop) {
			s.toEntryOf(&r, instr.Block(), stop)
		}
	}
	return distinct(r.stores), r.open
}

// through adds the stores of a block before the index end, and reports whether
// the way goes on above the block.
func (s *scan) through(r *reach, block *ssa.BasicBlock, end int, stop ssa.Instruction) bool {
	start := -1
	if stop != nil && stop.Block() == block && s.p.IndexOf(stop) < end {
		start = s.p.IndexOf(stop)
	}
	stores := s.byBlock[block]
	before, _ := slices.BinarySearchFunc(stores, end, func(store *Store, end int) int { return s.p.IndexOf(store.At) - end })
	var certain *Store
	for _, store := range slices.Backward(stores[:before]) {
		// The callees of one call may each store to the same place.
		if s.p.IndexOf(store.At) <= start || certain != nil && (store.At != certain.At || store.Place != certain.Place) {
			break
		}
		if r.stores = append(r.stores, store); store.replaces(s.place) {
			certain = store
		}
	}
	ends := start >= 0 || len(block.Preds) == 0
	r.open = r.open || certain == nil && ends
	return certain == nil && !ends
}

// toEntryOf adds what reaches the start of a block: the stores between its
// dominator and it, and then what reaches the dominator's end.
func (s *scan) toEntryOf(r *reach, block *ssa.BasicBlock, stop ssa.Instruction) {
	if known, ok := s.known[scanPoint{block, stop}]; ok {
		r.stores, r.open = append(r.stores, known.stores...), r.open || known.open
		return
	}
	first, wasOpen := len(r.stores), r.open
	r.open = false
	if above := block.Idom(); s.upTo(r, above, block, stop) && s.through(r, above, len(above.Instrs), stop) {
		s.toEntryOf(r, above, stop)
	}
	if len(block.Preds) > 1 && len(r.stores)-first <= remembered {
		found := fewResponses(distinct(r.stores[first:]))
		if r.stores = r.stores[:first+len(found)]; s.known == nil {
			s.known = map[scanPoint]reach{}
		}
		s.known[scanPoint{block, stop}] = reach{slices.Clone(found), r.open}
	}
	r.open = r.open || wasOpen
}

// upTo adds the stores between a block and its dominator, and reports whether
// some way gets there.
func (s *scan) upTo(r *reach, above, block *ssa.BasicBlock, stop ssa.Instruction) bool {
	if len(block.Preds) == 1 {
		return true
	}
	entered := map[*ssa.BasicBlock]bool{}
	var climb func(block *ssa.BasicBlock)
	climb = func(block *ssa.BasicBlock) {
		for _, pred := range block.Preds {
			if !entered[pred] {
				if entered[pred] = true; pred != above && s.through(r, pred, len(pred.Instrs), stop) {
					climb(pred)
				}
			}
		}
	}
	climb(block)
	return entered[above]
}

// distinct drops repeated items, in place.
func distinct[T comparable](items []T) []T {
	if len(items) < 2 {
		return items
	}
	seen := map[T]bool{}
	return slices.DeleteFunc(items, func(item T) bool {
		repeated := seen[item]
		seen[item] = true
		return repeated
	})
}

// fewResponses keeps the first few responses to each place, in place. Each
// conditional write of an object can reach all the later ones, and one
// response is as fresh as another.
func fewResponses(stores []*Store) []*Store {
	count := map[Path]int{}
	return slices.DeleteFunc(stores, func(store *Store) bool {
		if store.Cause != Responded {
			return false
		}
		count[store.Place.Path]++
		return count[store.Place.Path] > responses
	})
}
