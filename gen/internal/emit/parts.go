package emit

import (
	"slices"
	"strings"
	"unicode"

	"github.com/dave/jennifer/jen"

	"github.com/statuskit/statuskit/gen/internal/model"
)

func (f *file) parts() {
	status := f.Status.Struct
	f.doc("Part is a piece of the status that a Writer can own.")
	f.File.Type().Add(f.declare("Part")).Op("=").Add(f.engine("Part")).Types(f.object())

	if len(status.Fields) > 0 {
		f.doc("The fields of the status, each as a whole.")
		f.Var().DefsFunc(func(g *jen.Group) {
			for _, field := range status.Fields {
				g.Add(f.declareFor("Field"+partName(status, field), field.Pos, "the field "+field.JSON)).Op("=").
					Add(f.engine("Field")).Types(f.object()).Call(jen.Lit(field.JSON))
			}
		})
	}
	conditions := f.conditionsOf(status)
	if conditions != nil {
		f.doc("Condition returns the part for one condition.")
		f.Func().Add(f.declare("Condition")).Params(jen.Id("conditionType").Add(f.typ(conditions.Condition().Type.Type))).Id("Part").Block(
			jen.Return(f.entries(conditions, typeKey(jen.Id("conditionType")))),
		)
	}
	for _, field := range status.Fields {
		if field.List != nil && field.List.Struct != nil && field.Keys != nil && !field.KeysGuessed && (field != conditions || len(field.Keys) > 1) {
			f.entryPart(field)
		}
	}
}

// partName is the field's Go name, unless an embedded struct brings that twice.
func partName(s *model.Struct, field *model.Field) string {
	if slices.ContainsFunc(s.Fields, func(other *model.Field) bool { return other != field && other.GoName == field.GoName }) {
		return camel(field.JSON)
	}
	return field.GoName
}

func (f *file) entryPart(list *model.Field) {
	var params, keys []jen.Code
	var names []string
	for _, json := range list.Keys {
		key := list.List.Struct.Field(json)
		if !f.CanName(key.Type) {
			return
		}
		typ := f.typ(key.Type) // first, so that the name can avoid its import
		name := lowerFirst(camel(json))
		for f.taken(name) && name != "name" && name != "kind" || slices.Contains(names, name) {
			name += "Key"
		}
		names = append(names, name)
		params = append(params, jen.Id(name).Add(typ))
		keys = append(keys, jen.Lit(json).Op(":").Id(name))
	}
	name := "Entry" + partName(f.Status.Struct, list)
	f.doc("%s returns the part for the entry of %s with this %s.", name, list.JSON, strings.Join(list.Keys, " and "))
	f.Func().Add(f.declareFor(name, list.Pos, "the entries of "+list.JSON)).Params(params...).Id("Part").Block(
		jen.Return(f.entries(list, jen.Map(jen.String()).Any().Values(keys...))),
	)
}

func (f *file) entries(list *model.Field, keys ...jen.Code) *jen.Statement {
	return f.engine("Entries").Types(f.object()).Call(append([]jen.Code{jen.Lit(list.JSON)}, keys...)...)
}

func typeKey(value jen.Code) *jen.Statement {
	return jen.Map(jen.String()).Any().Values(jen.Lit("type").Op(":").Add(value))
}

func lowerFirst(name string) string {
	runes := []rune(name)
	runes[0] = unicode.ToLower(runes[0])
	return string(runes)
}
