package model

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
