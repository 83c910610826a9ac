package rewrite

import (
	"go/ast"
	"go/types"
	"slices"
	"strconv"

	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"

	"github.com/statuskit/statuskit/internal/codemod"
)

// A form is a way to declare and call a helper.
type form struct {
	name       string
	declare    func(*helper) (call codemod.Text)
	moves      bool // to another package
	needsParam bool
}

var forms = []form{
	{name: "helper", declare: (*helper).asFunction},
	{name: "package", declare: (*helper).inOtherPackage, moves: true},
	{name: "generic", declare: (*helper).asGeneric, needsParam: true},
	{name: "value", declare: (*helper).asValue},
	{name: "method", declare: (*helper).asMethod, needsParam: true},
}

// asFunction gives helper(w).
func (h *helper) asFunction() codemod.Text {
	name := codemod.Literal(h.fresh("part"))
	h.Declare(h, h.declaration(name, h.list(declared), nil))
	return codemod.Format("%s(%s)", name, h.list(argument))
}

// inOtherPackage gives moved.Helper(w).
func (h *helper) inOtherPackage() codemod.Text {
	name := h.fresh("Part")
	h.DeclareIn(h.path, h, h.declaration(codemod.Literal(name), h.list(declared), nil))
	return codemod.Format("%s(%s)", codemod.Member(h.path, name), h.list(argument))
}

// asValue gives run(helper, w).
func (h *helper) asValue() codemod.Text {
	name, run := codemod.Literal(h.fresh("part")), codemod.Literal(h.fresh("run"))
	h.Declare(h, h.declaration(name, h.list(declared), nil))
	call := codemod.Format("f_(%s)", h.list(named))
	if h.results != nil {
		call = codemod.Format("return %s", call)
	}
	h.Declare(h, codemod.Format("func %s(f_ func(%s) %s, %s) %s { %s }", run, h.list(declared), h.resultList(), h.list(declared), h.resultList(), call))
	return codemod.Format("%s(%s, %s)", run, name, h.list(argument))
}

// asMethod gives (&helper{w}).run().
func (h *helper) asMethod() codemod.Text {
	name := codemod.Literal(h.fresh("part"))
	var fields, unpack codemod.Text
	for _, p := range h.params {
		fields = append(fields, codemod.Format("%s\n", declared(p))...)
		unpack = append(unpack, codemod.Format("%s := self_.%s; _ = %s\n", named(p), named(p), named(p))...)
	}
	h.Declare(h, codemod.Format("type %s struct {\n%s}", name, fields))
	h.Declare(h, h.declaration(codemod.Format("(self_ *%s) run", name), nil, unpack))
	return codemod.Format("(&%s{%s}).run()", name, h.list(argument))
}

// asGeneric gives the objects, or failing those the last parameter, a type
// parameter. One that is only passed on as an interface is constrained by that:
//
//	func helper[T client.Object](c client.Client, w T) error { return c.Update(ctx, w) }
//
// Go selects no fields from a type parameter, so any other is converted back:
//
//	func helper[T interface{ *Widget }](p T) { w := (*Widget)(p); w.Status.Phase = "" }
func (h *helper) asGeneric() codemod.Text {
	hasObject := slices.ContainsFunc(h.params, func(p param) bool { return isObject(p.typ) })
	var typeParams, params []codemod.Text
	var convert codemod.Text
	for i, p := range h.params {
		T := codemod.Literal("T_" + strconv.Itoa(i))
		if !isObject(p.typ) && (hasObject || i < len(h.params)-1) {
			params = append(params, declared(p))
		} else if constraint := h.passedAs(p); constraint != nil {
			typeParams = append(typeParams, codemod.Format("%s %s", T, codemod.Type(constraint)))
			params = append(params, codemod.Format("%s %s", named(p), T))
		} else {
			typeParams = append(typeParams, codemod.Format("%s interface{ %s }", T, codemod.Type(p.typ)))
			params = append(params, codemod.Format("%s_ %s", named(p), T))
			convert = append(convert, codemod.Format("%s := (%s)(%s_); _ = %s\n", named(p), codemod.Type(p.typ), named(p), named(p))...)
		}
	}
	name := codemod.Literal(h.fresh("part"))
	h.Declare(h, h.declaration(codemod.Format("%s[%s]", name, codemod.List(typeParams)), codemod.List(params), convert))
	return codemod.Format("%s(%s)", name, h.list(argument))
}

// passedAs returns the one interface that all uses of p pass it as, or nil.
func (h *helper) passedAs(p param) types.Type {
	first := h.parameterType(p.uses[0])
	differs := func(use inspector.Cursor) bool {
		return !types.Identical(h.parameterType(use), first) || !types.Identical(h.info.TypeOf(use.Node().(ast.Expr)), p.typ)
	}
	if !types.IsInterface(first) || !h.canName(first) || slices.ContainsFunc(p.uses, differs) {
		return nil
	}
	return first
}

// parameterType returns the type of the parameter that c is the argument for.
func (h *helper) parameterType(c inspector.Cursor) types.Type {
	if kind, i := c.ParentEdge(); kind == edge.CallExpr_Args {
		if fn, ok := h.info.TypeOf(c.Parent().Node().(*ast.CallExpr).Fun).(*types.Signature); ok && i < fn.Params().Len() {
			return fn.Params().At(i).Type()
		}
	}
	return types.Typ[types.Invalid]
}

func (h *helper) declaration(name, params, prelude codemod.Text) codemod.Text {
	body := codemod.Source(h)
	if h.region.isValue {
		body = codemod.Format("return %s", body)
	}
	return codemod.Format("func %s(%s) %s {\n%s\t%s\n}", name, params, h.resultList(), prelude, body)
}

func (h *helper) resultList() codemod.Text {
	var results []codemod.Text
	for _, t := range h.results {
		results = append(results, codemod.Type(t))
	}
	return codemod.Format("(%s)", codemod.List(results))
}

func (h *helper) list(spell func(param) codemod.Text) codemod.Text {
	var texts []codemod.Text
	for _, p := range h.params {
		texts = append(texts, spell(p))
	}
	return codemod.List(texts)
}

func named(p param) codemod.Text    { return codemod.Literal(p.name) }
func argument(p param) codemod.Text { return codemod.Literal(p.argument) }
func declared(p param) codemod.Text { return codemod.Format("%s %s", named(p), codemod.Type(p.typ)) }
