package load

import (
	"go/types"
	"strconv"

	crdmarkers "sigs.k8s.io/controller-tools/pkg/crd/markers"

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
	stated  map[*model.Field][]layer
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
	if has(own, crdmarkers.SchemalessName) {
		f.Value = model.Value{Type: f.Type, Pointer: f.Pointer}
	}

	layers := b.fieldLayers(jf)
	schema := schemaOf(f.Type, layers)
	f.Required, f.Nullable, f.Default, f.Text = b.required(jf), schema.Nullable, schema.defaultJSON(), schema.text()
	omitted := jf.omitEmpty && !isStruct(f.Type) // omitempty does nothing for a struct, whatever its JSON form
	f.OmitZero = !f.Required && !f.Pointer && !omitted && f.Time == model.NotTime && schema.rejectsZero()
	if f.List != nil {
		setKeys(&f.Value, layers)
	}
	b.stated[f] = stated(layers)
	return f
}

func (b *shapes) value(t types.Type, at jsonField) model.Value {
	var v model.Value
	v.Type, v.Pointer = deref(t)
	v.Time = b.timeType(v.Type)
	v.Wrapped = v.Time != model.NotTime && !isMeta(v.Type, "Time") && !isMeta(v.Type, "MicroTime")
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
			setKeys(&value, b.typeLayers(value.Type, at.Pkg()))
		}
		return &value
	}

	supported := true
	switch u := v.Type.Underlying().(type) {
	case *types.Struct:
		v.Struct = b.structOf(id, v.Type)
	case *types.Slice:
		if !isBytes(u) {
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
