package load

import (
	"cmp"
	"go/types"
	"reflect"
	"slices"
	"strings"

	"github.com/statuskit/statuskit/gen/internal/model"
)

// A jsonField is a field as encoding/json sees it.
type jsonField struct {
	*types.Var
	name      string
	tagged    bool // the tag gives the name
	omitEmpty bool
	inline    bool // to controller-gen, so the CRD lacks it, though it is not embedded
	depth     int
	access    model.Access
	hides     []jsonField // of the same name, in embedded structs
}

// jsonFields returns the fields that encoding/json encodes for a struct, in order.
func jsonFields(t types.Type) []jsonField {
	var all []jsonField
	var collect func(types.Type, model.Access, []*types.Struct)
	collect = func(inner types.Type, via model.Access, outer []*types.Struct) {
		st, ok := inner.Underlying().(*types.Struct)
		if !ok || slices.Contains(outer, st) {
			return
		}
		for i := range st.NumFields() {
			v, tag := st.Field(i), reflect.StructTag(st.Tag(i)).Get("json")
			options := strings.Split(tag, ",")
			access := model.Access{Selector: append(slices.Clone(via.Selector), v.Name()), Pointers: via.Pointers}
			elem, pointer := deref(v.Type())
			_, isStruct := elem.Underlying().(*types.Struct)
			switch {
			case tag == "-":
			case v.Embedded() && options[0] == "" && isStruct:
				if pointer {
					access.Pointers = append(slices.Clone(via.Pointers), model.Pointer{Selector: shortest(t, v, access.Selector), Elem: elem})
				}
				collect(elem, access, append(outer, st))
			case v.Exported():
				access.Selector = shortest(t, v, access.Selector)
				all = append(all, jsonField{
					Var: v, name: cmp.Or(options[0], v.Name()), tagged: options[0] != "", depth: len(outer), access: access,
					inline:    tag != "" && options[0] == "" || slices.Contains(options[1:], "inline"),
					omitEmpty: slices.Contains(options[1:], "omitempty") || slices.Contains(options[1:], "omitzero"),
				})
			}
		}
	}
	collect(t, model.Access{}, nil)

	var visible []jsonField
	for i, f := range all {
		hidden := false
		for j, rival := range all {
			hidden = hidden || i != j && rival.name == f.name && (rival.depth < f.depth || rival.depth == f.depth && (rival.tagged || !f.tagged))
			if rival.name == f.name && rival.depth > f.depth {
				f.hides = append(f.hides, rival)
			}
		}
		if !hidden {
			visible = append(visible, f)
		}
	}
	return visible
}

// shortest uses Go's promotion of embedded fields where it leads to v.
func shortest(t types.Type, v *types.Var, full []string) []string {
	if found, _, _ := types.LookupFieldOrMethod(t, true, nil, v.Name()); found == v {
		return []string{v.Name()}
	}
	return full
}

func deref(t types.Type) (elem types.Type, pointer bool) {
	if p, ok := types.Unalias(t).(*types.Pointer); ok {
		return p.Elem(), true
	}
	return t, false
}

// encodesItself reports whether t has a JSON form that its structure does not show.
func encodesItself(t types.Type) bool {
	return method(t, "MarshalJSON") != nil || method(t, "MarshalText") != nil
}

func encodesAsText(t types.Type) bool {
	return method(t, "MarshalJSON") == nil && method(t, "MarshalText") != nil
}

// method returns an exported method of t or *t, or nil.
func method(t types.Type, name string) *types.Func {
	found, _, _ := types.LookupFieldOrMethod(t, true, nil, name)
	fn, _ := found.(*types.Func)
	return fn
}

// isBytes reports whether t is a slice that JSON holds as a string.
func isBytes(t types.Type) bool {
	slice, ok := t.Underlying().(*types.Slice)
	return ok && types.Identical(slice.Elem().Underlying(), types.Typ[types.Byte])
}
