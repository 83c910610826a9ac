package emit

import (
	"go/token"

	"github.com/dave/jennifer/jen"

	"github.com/statuskit/statuskit/gen/internal/model"
)

// conditionsOf returns the list of conditions in s, if generated code can get at it.
func (f *file) conditionsOf(s *model.Struct) *model.Field {
	if list := s.Conditions(); list != nil && f.CanSet(list) && f.CanName(list.List.Type) {
		return list
	}
	return nil
}

// conditionList emits the functions for one list of conditions.
type conditionList struct {
	*file
	fields *model.Condition
	h      holder
	list   *model.Field
}

func (f *file) conditions() {
	for _, h := range f.holders() {
		list := f.conditionsOf(h.Struct)
		if list == nil {
			continue
		}
		c := conditionList{f, list.Condition(), h, list}
		c.set()
		c.remove()
		c.find()
		if c.fields.TransitionTime != nil {
			c.since()
		}
	}
}

// function starts a function. Those of the status itself have fixed names.
func (c conditionList) function(name string) *jen.Statement {
	var pos token.Position
	what := "a part of every writer"
	if !c.h.isStatus() {
		pos, what = c.list.Pos, "the conditions of "+c.h.Name
	}
	return c.Func().Add(c.declareFor(name, pos, what))
}

func (c conditionList) name(verb string) string { return verb + c.h.prefix + "Condition" }

func (c conditionList) typeParam() *jen.Statement {
	return jen.Id("conditionType").Add(c.typ(c.fields.Type.Type))
}

func (c conditionList) statusParam() *jen.Statement {
	return jen.Id("status").Add(c.typ(c.fields.Status.Type))
}

// of is a field of the condition c.
func of(field *model.Field) *jen.Statement { return selector("c", field.Selector) }

// hasType is a function that tells whether an entry of the list has the type asked for.
func (c conditionList) hasType() *jen.Statement {
	test := of(c.fields.Type).Op("==").Id("conditionType")
	if c.list.List.Pointer {
		test = jen.Id("c").Op("!=").Nil().Op("&&").Add(test)
	}
	return jen.Func().Params(jen.Id("c").Add(c.valueType(*c.list.List))).Bool().Values(jen.Return(test))
}

func (c conditionList) set() {
	params := []jen.Code{c.objParam()}
	whose := "obj"
	if !c.h.isStatus() {
		params, whose = append(params, c.holderParam(c.h)), "an entry in obj's status"
	}
	params = append(params, c.typeParam(), c.statusParam())
	changed := c.load(c.fields.Status, of(c.fields.Status)).Op("!=").Id("status")
	var assign []jen.Code
	assign = append(assign, of(c.fields.Status).Op("=").Add(c.store(c.fields.Status, jen.Id("status"))))
	anyChange := changed.Clone()
	for _, text := range []struct {
		name  string
		field *model.Field
	}{{"reason", c.fields.Reason}, {"message", c.fields.Message}} {
		if text.field == nil {
			continue
		}
		params = append(params, jen.Id(text.name).Add(c.typ(text.field.Type)))
		anyChange.Op("||").Add(c.load(text.field, of(text.field))).Op("!=").Id(text.name)
		value := jen.Code(jen.Id(text.name))
		if text.field.Pointer && !text.field.Required {
			value = c.engine("PointerUnlessZero").Call(value)
		} else {
			value = c.store(text.field, value)
		}
		assign = append(assign, of(text.field).Op("=").Add(value))
	}
	doc := "%s adds or changes a condition of %s."
	if c.fields.Generation != nil {
		doc = "%s adds or changes a condition of %s, for obj's generation."
		assign = append(assign, of(c.fields.Generation).Op("=").Add(c.store(c.fields.Generation, c.convert(c.generation(), int64Type, c.fields.Generation.Type))))
	}
	if c.fields.TransitionTime != nil {
		doc += " Its transition time moves only if its status does."
	}

	list := c.h.get(c.list)
	c.doc(doc, c.name("Set"), whose)
	c.function(c.name("Set")).Params(params...).BlockFunc(func(g *jen.Group) {
		c.allocate(g, c.h, c.list)
		fresh := c.typ(c.list.List.Type).Values()
		if c.list.List.Pointer {
			fresh = jen.Op("&").Add(fresh)
		}
		if len(c.list.Keys) == 1 {
			g.Add(list).Op("=").Add(c.engine("DropRepeats")).Call(list, c.hasType())
		}
		g.Id("c").Op(":=").Id(c.name("Find")).Call(jen.Id(c.h.param), jen.Id("conditionType"))
		g.If(jen.Id("c").Op("==").Nil()).Block(
			jen.Add(list).Op("=").Append(list, fresh),
			jen.Id("c").Op("=").Add(c.entryAt(jen.Len(list).Op("-").Lit(1))),
			of(c.fields.Type).Op("=").Id("conditionType"),
		)
		if c.fields.UpdateTimes != nil {
			g.If(anyChange).BlockFunc(func(g *jen.Group) {
				for _, field := range c.fields.UpdateTimes {
					g.Add(c.clearTime(field)).Comment("for the Writer to fill in")
				}
			})
		}
		if field := c.fields.TransitionTime; field != nil {
			g.If(changed).Block(c.stampTime(field))
		}
		for _, statement := range assign {
			g.Add(statement)
		}
	})
}

func (c conditionList) clearTime(field *model.Field) jen.Code {
	switch {
	case field.Pointer:
		return of(field).Op("=").Nil()
	case field.Wrapped:
		return c.engine("WrapTime").Call(jen.Op("&").Add(of(field)), timeType().Values())
	case field.Time == model.NotTime:
		return of(field).Op("=").Lit("")
	}
	return of(field).Op("=").Add(c.typ(field.Type)).Values()
}

func (c conditionList) stampTime(field *model.Field) jen.Code {
	if field.Wrapped {
		return c.engine("WrapTime").Call(jen.Op("&").Add(of(field)), jen.Qual("time", "Now").Call())
	}
	return of(field).Op("=").Add(c.store(field, c.now(field)))
}

func (c conditionList) now(field *model.Field) jen.Code {
	switch field.Time {
	case model.Time:
		return jen.Qual(metaPath, "Now").Call()
	case model.MicroTime:
		return jen.Qual(metaPath, "NowMicro").Call()
	}
	return c.convert(jen.Qual("time", "Now").Call().Dot("UTC").Call().Dot("Format").Call(jen.Qual("time", "RFC3339")), stringType, field.Type)
}

// entryAt is a pointer to the condition at an index.
func (c conditionList) entryAt(index jen.Code) *jen.Statement {
	if c.list.List.Pointer {
		return c.h.get(c.list).Index(index)
	}
	return jen.Op("&").Add(c.h.get(c.list)).Index(index)
}

func (c conditionList) remove() {
	c.doc("%s removes a condition, if it is there.", c.name("Remove"))
	c.function(c.name("Remove")).Params(c.holderParam(c.h), c.typeParam()).BlockFunc(func(g *jen.Group) {
		c.h.guard(g, c.list)
		g.Add(c.h.get(c.list)).Op("=").Qual("slices", "DeleteFunc").Call(c.h.get(c.list), c.hasType())
	})
}

func (c conditionList) find() {
	c.doc("%s returns a pointer to a condition in %s, or nil.", c.name("Find"), c.h.param)
	c.function(c.name("Find")).Params(c.holderParam(c.h), c.typeParam()).Op("*").Add(c.typ(c.list.List.Type)).BlockFunc(func(g *jen.Group) {
		c.h.guard(g, c.list, jen.Nil())
		g.Id("i").Op(":=").Qual("slices", "IndexFunc").Call(c.h.get(c.list), c.hasType())
		g.If(jen.Id("i").Op("<").Lit(0)).Block(jen.Return(jen.Nil()))
		g.Return(c.entryAt(jen.Id("i")))
	})
}

func (c conditionList) since() {
	name := c.name("") + "Since"
	c.doc("%s returns since when a condition has had this status, and false if it does not have it.", name)
	c.function(name).Params(c.holderParam(c.h), c.typeParam(), c.statusParam()).Params(timeType(), jen.Bool()).Block(
		jen.Id("c").Op(":=").Id(c.name("Find")).Call(jen.Id(c.h.param), jen.Id("conditionType")),
		jen.If(jen.Id("c").Op("==").Nil().Op("||").Add(c.load(c.fields.Status, of(c.fields.Status))).Op("!=").Id("status")).Block(
			jen.Return(timeType().Values(), jen.False()),
		),
		jen.Return(c.loadTime(c.fields.TransitionTime, of(c.fields.TransitionTime)), jen.True()),
	)
	if list := c.listOf(c.h); list != nil {
		longer := c.name("") + "LongerThan"
		c.doc("%s returns the entries in which a condition has had this status for longer than d.", longer)
		c.longerThan(c.function(longer), list, []jen.Code{c.typeParam(), c.statusParam()}, name, []jen.Code{jen.Id("conditionType"), jen.Id("status")}, nil)
	}
}
