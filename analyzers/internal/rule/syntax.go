package rule

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/statuskit/statuskit/internal/model/ir"
	"github.com/statuskit/statuskit/internal/model/library"
)

// File returns the file that holds pos, or nil if it is not one to report on.
func (p *Pass) File(pos token.Pos) *ast.File {
	for _, file := range p.Files {
		if file.FileStart <= pos && pos < file.FileEnd && ir.IsEvidence(p.Fset, file) {
			return file
		}
	}
	return nil
}

// Enclosing returns the syntax around pos, innermost first.
func (p *Pass) Enclosing(pos token.Pos) []ast.Node {
	var path []ast.Node
	if at, ok := p.Flow.Syntax().FindByPos(pos, pos+1); ok && p.File(pos) != nil {
		for around := range at.Enclosing() {
			path = append(path, around.Node())
		}
	}
	return path
}

// extent returns the call, comparison, literal, field or simple statement that
// an SSA position stands for.
func (p *Pass) extent(pos token.Pos) (start, end token.Pos) {
	for _, node := range p.Enclosing(pos) {
		switch node := node.(type) {
		case *ast.GoStmt:
			return node.Call.Pos(), node.Call.End()
		case *ast.DeferStmt:
			return node.Call.Pos(), node.Call.End()
		case *ast.CallExpr, *ast.BinaryExpr, *ast.CompositeLit, *ast.KeyValueExpr,
			*ast.AssignStmt, *ast.IncDecStmt, *ast.ReturnStmt, *ast.ValueSpec:
			return node.Pos(), node.End()
		case ast.Stmt, ast.Decl:
			return pos, token.NoPos
		}
	}
	return pos, token.NoPos
}

// ConstantNear returns where the statement or case around pos first names a
// string constant of the given value, or fallback. SSA keeps no such positions.
func (p *Pass) ConstantNear(pos token.Pos, value string, fallback token.Pos) token.Pos {
	path := p.Enclosing(pos)
	i := slices.IndexFunc(path, func(node ast.Node) bool { _, ok := node.(ast.Stmt); return ok })
	if i < 0 {
		return fallback
	}
	for node := range ast.Preorder(path[i]) {
		if expr, ok := node.(ast.Expr); ok {
			if known := p.TypesInfo.Types[expr].Value; known != nil && known.Kind() == constant.String && constant.StringVal(known) == value {
				return expr.Pos()
			}
		}
	}
	return fallback
}

// CallExpr returns the syntax of a call, or nil for an implicit one.
func (p *Pass) CallExpr(site ssa.CallInstruction) *ast.CallExpr {
	for _, node := range p.Enclosing(site.Common().Pos()) {
		if call, ok := node.(*ast.CallExpr); ok && call.Lparen == site.Common().Pos() {
			return call
		}
	}
	return nil
}

// ArgExpr returns the syntax of the argument or receiver arg of a call, or nil.
func (p *Pass) ArgExpr(site ssa.CallInstruction, arg ssa.Value) ast.Expr {
	call := p.CallExpr(site)
	if call == nil {
		return nil
	}
	exprs := call.Args
	if selector, ok := ast.Unparen(call.Fun).(*ast.SelectorExpr); ok {
		if selection := p.TypesInfo.Selections[selector]; selection != nil && selection.Kind() == types.MethodVal {
			exprs = append([]ast.Expr{selector.X}, exprs...)
		}
	}
	if len(library.Args(site.Common())) > len(site.Common().Args) && len(exprs) == len(call.Args) {
		exprs = append([]ast.Expr{nil}, exprs...) // a method value holds its receiver
	}
	for i, value := range library.Args(site.Common()) {
		if value == arg && i < len(exprs) {
			return exprs[i]
		}
	}
	return nil
}

// ArgName returns what the source calls an argument of a call, for a message.
func (p *Pass) ArgName(site ssa.CallInstruction, arg ssa.Value) string {
	return Name(p.ArgExpr(site, arg), "the object")
}

// Name renders an expression for a message, or gives fallback if it is too
// long to serve as a name.
func Name(expr ast.Expr, fallback string) string {
	if address, ok := expr.(*ast.UnaryExpr); ok && address.Op == token.AND {
		expr = address.X
	}
	const longest = 48
	if entry, ok := expr.(*ast.IndexExpr); ok && len(types.ExprString(expr)) > longest && Name(entry.X, "") != "" {
		return types.ExprString(entry.X) + "[...]"
	}
	if _, literal := expr.(*ast.CompositeLit); expr == nil || literal || len(types.ExprString(expr)) > longest {
		return fallback
	}
	return types.ExprString(expr)
}

// CallName returns what the source calls the function of a call, for a message:
// "UpdateStatus", or "Status().Update" for controller-runtime's status writer.
func (p *Pass) CallName(site ssa.CallInstruction) string {
	if request := p.Flow.ClientCall(site); request.InPlace && request.Status && library.Callee(site.Common()).Name() != "UpdateStatus" {
		return "Status()." + library.Callee(site.Common()).Name()
	}
	if callee := library.Callee(site.Common()); callee != nil {
		return callee.Name()
	}
	if call := p.CallExpr(site); call != nil {
		if selector, ok := call.Fun.(*ast.SelectorExpr); ok {
			return selector.Sel.Name
		}
		return Name(call.Fun, "the call")
	}
	return "the call"
}
