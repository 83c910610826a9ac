package library

import "go/types"

// Concrete returns the type that an alias stands for, or the one type that a type
// parameter allows, as in [T interface{ *Widget }]. Any other type is itself.
func Concrete(t types.Type) types.Type {
	t = types.Unalias(t)
	if _, ok := t.(*types.TypeParam); !ok {
		return t
	}
	terms := termsOf(t)
	if len(terms) != 1 {
		return t
	}
	// Of [PT interface{ *T; client.Object }], the methods say more than the pointer.
	if pointer, ok := terms[0].(*types.Pointer); ok && types.IsInterface(pointer.Elem()) {
		return t
	}
	return terms[0]
}

// Underlying is the underlying type of what t stands for.
func Underlying(t types.Type) types.Type { return Concrete(t).Underlying() }

// IsInterface reports whether t stands for values of several types.
func IsInterface(t types.Type) bool { return types.IsInterface(Concrete(t)) }

// coreType is the underlying type, or the one that all the types of a constraint have.
func coreType(t types.Type) types.Type {
	if terms := termsOf(t); len(terms) > 0 {
		t = terms[0]
	}
	return t.Underlying()
}

// termsOf returns the types that a constraint lists. Any other type lists itself.
func termsOf(constraint types.Type) (terms []types.Type) {
	switch t := constraint.Underlying().(type) {
	case *types.Union:
		for term := range t.Terms() {
			terms = append(terms, termsOf(term.Type())...)
		}
	case *types.Interface:
		for embedded := range t.EmbeddedTypes() {
			terms = append(terms, termsOf(embedded)...)
		}
	default:
		return []types.Type{types.Unalias(constraint)}
	}
	return terms
}
