package inject

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"

	"github.com/statuskit/statuskit/internal/codemod"
)

// variable returns the local variable or parameter that node names, or nil.
func (p *Program) variable(node ast.Node) *types.Var {
	id, _ := node.(*ast.Ident)
	if v, ok := p.info.ObjectOf(id).(*types.Var); ok && !v.IsField() && v.Kind() != types.PackageVar {
		return v
	}
	return nil
}

func isAssigned(c inspector.Cursor) bool { return c.ParentEdgeKind() == edge.AssignStmt_Lhs }

// definition returns the place that gave a variable the value that it has at
// use. It fails if the last assignment before use is in a branch of its own.
func (p *Program) definition(use inspector.Cursor) (inspector.Cursor, bool) {
	v := p.variable(use.Node())
	last, ok := p.defs[v]
	for _, c := range p.uses[v] {
		if isAssigned(c) && c.Parent().Node().End() <= use.Node().Pos() {
			last, ok = c, c.Parent().Parent().Contains(use)
		}
	}
	return last, ok
}

// sources returns the expressions that c is, or is a part of, one step back:
// the x of x.f, the value of a variable, the arguments for a parameter, the
// first results of one of the program's functions.
func (p *Program) sources(c inspector.Cursor) (all []inspector.Cursor) {
	switch node := c.Node().(type) {
	case *ast.ParenExpr, *ast.StarExpr, *ast.UnaryExpr, *ast.SelectorExpr, *ast.IndexExpr, *ast.TypeAssertExpr:
		operand, _ := c.FirstChild()
		return []inspector.Cursor{operand}
	case *ast.CallExpr:
		if decl, ok := p.declaration(node); ok {
			for exit := range decl.Preorder((*ast.ReturnStmt)(nil)) {
				if result, ok := exit.FirstChild(); ok && function(exit) == decl {
					all = append(all, result)
				}
			}
		}
	case *ast.Ident:
		if def, ok := p.definition(c); ok {
			return p.values(def)
		}
	}
	return all
}

// values returns what a definition of a variable takes its value from.
func (p *Program) values(def inspector.Cursor) (all []inspector.Cursor) {
	switch kind, i := def.ParentEdge(); kind {
	case edge.AssignStmt_Lhs:
		if i < len(def.Parent().Node().(*ast.AssignStmt).Rhs) {
			return []inspector.Cursor{def.Parent().ChildAt(edge.AssignStmt_Rhs, i)}
		}
	case edge.RangeStmt_Value:
		return []inspector.Cursor{def.Parent().ChildAt(edge.RangeStmt_X, -1)}
	case edge.Field_Names:
		_, decl, ok := enclosing[*ast.FuncDecl](def)
		if !ok {
			return nil
		}
		signature, v := p.info.Defs[decl.Name].(*types.Func).Signature(), p.variable(def.Node())
		i := slices.Index(slices.Collect(signature.Params().Variables()), v)
		for _, call := range p.callers(decl) {
			if v == signature.Recv() {
				all = append(all, call.ChildAt(edge.CallExpr_Fun, -1))
			} else if i >= 0 && i < len(call.Node().(*ast.CallExpr).Args) {
				all = append(all, call.ChildAt(edge.CallExpr_Args, i))
			}
		}
	}
	return all
}

// function returns the declaration or literal of the function that holds c.
func function(c inspector.Cursor) inspector.Cursor {
	for outer := range c.Enclosing((*ast.FuncDecl)(nil), (*ast.FuncLit)(nil)) {
		return outer
	}
	return c
}

// search reports whether steps from start lead to a node that is a goal.
func search(start inspector.Cursor, steps func(inspector.Cursor) []inspector.Cursor, goal func(inspector.Cursor) bool) bool {
	seen := map[inspector.Cursor]bool{}
	var visit func(inspector.Cursor) bool
	visit = func(c inspector.Cursor) bool {
		if seen[c] {
			return false
		}
		seen[c] = true
		return goal(c) || slices.ContainsFunc(steps(c), visit)
	}
	return visit(start)
}

// root returns the variable at the start of a path such as &w.Status, or of its deep copy.
func (p *Program) root(e ast.Expr) *types.Var {
	switch e := e.(type) {
	case *ast.SelectorExpr:
		return p.root(e.X)
	case *ast.UnaryExpr:
		return p.root(e.X)
	case *ast.CallExpr:
		if selects(e.Fun, "DeepCopy") {
			return p.root(e.Fun)
		}
	}
	return p.variable(e)
}

// keepUsed returns statements that use the variables in dropped code, as the compiler demands.
func (p *Program) keepUsed(dropped ast.Node) (text codemod.Text) {
	seen := map[*types.Var]bool{}
	for node := range ast.Preorder(dropped) {
		if v := p.variable(node); v != nil && v.Kind() == types.LocalVar && !seen[v] && !codemod.SpanOf(dropped).Contains(v.Pos()) {
			seen[v], text = true, append(text, codemod.Literal("_ = "+v.Name()+"; ")...)
		}
	}
	return text
}

// compares reports whether root compares the field called name with the operator.
func compares(root ast.Node, name string, op token.Token) bool {
	return contains(root, func(node ast.Node) bool {
		e, ok := node.(*ast.BinaryExpr)
		return ok && e.Op == op && (selects(e.X, name) || selects(e.Y, name))
	})
}
