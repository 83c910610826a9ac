//go:build go1.24

package children

import (
	"encoding"
	"encoding/json"
	"reflect"
	"slices"
	"strings"
	"sync"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// A shape is what Go types tell of a value. It stands in for the server's schema
// where there are no managedFields. Nothing is known of the zero shape.
type shape struct {
	typ      reflect.Type // without pointers
	optional bool         // it is behind a pointer
	builtIn  bool         // its tags agree with the server's schema, as those of a custom resource need not
	open     bool         // it has fields that typ lacks
	atomic   bool         // it is an object that an apply replaces whole
	keys     []string     // what tells the entries of this list apart
}

// rootShape returns the shape of a kind whose Go type is t, or nil for none.
func rootShape(t reflect.Type) shape {
	if t == nil {
		return shape{typ: reflect.TypeFor[metav1.PartialObjectMetadata](), open: true}
	}
	s := shape{}.of(t)
	s.builtIn = strings.HasPrefix(s.typ.PkgPath(), "k8s.io/api/")
	return s
}

// of returns the shape of a value of type t inside s.
func (s shape) of(t reflect.Type) shape {
	inner := shape{typ: t}
	for inner.typ.Kind() == reflect.Pointer {
		inner.typ, inner.optional = inner.typ.Elem(), true
	}
	inner.builtIn = s.builtIn
	inner.atomic = inner.typ == reflect.TypeFor[metav1.LabelSelector]()
	return inner
}

// kind is Invalid if the value's JSON may be anything.
func (s shape) kind() reflect.Kind {
	switch {
	case s.typ == nil, s.typ.Kind() == reflect.Interface, infoOf(s.typ).marshals:
		return reflect.Invalid
	case s.typ.Kind() == reflect.Slice && s.typ.Elem().Kind() == reflect.Uint8:
		return reflect.String
	case s.typ.Kind() == reflect.Array:
		return reflect.Slice
	}
	return s.typ.Kind()
}

func (s shape) isScalar() bool {
	kind := s.kind()
	return kind != reflect.Invalid && kind != reflect.Struct && kind != reflect.Map && kind != reflect.Slice
}

func (s shape) field(name string) shape {
	switch s.kind() {
	case reflect.Map:
		inner := s.of(s.typ.Elem())
		inner.optional = true // a zero in a map is stored
		return inner
	case reflect.Struct:
		if f := infoOf(s.typ).byName[name]; f != nil {
			inner := s.of(f.Type)
			inner.builtIn = s.builtIn || s.isKind() && name == "metadata"
			if s.builtIn {
				inner.keys = f.keys
				inner.atomic = inner.atomic || name == "selector" || name == "nodeSelector"
			}
			return inner
		}
	}
	return shape{}
}

// isKind reports whether s is that of a whole API object.
func (s shape) isKind() bool {
	return reflect.PointerTo(s.typ).Implements(reflect.TypeFor[Object]()) && infoOf(s.typ).byName["kind"] != nil
}

func (s shape) entry() shape {
	if s.kind() != reflect.Slice {
		return shape{}
	}
	return s.of(s.typ.Elem())
}

// omits reports whether the server leaves value out when it stores it here.
func (s shape) omits(value any) bool {
	if value == nil {
		return true
	}
	if !s.builtIn || s.optional || s.typ == nil {
		return false
	}
	v := reflect.ValueOf(value)
	return v.IsZero() || (v.Kind() == reflect.Map || v.Kind() == reflect.Slice) && v.Len() == 0
}

// typeInfo is what encoding/json makes of a type.
type typeInfo struct {
	marshals bool // by a method
	fields   []*structField
	byName   map[string]*structField
}

type structField struct {
	reflect.StructField
	name                        string
	omitEmpty, omitZero, quoted bool
	keys                        []string
}

var typeInfos sync.Map // from reflect.Type to *typeInfo

func infoOf(t reflect.Type) *typeInfo {
	if info, ok := typeInfos.Load(t); ok {
		return info.(*typeInfo)
	}
	pointer := reflect.PointerTo(t)
	info := &typeInfo{
		marshals: pointer.Implements(reflect.TypeFor[json.Marshaler]()) || pointer.Implements(reflect.TypeFor[encoding.TextMarshaler]()),
		byName:   map[string]*structField{},
	}
	if t.Kind() == reflect.Struct {
		for _, f := range structFields(t, nil) {
			if old := info.byName[f.name]; old == nil || len(f.Index) < len(old.Index) {
				info.byName[f.name] = f
			}
		}
		for _, f := range info.byName {
			info.fields = append(info.fields, f)
		}
	}
	typeInfos.Store(t, info)
	return info
}

// structFields lists the fields of t and of the structs that it embeds.
func structFields(t reflect.Type, outer []reflect.Type) []*structField {
	var fields []*structField
	for i := range t.NumField() {
		f := t.Field(i)
		tag := strings.Split(f.Tag.Get("json"), ",")
		inner := shape{}.of(f.Type).typ
		switch embeds := f.Anonymous && inner.Kind() == reflect.Struct; {
		case f.Tag.Get("json") == "-", !f.IsExported() && !embeds, embeds && slices.Contains(outer, inner):
		case embeds && tag[0] == "":
			for _, promoted := range structFields(inner, append(outer, t)) {
				promoted.Index = append([]int{i}, promoted.Index...)
				fields = append(fields, promoted)
			}
		default:
			if tag[0] == "" {
				tag[0] = f.Name
			}
			fields = append(fields, &structField{
				StructField: f, name: tag[0], keys: listKeys(f),
				omitEmpty: slices.Contains(tag[1:], "omitempty"), omitZero: slices.Contains(tag[1:], "omitzero"), quoted: slices.Contains(tag[1:], "string"),
			})
		}
	}
	return fields
}

// listKeys returns the keys of a built-in list, or nil if it is atomic.
func listKeys(f reflect.StructField) []string {
	if f.Type.Kind() != reflect.Slice || !strings.Contains(f.Tag.Get("patchStrategy"), "merge") {
		return nil
	}
	// A tag names one key, where an apply may use two.
	switch key := f.Tag.Get("patchMergeKey"); key {
	case "port", "containerPort":
		return []string{key, "protocol"}
	case "topologyKey":
		return []string{key, "whenUnsatisfiable"}
	default:
		return []string{key}
	}
}
