package emit

import (
	"fmt"
	"go/token"
	"slices"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/statuskit/statuskit/gen/internal/model"
)

func (f *file) declaresConditions() bool {
	return len(f.Declared) > 0 || len(f.Summaries) > 0 || f.Rollout != nil
}

// declaredConditions emits what the condition, summary and rollout markers ask for.
func (f *file) declaredConditions() {
	if !f.declaresConditions() {
		return
	}
	list := f.Status.Struct.Conditions()
	c := conditionList{f, list.Condition(), f.holders()[0], list}
	// These come first so that a collision is reported at the user's marker.
	for _, name := range []string{"Declared", "Derived", "Rollout", "RolloutConditions", "declaredConditions"} {
		f.declare(name)
	}

	for _, d := range f.Declared {
		name := f.goName(d)
		f.doc("%s is the condition %q. %s", name, d.Type, d.Doc)
		f.Const().Add(f.declareCondition(name, d)).Id("Declared").Types(jen.Id(name + "Reason")).Op("=").Lit(d.Type)
		f.doc("%sReason is a reason of the condition %s.", name, name)
		f.File.Type().Add(f.declareFor(name+"Reason", d.Pos, fmt.Sprintf("the reasons of %q", d.Type))).String()
		f.doc("The reasons of the condition %s.", name)
		f.Const().DefsFunc(func(g *jen.Group) {
			for _, reason := range d.Reasons {
				g.Add(f.declareFor(name+camel(reason), d.Pos, fmt.Sprintf("the reason %q of %q", reason, d.Type))).Id(name + "Reason").Op("=").Lit(reason)
			}
		})
	}
	for _, s := range f.Summaries {
		name := f.goName(s.Declared)
		f.doc("%s is the condition %q, which the Writer works out from %s. %s", name, s.Type, strings.Join(slices.Concat(s.DependsOn, s.Unless), ", "), s.Doc)
		f.Const().Add(f.declareCondition(name, s.Declared)).Id("Derived").Op("=").Lit(s.Type)
	}
	if f.Rollout != nil {
		c.rollout()
	}
	if len(f.Declared) > 0 {
		f.doc("Declared is a condition that the controller sets, with reasons of type R. It is Unknown until then.")
		f.File.Type().Id("Declared").Types(jen.Id("R").Op("~").String()).String()
		c.marks()
		c.readers(jen.Id("Declared").Types(jen.Id("R")))
	}
	if len(f.Summaries) > 0 || f.Rollout != nil {
		f.doc("Derived is a condition that the Writer sets.")
		f.File.Type().Id("Derived").String()
		c.readers(jen.Id("Derived"))
	}
	c.table()
}

func (f *file) goName(d model.Declared) string {
	if d.GoName == "" {
		return exported(d.Type)
	}
	if !token.IsIdentifier(d.GoName) || !token.IsExported(d.GoName) {
		f.errs = append(f.errs, model.Errorf(d.Pos, "name=%s is not an exported Go name", d.GoName))
	}
	return d.GoName
}

func (f *file) declareCondition(name string, d model.Declared) *jen.Statement {
	return f.declareFor(name, d.Pos, fmt.Sprintf("the condition %q (name= gives it another)", d.Type))
}

func (c conditionList) rollout() {
	all := slices.Concat(model.RolloutTypes, []string{model.RolloutFailing})
	docs := []string{
		"Available is True while users are being served.",
		"Progressing is True until the target is reached.",
		"Degraded is True while there is an error, once any grace period is over.",
		"Failing is there only while an error lasts and a grace period is in use. Its transition time is when that period began.",
	}
	var keys []jen.Code
	c.doc("The conditions that SetRollout sets.")
	c.Const().DefsFunc(func(g *jen.Group) {
		for i, name := range all {
			comment(g, "%s", docs[i])
			g.Add(c.declareFor(name, *c.Rollout, "a condition of the rollout")).Id("Derived").Op("=").Lit(name)
			keys = append(keys, jen.Line().Add(typeKey(jen.Id(name))))
		}
	})
	c.doc("RolloutConditions is the part that a Writer must own to call SetRollout.")
	c.Var().Id("RolloutConditions").Op("=").Add(c.entries(c.list, append(keys, jen.Line())...))

	c.doc("Rollout holds the facts for SetRollout: Serving, AtTarget and Err, and optionally Grace, Reason and Message.")
	c.File.Type().Id("Rollout").Op("=").Add(c.engine("Rollout"))

	c.doc("SetRollout sets Available, Progressing and Degraded in obj. While a grace period keeps an error from raising Degraded, " +
		"it returns the time after which to reconcile again. Otherwise it returns 0.")
	c.method("SetRollout").Params(c.objParam(), jen.Id("r").Id("Rollout")).Qual("time", "Duration").Block(
		jen.Return(jen.Id("w").Dot("engine").Dot("SetRollout").Call(jen.Id("obj"), jen.Id("r"))),
	)
}

// receiverType is the receiver d as a condition's type.
func (c conditionList) receiverType() *jen.Statement {
	return c.typ(c.fields.Type.Type).Call(jen.Id("d"))
}

func (c conditionList) marks() {
	for _, status := range []string{"True", "False", "Unknown"} {
		params := []jen.Code{c.objParam(), jen.Id("reason").Id("R")}
		args := []jen.Code{jen.Id("obj"), c.receiverType(), jen.Lit(status), c.typ(c.fields.Reason.Type).Call(jen.Id("reason"))}
		if c.fields.Message != nil {
			params, args = append(params, jen.Id("message").Add(c.typ(c.fields.Message.Type))), append(args, jen.Id("message"))
		}
		c.doc("Mark%s sets the condition to %[1]s.", status)
		c.Func().Params(jen.Id("d").Id("Declared").Types(jen.Id("R"))).Id("Mark" + status).Params(params...).Block(jen.Id("SetCondition").Call(args...))
	}
}

func (c conditionList) readers(receiver jen.Code) {
	method := func(name, doc string) *jen.Statement {
		c.doc("%s %s", name, doc)
		return c.Func().Params(jen.Id("d").Add(receiver)).Id(name)
	}
	test := func(name, doc string, holds jen.Code) {
		method(name, doc).Params(c.objParam()).Bool().Block(jen.Id("c").Op(":=").Id("d").Dot("Get").Call(jen.Id("obj")), jen.Return(holds))
	}
	present := func() *jen.Statement { return jen.Id("c").Op("!=").Nil().Op("&&") }

	method("Get", "returns a pointer to the condition in obj, or nil.").Params(c.objParam()).Op("*").Add(c.typ(c.list.List.Type)).Block(
		jen.Return(jen.Id("FindCondition").Call(jen.Id("obj"), c.receiverType())),
	)
	for _, status := range []string{"True", "False"} {
		test("Is"+status, "reports whether the condition is "+status+".", present().Add(c.load(c.fields.Status, of(c.fields.Status))).Op("==").Lit(status))
	}
	method("IsUnknown", "reports whether the condition is Unknown or absent.").Params(c.objParam()).Bool().Block(
		jen.Return(jen.Op("!").Id("d").Dot("IsTrue").Call(jen.Id("obj")).Op("&&").Op("!").Id("d").Dot("IsFalse").Call(jen.Id("obj"))),
	)
	if c.fields.Generation != nil {
		test("IsCurrent", "reports whether the condition was set for obj's generation.", present().Add(c.observed()).Op(">=").Add(c.generation()))
	}
	if c.fields.TransitionTime != nil {
		method("Since", "returns since when the condition has had this status, and false if it does not have it.").
			Params(c.objParam(), c.statusParam()).Params(timeType(), jen.Bool()).Block(
			jen.Return(jen.Id("ConditionSince").Call(jen.Id("obj"), c.receiverType(), jen.Id("status"))),
		)
	}
	method("Part", "returns the condition as a part for Owns.").Params().Id("Part").Block(jen.Return(jen.Id("Condition").Call(c.receiverType())))
}

// observed is the generation of the condition c, as an int64.
func (c conditionList) observed() *jen.Statement {
	return c.convert(c.load(c.fields.Generation, of(c.fields.Generation)), c.fields.Generation.Type, int64Type)
}

// table emits the engine's view of the declared conditions.
func (c conditionList) table() {
	conditionType := c.convert(jen.Id("conditionType"), stringType, c.fields.Type.Type)
	text := func(field *model.Field) jen.Code { return c.convert(c.load(field, of(field)), field.Type, stringType) }
	status := c.load(c.fields.Status, of(c.fields.Status))

	view := literal{keyed("Type", jen.Id("conditionType")), keyed("Status", jen.Qual(metaPath, "ConditionStatus").Call(status)), keyed("Reason", text(c.fields.Reason))}
	args := []jen.Code{
		jen.Id("obj"), c.convert(jen.Id("c").Dot("Type"), stringType, c.fields.Type.Type),
		c.typ(c.fields.Status.Type).Call(jen.Id("c").Dot("Status")), c.convert(jen.Id("c").Dot("Reason"), stringType, c.fields.Reason.Type),
	}
	if c.fields.Message != nil {
		view.add(true, "Message", text(c.fields.Message))
		args = append(args, c.convert(jen.Id("c").Dot("Message"), stringType, c.fields.Message.Type))
	}
	if c.fields.Generation != nil {
		view.add(true, "Outdated", c.observed().Op("<").Add(c.generation()))
	}
	if c.fields.TransitionTime != nil {
		view.add(true, "Since", c.loadTime(c.fields.TransitionTime, of(c.fields.TransitionTime)))
	}

	var declared []string
	for _, d := range c.Declared {
		declared = append(declared, d.Type)
	}
	if c.Rollout != nil {
		declared = append(declared, model.RolloutTypes...)
	}
	table := literal{
		keyed("Field", jen.Lit(c.list.JSON)),
		keyed("Get", jen.Func().Params(c.objParam(), jen.Id("conditionType").String()).Add(c.engine("Condition")).Block(
			jen.Id("c").Op(":=").Id("FindCondition").Call(jen.Id("obj"), conditionType),
			jen.If(jen.Id("c").Op("==").Nil()).Block(jen.Return(c.engine("Condition").Values())),
			jen.Return(c.engine("Condition").Add(lines(view...))),
		)),
		keyed("Set", jen.Func().Params(c.objParam(), jen.Id("c").Add(c.engine("Condition"))).Block(jen.Id("SetCondition").Call(args...))),
		keyed("Remove", jen.Func().Params(c.objParam(), jen.Id("conditionType").String()).Block(jen.Id("RemoveCondition").Call(jen.Id("obj"), conditionType))),
		keyed("Declared", stringList(declared)),
	}
	table.add(len(c.Summaries) > 0, "Summaries", jen.Index().Add(c.engine("Summary"), lines(c.summaries()...)))
	c.doc("declaredConditions describes the markers to the engine.")
	c.Var().Id("declaredConditions").Op("=").Op("&").Add(c.engine("Conditions")).Types(c.object()).Add(lines(table...))
}

func (c conditionList) summaries() []jen.Code {
	var all []jen.Code
	for _, s := range c.Summaries {
		// An alarm says more about what is wrong than what it keeps from being true.
		var dependencies []jen.Code
		for _, name := range s.Unless {
			dependencies = append(dependencies, jen.Values(keyed("Type", jen.Lit(name)), keyed("Healthy", jen.Qual(metaPath, "ConditionFalse"))))
		}
		for _, name := range s.DependsOn {
			dependencies = append(dependencies, jen.Values(keyed("Type", jen.Lit(name)), keyed("Healthy", jen.Qual(metaPath, "ConditionTrue"))))
		}
		all = append(all, lines(keyed("Type", jen.Lit(s.Type)), keyed("Reason", jen.Lit(s.Reason)),
			keyed("DependsOn", jen.Index().Add(c.engine("Dependency"), lines(dependencies...)))))
	}
	return all
}
