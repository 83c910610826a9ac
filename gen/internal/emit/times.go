package emit

import (
	"github.com/dave/jennifer/jen"

	"github.com/statuskit/statuskit/gen/internal/model"
)

func timeType() *jen.Statement { return jen.Qual("time", "Time") }

// times emits the readers of marked times.
func (f *file) times() {
	for _, h := range f.holders() {
		for _, field := range h.Fields {
			if field.Since != "" && field.Exported() {
				f.timeReaders(h, field, h.Field(field.Since))
			}
		}
	}
}

func (f *file) timeReaders(h holder, field, sibling *model.Field) {
	what := "the time of " + sibling.JSON
	name := h.prefix + sibling.GoName + "Since"
	f.doc("%s returns when %s last changed, and false if that is not known.", name, sibling.GoName)
	f.Func().Add(f.declareFor(name, field.SincePos, what)).Params(f.holderParam(h)).Params(timeType(), jen.Bool()).BlockFunc(func(g *jen.Group) {
		h.guard(g, field, timeType().Values(), jen.False())
		g.Id("since").Op(":=").Add(f.loadTime(field, h.get(field)))
		g.Return(jen.Id("since"), jen.Op("!").Id("since").Dot("IsZero").Call())
	})

	list := f.listOf(h)
	if list == nil {
		return
	}
	var params []jen.Code
	var hasValue jen.Code
	state := "has not changed"
	if sibling.Basic() != 0 && len(sibling.Pointers) == 0 && sibling.Exported() && f.CanName(sibling.Type) {
		params, state = []jen.Code{jen.Id("value").Add(f.typ(sibling.Type))}, "has had this value"
		hasValue = f.load(sibling, h.get(sibling)).Op("==").Id("value")
	}
	longer := h.prefix + sibling.GoName + "LongerThan"
	f.doc("%s returns the entries in which %s %s for longer than d.", longer, sibling.GoName, state)
	f.longerThan(f.Func().Add(f.declareFor(longer, field.SincePos, what)), list, params, name, nil, hasValue)
}

// longerThan completes fn as a filter of a list's entries. It asks the function
// named since, with args after the entry, and applies a further test if there is one.
func (f *file) longerThan(fn *jen.Statement, list *model.Field, params []jen.Code, since string, args []jen.Code, test jen.Code) {
	entries := jen.Index().Add(f.valueType(*list.List))
	params = append([]jen.Code{jen.Id("entries").Add(entries)}, params...)
	params = append(params, jen.Id("d").Qual("time", "Duration"), jen.Id("now").Add(timeType()))
	condition := jen.Id("ok")
	if test != nil {
		condition.Op("&&").Add(test)
	}
	condition.Op("&&").Add(f.engine("LongerThan")).Call(jen.Id("since"), jen.Id("d"), jen.Id("now"))

	fn.Params(params...).Add(entries).Block(
		jen.Var().Id("found").Add(entries),
		jen.For(jen.List(jen.Id("_"), jen.Id("entry")).Op(":=").Range().Id("entries")).BlockFunc(func(g *jen.Group) {
			entry := jen.Op("&").Id("entry")
			if list.List.Pointer {
				entry = jen.Id("entry")
				g.If(jen.Id("entry").Op("==").Nil()).Block(jen.Continue())
			}
			g.If(jen.List(jen.Id("since"), jen.Id("ok")).Op(":=").Id(since).Call(append([]jen.Code{entry}, args...)...), condition).Block(
				jen.Id("found").Op("=").Append(jen.Id("found"), jen.Id("entry")),
			)
		}),
		jen.Return(jen.Id("found")),
	)
}
