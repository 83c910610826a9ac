package emit

import (
	"cmp"
	"go/types"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/statuskit/statuskit/gen/internal/model"
)

// maxMessage is the longest message that metav1.Condition allows.
const maxMessage = 32768

// kind emits the description that the engine works from.
func (f *file) kind() {
	status := f.valueType(f.Status.Value)
	fields := []jen.Code{
		keyed("GVK", jen.Qual(schemaPath, "GroupVersionKind").Values(
			keyed("Group", jen.Lit(f.Kind.Group)), keyed("Version", jen.Lit(f.Version)), keyed("Kind", jen.Lit(f.Name())))),
		keyed("Meta", jen.Func().Params(f.objParam()).Op("*").Qual(metaPath, "ObjectMeta").Values(jen.Return(jen.Op("&").Add(selector("obj", f.Meta.Selector))))),
		keyed("Status", jen.Func().Params(f.objParam()).Op("*").Add(status).Values(jen.Return(jen.Op("&").Add(selector("obj", f.Status.Selector))))),
		keyed("Root", f.engine("Shape").Values(f.fieldShape(f.Status)...)),
		keyed("Schema", f.engine("Schema").Add(lines(f.structs()...))),
	}
	if f.builtIn() {
		fields = append(fields, keyed("BuiltIn", jen.True()))
	}
	if field := f.observedGeneration(); field != nil {
		h := f.holders()[0]
		fields = append(fields, keyed("SetObservedGeneration", jen.Func().Params(f.objParam(), jen.Id("generation").Int64()).BlockFunc(func(g *jen.Group) {
			h.guard(g, field)
			g.Add(h.get(field)).Op("=").Add(f.store(field, f.convert(jen.Id("generation"), int64Type, field.Type)))
		})))
	}
	if f.declaresConditions() {
		fields = append(fields, keyed("Conditions", jen.Id("declaredConditions")))
	}
	f.doc("kind describes %s to the engine.", f.Name())
	f.Var().Add(f.declare("kind")).Op("=").Op("&").Add(f.engine("Kind")).Types(f.object(), status).Add(lines(fields...))
}

// observedGeneration returns the status's field of that name, if the writer can set it.
func (f *file) observedGeneration() *model.Field {
	if field := f.Status.Struct.Field("observedGeneration"); field != nil && field.Basic()&types.IsInteger != 0 && f.CanName(field.Type) {
		return field
	}
	return nil
}

// builtIn tells Kubernetes' own kinds from the CRDs of its projects, which have no protobuf form.
func (f *file) builtIn() bool {
	pkg := f.Kind.Type.Pkg()
	marshal, _, _ := types.LookupFieldOrMethod(f.Kind.Type.Type(), true, pkg, "MarshalToSizedBuffer")
	method, ok := marshal.(*types.Func)
	return ok && method.Pkg() == pkg && strings.HasPrefix(pkg.Path(), "k8s.io/")
}

func (f *file) structs() []jen.Code {
	var structs []jen.Code
	for _, place := range f.Places() {
		var fields, parts []jen.Code
		for _, field := range place.Fields {
			if shape := f.fieldShape(field); len(shape) > 0 || place.Struct == f.Status.Struct {
				fields = append(fields, jen.Lit(field.JSON).Op(":").Values(shape...))
			}
		}
		if fields != nil {
			parts = append(parts, keyed("Fields", jen.Map(jen.String()).Add(f.engine("Shape"), lines(fields...))))
		}
		if place.Condition != nil {
			parts = append(parts, keyed("Condition", jen.Op("&").Add(f.engine("ConditionRules"), lines(f.conditionRules(place.Condition)...))))
		}
		if parts != nil {
			structs = append(structs, jen.Lit(place.Name).Op(":").Add(lines(parts...)))
		}
	}
	return structs
}

// literal builds the elements of a struct literal, leaving out zero values.
type literal []jen.Code

func (l *literal) add(include bool, key string, value jen.Code) {
	if include {
		*l = append(*l, keyed(key, value))
	}
}

func (f *file) shape(v model.Value) literal {
	var l literal
	if v.Struct != nil {
		l.add(true, "Struct", jen.Lit(v.Struct.Name))
	}
	if v.List != nil {
		l.add(true, "List", jen.Op("&").Add(f.engine("Shape")).Values(f.shape(*v.List)...))
	}
	if v.Map != nil {
		l.add(true, "Map", jen.Op("&").Add(f.engine("Shape")).Values(f.shape(*v.Map)...))
	}
	l.add(v.Keys != nil, "Keys", stringList(v.Keys))
	l.add(v.Merged, "Merged", jen.True())
	l.add(v.Pointer, "Pointer", jen.True())
	l.add(v.Time == model.MicroTime, "Micro", jen.True())
	return l
}

func (f *file) fieldShape(field *model.Field) literal {
	l := f.shape(field.Value)
	l.add(field.Required, "Required", jen.True())
	l.add(field.Nullable, "Nullable", jen.True())
	l.add(field.OmitZero, "OmitZero", jen.True())
	l.add(field.Default != "", "Default", jen.Lit(field.Default))
	l.add(field.Since != "", "Since", jen.Lit(field.Since))
	return l
}

func (f *file) conditionRules(c *model.Condition) literal {
	var l literal
	text := func(key string, field *model.Field) {
		if field == nil {
			return
		}
		var rule literal
		rule.add(field.Text.NotEmpty && field.Required || field == c.Type, "Required", jen.True())
		rule.add(field.Text.MaxLength > 0, "MaxLength", jen.Lit(field.Text.MaxLength))
		rule.add(field.Text.Enum != nil, "Enum", stringList(field.Text.Enum))
		if pattern := field.Text.Pattern; pattern != nil {
			rule.add(true, "Pattern", jen.Qual("regexp", "MustCompile").Call(jen.Lit(pattern.String())))
		}
		l.add(rule != nil, key, f.engine("Text").Values(rule...))
	}
	text("Type", c.Type)
	text("Status", c.Status)
	text("Reason", c.Reason)

	limit := maxMessage
	if c.Message != nil {
		limit = min(limit, cmp.Or(c.Message.Text.MaxLength, limit))
	}
	l.add(true, "MaxMessage", jen.Lit(limit))
	if c.TransitionTime != nil {
		l.add(true, "TransitionTime", jen.Lit(c.TransitionTime.JSON))
	}
	var updateTimes []string
	for _, field := range c.UpdateTimes {
		updateTimes = append(updateTimes, field.JSON)
	}
	l.add(updateTimes != nil, "UpdateTimes", stringList(updateTimes))
	return l
}
