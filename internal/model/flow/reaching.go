package flow

import (
	"go/types"
	"strings"

	"golang.org/x/tools/go/ssa"
)

// Reaching returns the stores of at's function that may have set v.path, or a
// part of it, and that no later store certainly replaces before at.
func (p *Package) Reaching(v ssa.Value, path Path, at ssa.Instruction) []*Store {
	place := p.PlaceAt(v, path)
	definition, _ := place.Root.(ssa.Instruction)
	stores, _ := p.scanOf(at.Parent(), scope{place: place, parts: true}).back(definition, at)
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

	definition, _ := ref.Value.(ssa.Instruction)
	stores, open := p.scanOf(at.Parent(), scope{place, parts, len(memory)}).back(definition, at)
	return stores, open && !fillsLiteral(ref.Value, place, stores)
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
	if !ok || len(stores) == 0 {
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

// StoresOver returns the stores of fn to a place or to what holds it, in order.
func (p *Package) StoresOver(fn *ssa.Function, place Place) []*Store {
	if s := p.scanOf(fn, scope{place: place}); s != nil {
		return s.stores
	}
	return nil
}
