package rewrite

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"

	"github.com/statuskit/statuskit/internal/codemod"
)

// A helper is a region with all that it needs from its surroundings.
type helper struct {
	*function
	region
	path   string // of the package that it goes to
	params []param
	edits  []site // to the region, once it is a body
}

type param struct {
	name, argument string
	typ            types.Type
	uses           []inspector.Cursor
}

func (h *helper) moves() bool { return h.path != h.pkg.Path() }

func (h *helper) canName(t types.Type) bool { return codemod.Nameable(t, h.path, h.pkg.Path()) }

// findParams reports whether all that the region refers to can reach the helper.
func (h *helper) findParams() bool {
	passed := token.NoPos // the end of the last expression that became a parameter
	for _, node := range h.nodes {
		for c := range node.Preorder((*ast.Ident)(nil)) {
			obj := h.info.Uses[c.Node().(*ast.Ident)]
			if c.Node().Pos() < passed || !h.leftBehind(obj) {
				continue
			}
			switch obj := obj.(type) {
			case *types.Const:
				if !h.inline(c, obj) {
					return false
				}
			case *types.Var:
				if passed = h.pass(c, obj); !passed.IsValid() {
					return false
				}
			default:
				return false
			}
		}
	}
	// The parameters share a scope with what a tail declares.
	return !h.isTail || !slices.ContainsFunc(h.params, func(p param) bool {
		declared := h.info.Scopes[signature(h.nodes[0].Parent())].Lookup(p.name)
		return declared != nil && h.Contains(declared.Pos())
	})
}

// leftBehind reports whether the helper cannot see obj by itself.
func (h *helper) leftBehind(obj types.Object) bool {
	if _, isImport := obj.(*types.PkgName); isImport || obj == nil || obj.Pkg() != h.pkg || h.Contains(obj.Pos()) {
		return false
	}
	return h.moves() || obj.Parent() != nil && obj.Parent() != h.pkg.Scope()
}

// inline spells out a constant.
func (h *helper) inline(c inspector.Cursor, obj *types.Const) bool {
	text := codemod.Literal(obj.Val().ExactString())
	if h.canName(obj.Type()) {
		text = codemod.Format("%s(%s)", codemod.Type(obj.Type()), text)
	} else if !is[*types.Basic](obj.Type()) {
		return false
	}
	h.edits = append(h.edits, func() { h.Replace(c.Node(), text) })
	return obj.Val().Kind() == constant.String || obj.Val().Kind() == constant.Bool || obj.Val().Kind() == constant.Int && constant.Sign(obj.Val()) >= 0
}

// pass makes a parameter of a use of v. It returns the end of the source that
// the parameter stands for, or no position if there can be none.
func (h *helper) pass(c inspector.Cursor, v *types.Var) token.Pos {
	switch written := func(use inspector.Cursor) bool { return h.Contains(use.Node().Pos()) && h.access(use) != reads }; {
	case v.IsField():
		return token.NoPos
	case !h.canName(v.Type()):
		return h.passField(c, v.Name())
	case !h.shared(v) && (h.isTail || !slices.ContainsFunc(h.uses(v), written)):
		h.addParam(v.Name(), v.Name(), v.Type(), c, v.Name())
	case redeclares(c):
		return token.NoPos
	case c.ParentEdgeKind() == edge.UnaryExpr_X && h.access(c) == takesAddress:
		h.addParam(v.Name(), "&"+v.Name(), types.NewPointer(v.Type()), c.Parent(), v.Name())
	default:
		h.addParam(v.Name(), "&"+v.Name(), types.NewPointer(v.Type()), c, "(*"+v.Name()+")")
	}
	return c.Node().End()
}

// passField passes only the field that is selected from c, whose own type must
// stay behind. The region has no other way to c, so it cannot change the field.
//
//	r.lister.Get(name)  =>  helper(r.lister, name)
//	r.Update(ctx, w)    =>  helper(r.Client, ctx, w)
func (h *helper) passField(c inspector.Cursor, argument string) token.Pos {
	if c.ParentEdgeKind() != edge.SelectorExpr_X {
		return token.NoPos
	}
	selected := h.info.Selections[c.Parent().Node().(*ast.SelectorExpr)]
	field, isField := selected.Obj().(*types.Var)
	switch {
	case isField:
		c = c.Parent()
	case len(selected.Index()) > 1:
		holder := selected.Recv()
		if pointer, ok := holder.Underlying().(*types.Pointer); ok {
			holder = pointer.Elem()
		}
		if field = holder.Underlying().(*types.Struct).Field(selected.Index()[0]); !types.IsInterface(field.Type()) || !h.canName(field.Type()) {
			return token.NoPos
		}
	default:
		return token.NoPos
	}
	argument += "." + field.Name()
	if !h.canName(field.Type()) || h.access(c) != reads {
		return token.NoPos
	}
	name := strings.ReplaceAll(argument, ".", "_")
	h.addParam(name, argument, field.Type(), c, name)
	return c.Node().End()
}

// addParam notes a use of a parameter, and the text that it has in the helper.
func (h *helper) addParam(name, argument string, typ types.Type, use inspector.Cursor, text string) {
	i := slices.IndexFunc(h.params, func(p param) bool { return p.name == name })
	if i < 0 {
		i, h.params = len(h.params), append(h.params, param{name: name, argument: argument, typ: typ})
	}
	h.params[i].uses = append(h.params[i].uses, use)
	if id, ok := use.Node().(*ast.Ident); !ok || id.Name != text {
		h.edits = append(h.edits, func() { h.Replace(use.Node(), codemod.Literal(text)) })
	}
}
