package load

import (
	"encoding/json"
	"fmt"
	"go/types"
	"maps"
	"regexp"
	"slices"
	"strconv"

	crdmarkers "sigs.k8s.io/controller-tools/pkg/crd/markers"
	"sigs.k8s.io/controller-tools/pkg/markers"

	"github.com/statuskit/statuskit/gen/internal/model"
)

// shapes turns the Go types in one kind's status into the model. It walks
// go/types, not a CRD schema, which has no room for recursion or Go names.
type shapes struct {
	*source
	structs map[string]*model.Struct // by type
	names   map[string]bool
	open    map[string]bool // named lists and maps that are being described
	marked  []markedField
}

type markedField struct {
	parent *model.Struct
	field  *model.Field
	placed
}

func (b *shapes) field(jf jsonField) *model.Field {
	own, _ := b.markersOf(jf.Var)
	f := &model.Field{Access: jf.access, Pos: b.fset.Position(jf.Pos()), JSON: jf.name, GoName: jf.Name()}
	f.Value = b.value(jf.Type(), jf)
	if has(own, "kubebuilder:validation:Schemaless") {
		f.Value = model.Value{Type: f.Type, Pointer: f.Pointer}
	}

	switch {
	case has(own, "kubebuilder:validation:Optional"):
	case has(own, "kubebuilder:validation:Required"):
		f.Required = true
	case has(own, "optional", "k8s:optional"):
	case has(own, "required", "k8s:required"):
		f.Required = true
	default:
		f.Required = !jf.omitEmpty && !has(b.packageMarkers(jf.Pkg()), "kubebuilder:validation:Optional")
	}
	f.Nullable = has(own, "nullable")
	f.Default = defaultJSON(own, f.List != nil)

	all := b.typeMarkers(f.Type)
	maps.Copy(all, own)
	f.Text = textRules(all)
	f.OmitZero = !f.Required && !f.Pointer && !jf.omitEmpty && rejectsZero(f, all)
	if f.List != nil {
		setKeys(&f.Value, all)
	}
	return f
}

func (b *shapes) value(t types.Type, at jsonField) model.Value {
	var v model.Value
	v.Type, v.Pointer = deref(t)
	switch {
	case isMeta(v.Type, "Time"):
		v.Time = model.Time
	case isMeta(v.Type, "MicroTime"):
		v.Time = model.MicroTime
	}
	id := types.TypeString(types.Unalias(v.Type), nil)
	if encodesItself(v.Type) || b.open[id] {
		return v
	}
	inner := func(elem types.Type) *model.Value {
		// A list or map that holds itself ends here. One that does so through a struct ends at the struct.
		if target, _ := deref(elem); !isStruct(target) {
			b.open[id] = true
			defer delete(b.open, id)
		}
		value := b.value(elem, at)
		if value.List != nil {
			setKeys(&value, b.typeMarkers(value.Type))
		}
		return &value
	}

	supported := true
	switch u := v.Type.Underlying().(type) {
	case *types.Struct:
		v.Struct = b.structOf(id, v.Type)
	case *types.Slice:
		if basic, ok := u.Elem().Underlying().(*types.Basic); !ok || basic.Kind() != types.Byte {
			v.List = inner(u.Elem())
		}
	case *types.Array:
		inner(u.Elem())
	case *types.Map:
		key := model.Value{Type: u.Key()}
		supported = key.Basic()&(types.IsString|types.IsInteger) != 0 || encodesItself(u.Key())
		v.Map = inner(u.Elem())
	case *types.Interface:
		supported = u.Empty()
	case *types.Basic:
		// The type checker does not follow untagged fields into other packages.
		if u.Kind() == types.Invalid && (at.tagged || at.Embedded()) {
			b.errorf(b.fset.Position(at.Pos()), "the type of %s is not declared, or its package cannot be loaded", at.Name())
		}
		supported = u.Info()&types.IsComplex == 0 && u.Kind() != types.UnsafePointer
	default:
		supported = false
	}
	if !supported {
		b.errorf(b.fset.Position(at.Pos()), "unsupported type %s in field %s: it has no JSON form", typeString(t), at.Name())
	}
	return v
}

func isStruct(t types.Type) bool {
	_, ok := t.Underlying().(*types.Struct)
	return ok
}

func (b *shapes) structOf(id string, t types.Type) *model.Struct {
	if s := b.structs[id]; s != nil {
		return s
	}
	base := "struct"
	if named, ok := types.Unalias(t).(*types.Named); ok {
		base = named.Obj().Name()
	}
	s := &model.Struct{Name: base, Type: t}
	for n := 2; b.names[s.Name]; n++ {
		s.Name = base + strconv.Itoa(n)
	}
	b.structs[id], b.names[s.Name] = s, true
	for _, jf := range jsonFields(t) {
		f := b.field(jf)
		s.Fields = append(s.Fields, f)
		_, ours := b.markersOf(jf.Var)
		for _, m := range ours {
			b.marked = append(b.marked, markedField{s, f, m})
		}
	}
	return s
}

// typeMarkers returns the markers on a named type, and on any aliases that lead to it.
func (b *shapes) typeMarkers(t types.Type) markers.MarkerValues {
	all := markers.MarkerValues{}
	if alias, ok := t.(*types.Alias); ok {
		all = b.typeMarkers(alias.Rhs())
	}
	if named, ok := t.(interface{ Obj() *types.TypeName }); ok {
		own, _ := b.markersOf(named.Obj())
		maps.Copy(all, own)
	}
	return all
}

func has(values markers.MarkerValues, names ...string) bool {
	for _, name := range names {
		if values.Get(name) != nil {
			return true
		}
	}
	return false
}

func setKeys(list *model.Value, values markers.MarkerValues) {
	for _, prefix := range []string{"k8s:", ""} {
		if listType, ok := values.Get(prefix + "listType").(crdmarkers.ListType); ok {
			list.Merged = listType == "map"
		}
		if keys := values[prefix+"listMapKey"]; keys != nil {
			list.Keys = nil
			for _, key := range keys {
				list.Keys = append(list.Keys, string(key.(crdmarkers.ListMapKey)))
			}
		}
	}
	list.Merged = list.Merged && list.Keys != nil
}

func defaultJSON(values markers.MarkerValues, isList bool) string {
	var value any
	if d, ok := values.Get("default").(crdmarkers.KubernetesDefault); ok {
		value = d.Value
	}
	if d, ok := values.Get("kubebuilder:default").(crdmarkers.Default); ok {
		value = d.Value
	}
	data, err := json.Marshal(value)
	switch {
	case value == nil || err != nil:
		return ""
	case isList && string(data) == "{}": // markers spell an empty list and an empty object alike
		return "[]"
	}
	return string(data)
}

func rejectsZero(f *model.Field, values markers.MarkerValues) bool {
	zero := ""
	if f.Basic()&types.IsNumeric != 0 {
		zero = "0"
	}
	minimum, _ := values.Get("kubebuilder:validation:Minimum").(crdmarkers.Minimum)
	text := f.Text
	return minimum > 0 || text.NotEmpty || text.Enum != nil && !slices.Contains(text.Enum, zero) || text.Pattern != nil && !text.Pattern.MatchString(zero)
}

func textRules(values markers.MarkerValues) model.Text {
	const prefix = "kubebuilder:validation:"
	minLength, _ := values.Get(prefix + "MinLength").(crdmarkers.MinLength)
	maxLength, _ := values.Get(prefix + "MaxLength").(crdmarkers.MaxLength)
	text := model.Text{NotEmpty: minLength > 0, MaxLength: int(maxLength)}
	if pattern, ok := values.Get(prefix + "Pattern").(crdmarkers.Pattern); ok {
		text.Pattern, _ = regexp.Compile(string(pattern)) // the server would refuse a CRD with a bad one
	}
	enum, _ := values.Get(prefix + "Enum").(crdmarkers.Enum)
	for _, value := range enum {
		text.Enum = append(text.Enum, fmt.Sprint(value))
	}
	return text
}
