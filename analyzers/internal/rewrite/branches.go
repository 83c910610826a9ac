package rewrite

import (
	"go/ast"
	"go/token"

	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"

	"github.com/statuskit/statuskit/internal/codemod"
)

// invertIf swaps the arms of an if.
//
//	if c { A } else { B }  =>  if !c { B } else { A }
func invertIf(f *function, c inspector.Cursor) site {
	stmt, ok := c.Node().(*ast.IfStmt)
	if !ok {
		return nil
	}
	return func() {
		f.Replace(codemod.Span{From: stmt.Cond.Pos(), To: stmt.End()},
			codemod.Format("%s { %s } else %s", negated(stmt.Cond), optional(stmt.Else), codemod.Source(stmt.Body)))
	}
}

// returnEarly turns the if that ends a function or a loop's body into a guard clause.
//
//	if c { A } else { B }; return x  =>  if !c { B; return x }; A; return x
func returnEarly(f *function, c inspector.Cursor) site {
	stmt, ok := c.Node().(*ast.IfStmt)
	if !ok || c.ParentEdgeKind() != edge.BlockStmt_List {
		return nil
	}
	exit := f.exitAfter(c)
	if exit == nil {
		return nil
	}
	return func() {
		f.Replace(stmt, codemod.Format("{ %s\nif %s { %s\n%s }\n%s }",
			optional(stmt.Init), negated(stmt.Cond), optional(stmt.Else), exit, codemod.Source(stmt.Body)))
	}
}

// exitAfter returns one statement that does all that follows an if in its block, or nil.
func (f *function) exitAfter(c inspector.Cursor) codemod.Text {
	block := c.Parent()
	fn := signature(block)
	next, more := c.NextSibling()
	switch loop := block.ParentEdgeKind(); {
	case !more && (loop == edge.ForStmt_Body || loop == edge.RangeStmt_Body):
		return codemod.Literal("continue")
	case !more && fn != nil && fn.Results == nil:
		return codemod.Literal("return")
	case !more:
		return nil
	}
	// A second copy of a call would be a second place to report.
	exit, ok := next.Node().(*ast.ReturnStmt)
	if !ok || contains(exit, func(*ast.CallExpr) bool { return true }) || contains(exit, func(*ast.FuncLit) bool { return true }) {
		return nil
	}
	scope := f.info.Scopes[c.Node()]
	hidden := func(id *ast.Ident) bool { return scope.Lookup(id.Name) != nil }
	if scope.Len() > 0 && (exit.Results == nil || contains(exit, hidden)) {
		return nil
	}
	return codemod.Source(exit)
}

func negated(cond ast.Expr) codemod.Text {
	switch cond := cond.(type) {
	case *ast.UnaryExpr:
		if cond.Op == token.NOT {
			return codemod.Source(cond.X)
		}
	case *ast.BinaryExpr:
		if op, ok := map[token.Token]string{token.EQL: "!=", token.NEQ: "=="}[cond.Op]; ok {
			return codemod.Format("%s "+op+" %s", codemod.Source(cond.X), codemod.Source(cond.Y))
		}
	}
	return codemod.Format("!(%s)", codemod.Source(cond))
}

func optional(stmt ast.Stmt) codemod.Text {
	if stmt == nil {
		return nil
	}
	return codemod.Source(stmt)
}

// addBranch puts a branch before a statement, on a flag that nothing else reads.
func addBranch(f *function, c inspector.Cursor) site {
	switch c.Node().(type) {
	case *ast.CaseClause, *ast.CommClause:
		return nil
	}
	if !inStatementList(c) {
		return nil
	}
	return func() {
		flag, count := codemod.Literal(f.fresh("Tracing")), codemod.Literal(f.fresh("Traced"))
		f.Declare(c.Node(), codemod.Format("var %s bool\nvar %s int", flag, count))
		f.Insert(c.Node().Pos(), c.Node(), codemod.Format("if %s { %s++ }\n", flag, count))
	}
}

func inStatementList(c inspector.Cursor) bool {
	kind := c.ParentEdgeKind()
	return kind == edge.BlockStmt_List || kind == edge.CaseClause_Body || kind == edge.CommClause_Body
}

// addDefer starts a function with a deferred call that nothing depends on.
func addDefer(f *function, c inspector.Cursor) site {
	if signature(c) == nil {
		return nil
	}
	return func() {
		count := codemod.Literal(f.fresh("Calls"))
		f.Declare(c.Node(), codemod.Format("var %s int", count))
		f.Insert(c.Node().Pos()+1, c.Node(), codemod.Format(" defer func() { %s++ }();", count))
	}
}
