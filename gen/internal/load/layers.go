package load

import (
	"go/types"
	"maps"
	"slices"

	crdmarkers "sigs.k8s.io/controller-tools/pkg/crd/markers"
	"sigs.k8s.io/controller-tools/pkg/markers"

	"github.com/statuskit/statuskit/gen/internal/model"
)

// A layer is the markers on one of the declarations that describe a value. Phase has three:
//
//	type Word string // innermost
//	type State Word
//	Phase State `json:"phase"`
type layer struct {
	values  markers.MarkerValues
	target  markers.TargetType
	context crdmarkers.SchemaContext

	inherited bool // as Word's are, or those of an embedded field that this one hides
	skipped   bool // by controller-gen
}

// fieldLayers returns the layers of a field, innermost first. controller-gen
// merges the fields of one name, where encoding/json lets one hide the others.
func (s *source) fieldLayers(jf jsonField) []layer {
	var layers []layer
	for _, hidden := range jf.hides {
		if types.Identical(hidden.Type().Underlying(), jf.Type().Underlying()) {
			layers = append(layers, inherit(s.fieldLayers(hidden))...)
		}
	}
	own, _ := s.markersOf(jf.Var)
	if !has(own, crdmarkers.SchemalessName) {
		t, _ := deref(jf.Type())
		layers = append(layers, s.typeLayers(t, jf.Pkg())...)
	}
	return append(layers, layer{values: own, target: markers.DescribesField})
}

// typeLayers returns the layers of a type that the package from refers to, innermost first.
func (s *source) typeLayers(t types.Type, from *types.Package) []layer {
	declared, ok := t.(interface{ Obj() *types.TypeName })
	if !ok || t.Underlying() == types.Typ[types.Invalid] { // such as a cycle of declarations
		return nil
	}
	name := declared.Obj()
	values, _ := s.markersOf(name)
	pkg, spec := s.packages[name.Pkg()], s.specs[name.Pos()]
	if spec == nil {
		return nil
	}
	own := layer{values: values, target: markers.DescribesType, context: crdmarkers.SchemaContext{
		Package: pkg, TypeInfo: &markers.TypeInfo{Name: name.Name(), RawSpec: spec},
	}}
	if alias, ok := t.(*types.Alias); ok {
		// Within its package, controller-gen looks through an alias of a declared type.
		_, ofDeclared := alias.Rhs().(interface{ Obj() *types.TypeName })
		own.skipped = name.Pkg() == from && ofDeclared
		return append(s.typeLayers(alias.Rhs(), name.Pkg()), own)
	}
	if encodesAsText(t) || encodesItself(t) && has(values, "kubebuilder:validation:Type") {
		return []layer{own}
	}
	return append(inherit(s.typeLayers(pkg.TypesInfo.TypeOf(spec.Type), name.Pkg())), own)
}

func inherit(layers []layer) []layer {
	for i := range layers {
		layers[i].inherited = true
	}
	return layers
}

// stated merges the markers that may make statusgen refuse its input: the
// checked ones, on a field or on its own type. What is inherited or read
// leniently only informs the writer, so reading more never breaks a build.
func stated(layers []layer) []layer {
	values := markers.MarkerValues{}
	for _, l := range layers {
		if !l.inherited {
			maps.Copy(values, l.values)
		}
	}
	maps.DeleteFunc(values, func(name string, _ []any) bool { return !slices.Contains(checkedMarkers, name) })
	return []layer{{values: values}}
}

// setKeys reads a list's markers, and not its schema, because they name the
// keys of an entry even where they do not make the server merge the list.
func setKeys(list *model.Value, layers []layer) {
	for _, l := range layers {
		for _, prefix := range []string{"k8s:", ""} {
			if listType, ok := l.values.Get(prefix + "listType").(crdmarkers.ListType); ok && !l.skipped {
				list.Merged = listType == crdmarkers.Map
			}
			var keys []string
			for _, value := range l.values[prefix+"listMapKey"] {
				if key := string(value.(crdmarkers.ListMapKey)); !slices.Contains(keys, key) {
					keys = append(keys, key)
				}
			}
			if keys != nil {
				list.Keys = keys
			}
		}
	}
	list.Merged = list.Merged && list.Keys != nil
}

// required follows controller-gen.
func (s *source) required(jf jsonField) bool {
	own, _ := s.markersOf(jf.Var)
	switch {
	case jf.inline:
		return false
	case slices.ContainsFunc(jf.hides, s.required):
		return true
	case has(own, "kubebuilder:validation:Optional"):
		return false
	case has(own, "kubebuilder:validation:Required"):
		return true
	case has(own, "optional", "k8s:optional"):
		return false
	case has(own, "required", "k8s:required"):
		return true
	}
	return !jf.omitEmpty && !has(s.packageMarkers(jf.Pkg()), "kubebuilder:validation:Optional")
}

func has(values markers.MarkerValues, names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return values.Get(name) != nil })
}
