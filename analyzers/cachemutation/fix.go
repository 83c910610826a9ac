package cachemutation

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/ssa"

	"github.com/statuskit/statuskit/analyzers/internal/rule"
	"github.com/statuskit/statuskit/internal/model/flow"
	"github.com/statuskit/statuskit/internal/model/library"
)

// assignedExpr returns what the source names as the target of a store, or nil.
func assignedExpr(pass *rule.Pass, store *flow.Store) ast.Expr {
	if site, ok := store.At.(ssa.CallInstruction); ok {
		return pass.ArgExpr(site, store.Target.Value)
	}
	pos := store.At.Pos()
	for _, node := range pass.Enclosing(pos) {
		switch node := node.(type) {
		case *ast.AssignStmt:
			return node.Lhs[max(slices.IndexFunc(node.Lhs, func(lhs ast.Expr) bool { return pos < lhs.End() }), 0)]
		case *ast.IncDecStmt:
			return node.X
		}
	}
	return nil
}

// copyFirst offers "x = x.DeepCopy()" ahead of the change. That is safe where x
// is declared from the read itself and is the function's only hold on the object.
func copyFirst(pass *rule.Pass, store *flow.Store, local []flow.Origin) *analysis.SuggestedFix {
	name := baseName(assignedExpr(pass, store))
	if name == nil || len(local) != 1 {
		return nil
	}
	variable, ok := pass.TypesInfo.Uses[name].(*types.Var)
	if !ok || !library.IsObject(variable.Type()) || !copiesItself(variable.Type()) {
		return nil
	}
	statements := statementsAfterRead(pass, variable)
	i := slices.IndexFunc(statements, func(s ast.Stmt) bool { return s.Pos() <= name.Pos() && name.Pos() < s.End() })
	if i < 0 || slices.ContainsFunc(statements[:i+1], func(s ast.Stmt) bool { return reassigns(pass, s, variable, name.Pos()) }) {
		return nil
	}
	// Above the statement's comments, which belong to it.
	at := statements[i].Pos()
	indent := strings.Repeat("\t", pass.Fset.Position(at).Column-1)
	for _, group := range slices.Backward(pass.File(at).Comments) {
		above, start := pass.Fset.Position(group.End()), pass.Fset.Position(group.Pos())
		if above.Line+1 == pass.Fset.Position(at).Line && start.Column == len(indent)+1 {
			at = group.Pos()
		}
	}
	return &analysis.SuggestedFix{
		Message:   fmt.Sprintf("Copy %s before changing it", name.Name),
		TextEdits: []analysis.TextEdit{{Pos: at, End: at, NewText: fmt.Appendf(nil, "%s = %[1]s.DeepCopy()\n%s", name.Name, indent)}},
	}
}

func copiesItself(t types.Type) bool {
	method := library.Method(t, "DeepCopy")
	return method != nil && method.Signature().Results().Len() == 1 && types.Identical(method.Signature().Results().At(0).Type(), t)
}

func baseName(expr ast.Expr) *ast.Ident {
	for {
		switch e := ast.Unparen(expr).(type) {
		case *ast.Ident:
			return e
		case *ast.SelectorExpr:
			expr = e.X
		case *ast.IndexExpr:
			expr = e.X
		case *ast.StarExpr:
			expr = e.X
		case *ast.UnaryExpr:
			expr = e.X
		default:
			return nil
		}
	}
}

// statementsAfterRead returns the rest of the block in which a variable is
// declared as the result of a call or of a type assertion.
func statementsAfterRead(pass *rule.Pass, variable *types.Var) []ast.Stmt {
	path := pass.Enclosing(variable.Pos())
	if len(path) < 3 {
		return nil
	}
	declaration, isAssignment := path[1].(*ast.AssignStmt)
	block, inBlock := path[2].(*ast.BlockStmt)
	if !isAssignment || !inBlock {
		return nil
	}
	switch declaration.Rhs[0].(type) {
	case *ast.CallExpr, *ast.TypeAssertExpr:
		return block.List[slices.Index(block.List, ast.Stmt(declaration))+1:]
	}
	return nil
}

func reassigns(pass *rule.Pass, statement ast.Stmt, variable *types.Var, before token.Pos) bool {
	for node := range ast.Preorder(statement) {
		if assignment, ok := node.(*ast.AssignStmt); ok && assignment.Pos() < before && slices.ContainsFunc(assignment.Lhs, func(lhs ast.Expr) bool {
			name, ok := lhs.(*ast.Ident)
			return ok && pass.TypesInfo.Uses[name] == variable
		}) {
			return true
		}
	}
	return false
}
