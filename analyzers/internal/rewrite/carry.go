package rewrite

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"

	"github.com/statuskit/statuskit/internal/codemod"
)

// carryInField moves an object from its variable to a struct.
//
//	w := get(); use(w)  =>  w := get(); box := &carrier{w}; use(box.item)
func carryInField(f *function, c inspector.Cursor) site {
	return f.carry(c, ".item", func(v *types.Var) codemod.Text {
		carrier := codemod.Literal(f.fresh("carrier"))
		f.Declare(c.Node(), codemod.Format("type %s struct{ item %s }", carrier, codemod.Type(v.Type())))
		return codemod.Format("&%s{item: %s}", carrier, codemod.Literal(v.Name()))
	})
}

// carryInSlice moves an object from its variable to a slice.
//
//	w := get(); use(w)  =>  w := get(); box := []*Widget{w}; use(box[0])
func carryInSlice(f *function, c inspector.Cursor) site {
	return f.carry(c, "[0]", func(v *types.Var) codemod.Text {
		return codemod.Format("[]%s{%s}", codemod.Type(v.Type()), codemod.Literal(v.Name()))
	})
}

// carry boxes the variable that c declares. The box takes over all its uses,
// writes included, so it is the same variable under another name.
func (f *function) carry(c inspector.Cursor, access string, box func(*types.Var) codemod.Text) site {
	id, _ := c.Node().(*ast.Ident)
	v, ok := f.info.Defs[id].(*types.Var)
	if !ok || !isObject(v.Type()) || !codemod.Nameable(v.Type(), f.pkg.Path(), "") {
		return nil
	}
	start, uses := scopeStart(c), f.uses(v)
	if !start.IsValid() || len(uses) == 0 || slices.ContainsFunc(uses, redeclares) {
		return nil
	}
	return func() {
		name := f.fresh("box")
		f.Insert(start, id, codemod.Format("\n%s := %s;", codemod.Literal(name), box(v)))
		for _, use := range uses {
			f.Replace(use.Node(), codemod.Literal(name+access))
		}
	}
}

// scopeStart returns where a statement can go that precedes all uses of the
// variable that c declares. There is no such place for one in a header.
func scopeStart(c inspector.Cursor) token.Pos {
	switch parent := c.Parent(); c.ParentEdgeKind() {
	case edge.AssignStmt_Lhs:
		if inStatementList(parent) {
			return parent.Node().End()
		}
	case edge.ValueSpec_Names:
		if decl := parent.Parent().Node().(*ast.GenDecl); len(decl.Specs) == 1 {
			return decl.End()
		}
	case edge.RangeStmt_Value:
		return parent.Node().(*ast.RangeStmt).Body.Lbrace + 1
	case edge.Field_Names:
		if list := parent.Parent(); list.ParentEdgeKind() == edge.FuncType_Params {
			if body, ok := list.Parent().Parent().LastChild(); ok && signature(body) != nil {
				return body.Node().Pos() + 1
			}
		}
	}
	return token.NoPos
}
