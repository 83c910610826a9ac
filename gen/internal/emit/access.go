package emit

import (
	"go/types"
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/statuskit/statuskit/gen/internal/model"
)

// A holder is a struct that generated functions take as a parameter: the object,
// for its status, or something within the status.
type holder struct {
	model.Place
	param  string
	prefix string       // of the functions' names
	base   model.Access // from the parameter to the struct
}

// holders lists the structs that can have functions of their own, the status first.
func (f *file) holders() []holder {
	var all []holder
	for _, place := range f.Places() {
		h := holder{Place: place, param: "entry"}
		for _, field := range place.Path {
			h.prefix += field.GoName
		}
		if len(place.Path) == 0 {
			h.param, h.base = "obj", f.Status.Access
			if f.Status.Pointer {
				h.base.Pointers = []model.Pointer{{Selector: f.Status.Selector, Elem: f.Status.Type}}
			}
		}
		if f.CanName(place.Type) {
			all = append(all, h)
		}
	}
	return all
}

func (h holder) isStatus() bool { return len(h.Path) == 0 }

// listOf returns the list whose entries the holder is, or nil.
func (f *file) listOf(h holder) *model.Field {
	if h.isStatus() {
		return nil
	}
	if last := h.Path[len(h.Path)-1]; last.List != nil && last.List.Struct == h.Struct && f.CanName(last.List.Type) {
		return last
	}
	return nil
}

func (f *file) holderParam(h holder) *jen.Statement {
	if h.isStatus() {
		return f.objParam()
	}
	return jen.Id(h.param).Op("*").Add(f.typ(h.Type))
}

func selector(root string, names ...[]string) *jen.Statement {
	s := jen.Id(root)
	for _, name := range slices.Concat(names...) {
		s.Dot(name)
	}
	return s
}

// get is the expression for a field.
func (h holder) get(field *model.Field) *jen.Statement {
	return selector(h.param, h.base.Selector, field.Selector)
}

// pointers returns what may be nil on the way to a field.
func (h holder) pointers(field *model.Field) []model.Pointer {
	all := slices.Clone(h.base.Pointers)
	for _, p := range field.Pointers {
		all = append(all, model.Pointer{Selector: slices.Concat(h.base.Selector, p.Selector), Elem: p.Elem})
	}
	return all
}

// guard returns results if the field is behind a nil pointer.
func (h holder) guard(g *jen.Group, field *model.Field, results ...jen.Code) {
	for _, p := range h.pointers(field) {
		g.If(selector(h.param, p.Selector).Op("==").Nil()).Block(jen.Return(results...))
	}
}

// allocate fills in nil pointers on the way to the field.
func (f *file) allocate(g *jen.Group, h holder, field *model.Field) {
	for _, p := range h.pointers(field) {
		g.If(selector(h.param, p.Selector).Op("==").Nil()).Block(selector(h.param, p.Selector).Op("=").Op("&").Add(f.typ(p.Elem)).Values())
	}
}

// store is the expression that puts a value of the field's type, less its pointer, into it.
func (f *file) store(field *model.Field, value jen.Code) jen.Code {
	if field.Pointer {
		return f.engine("Pointer").Call(value)
	}
	return value
}

// load is the field's value, with zero for a nil pointer.
func (f *file) load(field *model.Field, expr *jen.Statement) *jen.Statement {
	if field.Pointer {
		return f.engine("Value").Call(expr)
	}
	return expr
}

// loadTime is the field's value as a time.Time.
func (f *file) loadTime(field *model.Field, expr *jen.Statement) *jen.Statement {
	switch {
	case field.Wrapped:
		return f.engine("UnwrapTime").Call(jen.Op("&").Add(expr))
	case field.Time == model.NotTime:
		return f.engine("ParseTime").Call(f.convert(f.load(field, expr), field.Type, stringType))
	}
	return f.load(field, expr).Dot("Time")
}

var (
	stringType = types.Typ[types.String]
	int64Type  = types.Typ[types.Int64]
)

// convert converts expr if it has to.
func (f *file) convert(expr *jen.Statement, from, to types.Type) *jen.Statement {
	if types.Identical(from, to) {
		return expr
	}
	return f.typ(to).Call(expr)
}

func (f *file) generation() *jen.Statement { return f.metaField("Generation") }

// metaField uses Go's promotion where it leads to the ObjectMeta's field.
func (f *file) metaField(name string) *jen.Statement {
	found, _, _ := types.LookupFieldOrMethod(f.Kind.Type.Type(), true, nil, name)
	if v, ok := found.(*types.Var); ok && v.Pkg().Path() == metaPath {
		return jen.Id("obj").Dot(name)
	}
	return selector("obj", f.Meta.Selector).Dot(name)
}
