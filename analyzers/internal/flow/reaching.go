package flow

import (
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"
)

// Reaching returns the stores of at's function that may have set v.path, or a
// part of it, and that no later store certainly replaces before at.
func (p *Package) Reaching(v ssa.Value, path Path, at ssa.Instruction) []*Store {
	place := p.PlaceAt(v, path)
	var candidates []*Store
	for _, store := range p.effectsOf(at.Parent()).byRoot[place.Root] {
		if !store.Overwritten && store.Place.Path.Overlaps(place.Path) {
			candidates = append(candidates, store)
		}
	}
	definition, _ := place.Root.(ssa.Instruction)
	stores, _ := p.scanBack(candidates, place, []ssa.Instruction{at}, definition)
	return stores
}

// reaching returns the stores that change ref between the definition of its
// value and at, and whether some way between the two passes none that is certain.
func (p *Package) reaching(ref Ref, at ssa.Instruction, parts bool) ([]*Store, bool) {
	base := p.PlaceOf(ref.Value)
	place := base.Append(ref.Path)
	// A value keeps what it was loaded with. Only a store into memory that it
	// refers to can change it.
	first := len(ref.Path)
	if i := strings.IndexAny(string(ref.Path), "*["); i >= 0 {
		first = i
	}
	memory, _ := base.Path.Append(ref.Path[:first] + "*").SplitReference()
	contents := Path(strings.TrimSuffix(string(place.Path), "&"))

	var candidates []*Store
	for _, store := range p.effectsOf(at.Parent()).byRoot[place.Root] {
		path := store.Place.Path
		if store.Overwritten || len(path) <= len(memory) || !path[len(memory):].Indirect() {
			continue
		}
		if place.Path.Within(path) || parts && path.Within(contents) {
			candidates = append(candidates, store)
		}
	}
	if len(candidates) == 0 {
		return nil, true
	}
	definition, _ := ref.Value.(ssa.Instruction)
	stores, open := p.scanBack(candidates, place, []ssa.Instruction{at}, definition)
	return stores, open && !fillsLiteral(ref.Value, place, stores)
}

// scanBack walks backwards from just before the given instructions, as far as
// stop or the function's entry. Candidates are in the order of effects.byRoot.
func (p *Package) scanBack(candidates []*Store, place Place, from []ssa.Instruction, stop ssa.Instruction) (stores []*Store, open bool) {
	byBlock := map[*ssa.BasicBlock][]*Store{}
	for _, store := range candidates {
		byBlock[store.At.Block()] = append(byBlock[store.At.Block()], store)
	}
	found := map[*Store]bool{}
	entered := map[*ssa.BasicBlock]bool{}
	var scan func(block *ssa.BasicBlock, end int)
	scan = func(block *ssa.BasicBlock, end int) {
		start := -1
		if stop != nil && stop.Block() == block && p.indexOf(stop) < end {
			start = p.indexOf(stop)
		}
		var certain *Store
		for _, store := range slices.Backward(byBlock[block]) {
			if i := p.indexOf(store.At); i <= start || i >= end {
				continue
			}
			// The callees of one call may each store to the same place.
			if certain != nil && (store.At != certain.At || store.Place != certain.Place) {
				break
			}
			if !found[store] {
				found[store] = true
				stores = append(stores, store)
			}
			if store.replaces(place) {
				certain = store
			}
		}
		if certain != nil {
			return
		}
		if start >= 0 || len(block.Preds) == 0 {
			open = true
			return
		}
		for _, pred := range block.Preds {
			if !entered[pred] {
				entered[pred] = true
				scan(pred, len(pred.Instrs))
			}
		}
	}
	for _, instr := range from {
		scan(instr.Block(), p.indexOf(instr))
	}
	return stores, open
}

// replaces reports whether nothing of the place's old value outlives the store.
// A store into one element leaves the others, unless the element is the one
// that the place was named by, as with &list[i] read into and then written.
func (s *Store) replaces(place Place) bool {
	return s.Certain && place.Within(s.Place) && (s.Cause != Assigned || !strings.Contains(string(s.Place.Path), "[]"))
}

// fillsLiteral reports whether the stores set the place in every element of a
// slice literal, so that none is left zero.
func fillsLiteral(v ssa.Value, place Place, stores []*Store) bool {
	literal, ok := v.(*ssa.Alloc)
	if !ok {
		return false
	}
	array, ok := literal.Type().Underlying().(*types.Pointer).Elem().Underlying().(*types.Array)
	if !ok {
		return false
	}
	filled := map[ssa.Value]bool{}
	for _, store := range stores {
		element := store.Target.Value
		for field, ok := element.(*ssa.FieldAddr); ok; field, ok = element.(*ssa.FieldAddr) {
			element = field.X
		}
		if place.Within(store.Place) {
			filled[element] = true
		}
	}
	return int64(len(filled)) >= array.Len()
}

// indexOf returns the position of an instruction in its block.
func (p *Package) indexOf(instr ssa.Instruction) int {
	if _, ok := p.indexes[instr]; !ok {
		for i, sibling := range instr.Block().Instrs {
			p.indexes[sibling] = i
		}
	}
	return p.indexes[instr]
}
