package migrate

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ast/inspector"
)

// tests recognises the statements that deal with the failure of one read.
type tests struct {
	*code
	object   types.Object
	outcomes []types.Object
}

// A branch is one arm of an if or a switch.
type branch struct {
	conditions []ast.Expr // none for else and default
	start      token.Pos
	body       []ast.Stmt
}

// successAfter returns the point after a read and the tests of its outcome, or
// no position if the object is used before that. It also reports whether a
// failed read cannot get there.
func (t tests) successAfter(read inspector.Cursor) (after token.Pos, checked bool) {
	statement, cursor, _ := enclosing[ast.Stmt](read)
	if parent, ok := cursor.Parent().Node().(*ast.IfStmt); ok && parent.Init == statement {
		if start := t.successBranch(parent); start.IsValid() {
			return start, true
		}
		if cursor = cursor.Parent(); !t.passable(parent) || t.object.Pos() > parent.Pos() && t.object.Pos() < parent.End() {
			return token.NoPos, false
		}
		statement, checked = parent, t.leavesOnFailure(parent)
	} else if !isSimple(statement) || leaves([]ast.Stmt{statement}) {
		return token.NoPos, false
	}
	if !inList(cursor) {
		return token.NoPos, false
	}

	for next, ok := cursor.NextSibling(); ok; next, ok = next.NextSibling() {
		following := next.Node().(ast.Stmt)
		if start := t.successBranch(following); start.IsValid() && !checked && !t.usedAfter(next) {
			return start, true
		}
		if hasInit(following) || !t.passable(following) {
			break
		}
		statement, checked = following, checked || t.leavesOnFailure(following)
	}
	return statement.End(), checked
}

func (t tests) usedAfter(at inspector.Cursor) bool {
	for next, ok := at.NextSibling(); ok; next, ok = next.NextSibling() {
		if t.mentions(next.Node(), t.object) {
			return true
		}
	}
	return false
}

func hasInit(statement ast.Stmt) bool {
	switch s := statement.(type) {
	case *ast.IfStmt:
		return s.Init != nil
	case *ast.SwitchStmt:
		return s.Init != nil || s.Tag != nil
	}
	return false
}

func branches(statement ast.Stmt) []branch {
	var all []branch
	switch s := statement.(type) {
	case *ast.IfStmt:
		all = append(all, branch{[]ast.Expr{s.Cond}, s.Body.Lbrace + 1, s.Body.List})
		if block, ok := s.Else.(*ast.BlockStmt); ok {
			return append(all, branch{nil, block.Lbrace + 1, block.List})
		}
		if s.Else != nil && hasInit(s.Else) { // it may do anything, so it counts as a body
			return append(all, branch{[]ast.Expr{s.Cond}, token.NoPos, []ast.Stmt{s.Else}})
		}
		return append(all, branches(s.Else)...)
	case *ast.SwitchStmt:
		for _, clause := range s.Body.List {
			clause := clause.(*ast.CaseClause)
			all = append(all, branch{clause.List, clause.Colon + 1, clause.Body})
		}
	}
	return all
}

// successBranch returns the start of the branch that runs exactly if the read
// succeeded, provided that the other branches leave the object alone.
func (t tests) successBranch(statement ast.Stmt) token.Pos {
	all := branches(statement)
	for i, b := range all {
		onSuccess := len(b.conditions) == 1 && t.compares(b.conditions[0], token.EQL) ||
			b.conditions == nil && slices.ContainsFunc(all, t.onFailure)
		others := slices.Delete(slices.Clone(all), i, i+1)
		if onSuccess && !slices.ContainsFunc(others, t.obstructs) {
			return b.start
		}
	}
	return token.NoPos
}

// passable reports whether statement only tests the read, so that Begin can come after it.
func (t tests) passable(statement ast.Stmt) bool {
	all := branches(statement)
	return len(all) > 0 && !slices.ContainsFunc(all, t.obstructs)
}

func (t tests) obstructs(b branch) bool {
	for _, condition := range b.conditions {
		if !t.mentions(condition, t.outcomes...) || t.mentions(condition, t.object) {
			return true
		}
	}
	return !leaves(b.body) && slices.ContainsFunc(b.body, func(s ast.Stmt) bool { return t.mentions(s, t.object) })
}

// leavesOnFailure reports whether no failed read gets past statement.
func (t tests) leavesOnFailure(statement ast.Stmt) bool {
	for _, b := range branches(statement) {
		if !leaves(b.body) {
			return false
		}
		if t.onFailure(b) {
			return true
		}
	}
	return false
}

func (t tests) onFailure(b branch) bool {
	return slices.ContainsFunc(b.conditions, t.holdsOnFailure)
}

func (t tests) holdsOnFailure(condition ast.Expr) bool {
	switch e := ast.Unparen(condition).(type) {
	case *ast.UnaryExpr:
		return e.Op == token.NOT && t.isOutcome(e.X)
	case *ast.BinaryExpr:
		return t.compares(e, token.NEQ) || e.Op == token.LOR && (t.holdsOnFailure(e.X) || t.holdsOnFailure(e.Y))
	}
	return false
}

// compares reports whether condition is "err op nil", or a bare "ok" for ==.
func (t tests) compares(condition ast.Expr, op token.Token) bool {
	e, ok := ast.Unparen(condition).(*ast.BinaryExpr)
	if !ok {
		return op == token.EQL && t.isOutcome(condition)
	}
	return e.Op == op && t.isOutcome(e.X) && t.Info.Types[e.Y].IsNil()
}

func (t tests) isOutcome(e ast.Expr) bool {
	name, ok := ast.Unparen(e).(*ast.Ident)
	return ok && slices.Contains(t.outcomes, t.Info.Uses[name])
}

// leaves reports whether body never runs on into the statement after its own.
func leaves(body []ast.Stmt) bool {
	if len(body) == 0 {
		return false
	}
	switch last := body[len(body)-1].(type) {
	case *ast.ReturnStmt:
		return true
	case *ast.BranchStmt:
		return last.Tok == token.CONTINUE
	case *ast.IfStmt:
		block, ok := last.Else.(*ast.BlockStmt)
		return leaves(last.Body.List) && (ok && leaves(block.List) || !ok && last.Else != nil && leaves([]ast.Stmt{last.Else}))
	}
	return false
}
