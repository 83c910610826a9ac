package model

import "go/types"

// A Place is a struct in a status, with the shortest way to it.
type Place struct {
	*Struct
	Path []*Field // empty for the status itself
}

// Places lists the structs in the status, each once, nearest first.
func (k *Kind) Places() []Place {
	places := []Place{{Struct: k.Status.Struct}}
	seen := map[*Struct]bool{k.Status.Struct: true}
	for i := 0; i < len(places); i++ {
		parent := places[i]
		for _, f := range parent.Fields {
			if s := f.Innermost().Struct; s != nil && !seen[s] {
				seen[s] = true
				places = append(places, Place{s, append(parent.Path[:len(parent.Path):len(parent.Path)], f)})
			}
		}
	}
	return places
}

// Innermost returns what lists and maps hold in the end, or v if it is neither.
func (v *Value) Innermost() *Value {
	switch {
	case v.List != nil:
		return v.List.Innermost()
	case v.Map != nil:
		return v.Map.Innermost()
	}
	return v
}

// Nameable reports whether another package can write t down.
func Nameable(t types.Type) bool {
	switch t := t.(type) {
	case *types.Basic:
		return t.Kind() != types.Invalid
	case *types.Pointer:
		return Nameable(t.Elem())
	case *types.Slice:
		return Nameable(t.Elem())
	case *types.Alias:
		return t.Obj().Exported() && t.TypeArgs().Len() == 0 || Nameable(t.Rhs())
	case *types.Named:
		for arg := range t.TypeArgs().Types() {
			if !Nameable(arg) {
				return false
			}
		}
		return t.Obj().Exported()
	}
	return false
}
