package rewrite

import (
	"go/ast"
	"go/token"
	"go/types"

	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"

	"github.com/statuskit/statuskit/internal/codemod"
)

// uses returns the identifiers in the function that refer to v.
func (f *function) uses(v *types.Var) (all []inspector.Cursor) {
	for c := range f.decl.Preorder((*ast.Ident)(nil)) {
		if f.info.Uses[c.Node().(*ast.Ident)] == v {
			all = append(all, c)
		}
	}
	return all
}

// redeclares reports whether a use of a variable is on the left of :=.
func redeclares(use inspector.Cursor) bool {
	return use.ParentEdgeKind() == edge.AssignStmt_Lhs && use.Parent().Node().(*ast.AssignStmt).Tok == token.DEFINE
}

// An access is what an expression does to the memory that it denotes.
type access int

const (
	reads access = iota
	assigns
	takesAddress
)

func (f *function) access(c inspector.Cursor) access {
	typ := f.info.TypeOf(c.Node().(ast.Expr)).Underlying()
	switch parent := c.Parent(); c.ParentEdgeKind() {
	case edge.ParenExpr_X:
		return f.access(parent)
	case edge.AssignStmt_Lhs, edge.IncDecStmt_X, edge.RangeStmt_Key, edge.RangeStmt_Value:
		return assigns
	case edge.UnaryExpr_X:
		if parent.Node().(*ast.UnaryExpr).Op == token.AND {
			return takesAddress
		}
	case edge.IndexExpr_X:
		if is[*types.Array](typ) {
			return f.access(parent)
		}
	case edge.SliceExpr_X:
		if is[*types.Array](typ) {
			return takesAddress
		}
	case edge.SelectorExpr_X:
		switch selected := f.info.Selections[parent.Node().(*ast.SelectorExpr)]; {
		case is[*types.Pointer](typ):
		case selected.Kind() == types.FieldVal:
			return f.access(parent)
		case is[*types.Pointer](selected.Obj().(*types.Func).Signature().Recv().Type()):
			return takesAddress
		}
	}
	return reads
}

func is[T types.Type](t types.Type) bool {
	_, ok := t.(T)
	return ok
}

// shared reports whether a copy of v could come to differ from it behind the
// back of the code that holds the copy: by a pointer to v, or by a closure.
func (f *function) shared(v *types.Var) bool {
	assigned, captured := v.Kind() == types.ResultVar, v.Kind() == types.PackageVar
	for _, use := range f.uses(v) {
		switch f.access(use) {
		case takesAddress:
			return true
		case assigns:
			assigned = true
		}
		for closure := range use.Enclosing((*ast.FuncLit)(nil)) {
			captured = captured || !codemod.SpanOf(closure.Node()).Contains(v.Pos())
		}
	}
	return assigned && captured
}
