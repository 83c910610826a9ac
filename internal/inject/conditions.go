package inject

import (
	"go/ast"
	"go/token"
	"go/types"
	"regexp"
	"slices"

	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"

	"github.com/statuskit/statuskit/internal/codemod"
)

const metav1 = "k8s.io/apimachinery/pkg/apis/meta/v1"

var (
	setter   = regexp.MustCompile(`\.Set\w*Condition$`)
	clock    = regexp.MustCompile(`(^time|/meta/v1)\.Now$`)
	timeText = codemod.Format("%s().Format(%s)", codemod.Member("time", "Now"), codemod.Member("time", "RFC3339"))
)

// A set is a statement such as meta.SetStatusCondition(&list, condition).
type set struct {
	call      *ast.CallExpr
	list      codemod.Text
	stored    bool // whether the list is one that outlasts the pass
	condition inspector.Cursor
}

func (p *Program) set(c inspector.Cursor) (set, bool) {
	call, ok := c.Node().(*ast.CallExpr)
	if !ok || c.ParentEdgeKind() != edge.ExprStmt_X || !p.calls(call, setter) || len(call.Args) != 2 ||
		!types.Identical(p.info.TypeOf(call.Args[0]), types.NewPointer(types.NewSlice(p.info.TypeOf(call.Args[1])))) {
		return set{}, false
	}
	list := codemod.Format("(*%s)", codemod.Source(call.Args[0]))
	if address, ok := call.Args[0].(*ast.UnaryExpr); ok {
		list = codemod.Source(address.X)
	}
	return set{call, list, p.isStored(c.ChildAt(edge.CallExpr_Args, 0)), c.ChildAt(edge.CallExpr_Args, 1)}, true
}

// with returns the same call with another condition.
func (s set) with(condition codemod.Text) codemod.Text {
	return codemod.Format("%s(%s, %s)", codemod.Source(s.call.Fun), codemod.Source(s.call.Args[0]), condition)
}

// around replaces the call with statements that have its condition in the variable planted.
func (s set) around(statements codemod.Text) edit {
	return func(change *codemod.Change) {
		change.Replace(s.call, codemod.Format("{ planted := %s\n%s }", codemod.Source(s.condition.Node()), statements))
	}
}

var planted = codemod.Literal("planted")

// repeats reports whether c may run on every pass, if need be because an error lasts.
func (p *Program) repeats(c inspector.Cursor) bool { return steady{p, true}.runs(c) }

// isStored reports whether a list holds the conditions of earlier passes: it
// is a part of an object that was read, and its package never starts one anew.
func (p *Program) isStored(list inspector.Cursor) bool {
	return !p.resetsConditions(list) && search(list, p.copiedFrom, func(c inspector.Cursor) bool {
		v := p.variable(c.Node())
		return p.calls(c.Node(), read) || v != nil && slices.ContainsFunc(p.uses[v], func(use inspector.Cursor) bool {
			_, call, ok := enclosing[*ast.CallExpr](use)
			return ok && p.readInto(call) == v
		})
	})
}

// resetsConditions reports whether the package of c assigns nil or a literal to a status or its conditions.
func (p *Program) resetsConditions(c inspector.Cursor) bool {
	return slices.ContainsFunc(p.owner(c).Syntax, func(file *ast.File) bool {
		return p.owners[file] != nil && contains(file, func(node ast.Node) bool {
			stmt, ok := node.(*ast.AssignStmt)
			if !ok || !selects(stmt.Lhs[0], "Status", "Conditions") {
				return false
			}
			_, isLiteral := stmt.Rhs[0].(*ast.CompositeLit)
			return isLiteral || p.info.Types[stmt.Rhs[0]].IsNil()
		})
	})
}

// appendForSetter makes a list grow on every pass.
//
//	SetStatusCondition(&list, c)  =>  list = append(list, c)
func (p *Program) appendForSetter(c inspector.Cursor) edit {
	s, ok := p.set(c)
	if !ok || !s.stored || !p.repeats(c) || mentions(function(c).Node(), "RemoveStatusCondition") {
		return nil
	}
	return func(change *codemod.Change) {
		change.Replace(s.call, codemod.Format("%s = append(%s, %s)", s.list, s.list, codemod.Source(s.condition.Node())))
	}
}

// dropSearch does the same to a project's own setter.
//
//	for i := range list { if list[i].Type == c.Type { …; return } }; list = append(list, c)  =>  list = append(list, c)
func (p *Program) dropSearch(c inspector.Cursor) edit {
	loop, ok := c.Node().(*ast.RangeStmt)
	if !ok || !mentions(loop, "Status", "Conditions") || !compares(loop.Body, "Type", token.EQL) && !compares(loop.Body, "Type", token.NEQ) {
		return nil
	}
	s := steady{p, true}
	for next, ok := c.NextSibling(); ok; next, ok = next.NextSibling() {
		if _, ok := next.Node().(*ast.AssignStmt); !ok {
			continue
		}
		call, _ := next.LastChild()
		if e, ok := call.Node().(*ast.CallExpr); ok && types.ExprString(e.Fun) == "append" && types.ExprString(e.Args[0]) == types.ExprString(loop.X) &&
			!slices.ContainsFunc(s.obstacles(call), func(o inspector.Cursor) bool { return o != c }) &&
			s.reaches(c) && p.isStored(c.ChildAt(edge.RangeStmt_X, -1)) {
			return func(change *codemod.Change) { change.Replace(loop, p.keepUsed(loop)) }
		}
	}
	return nil
}

// stampMessage makes a condition differ on every pass.
//
//	c.Message += " at " + time.Now().Format(time.RFC3339); SetStatusCondition(&list, c)
func (p *Program) stampMessage(c inspector.Cursor) edit {
	s, ok := p.set(c)
	if !ok || !s.stored && !mentions(s.call.Args[0], "Conditions") || !p.repeats(c) {
		return nil
	}
	return s.around(codemod.Format(`planted.Message += " at " + %s; %s`, timeText, s.with(planted)))
}

// stampAfterSetter undoes a setter's care for the transition time.
//
//	SetStatusCondition(&list, c); for i := range list { if list[i].Type == c.Type { list[i].LastTransitionTime = Now() } }
func (p *Program) stampAfterSetter(c inspector.Cursor) edit {
	s, ok := p.set(c)
	if !ok || !s.stored || !p.repeats(c) {
		return nil
	}
	return s.around(codemod.Format("%s\nfor at := range %s { if %s[at].Type == planted.Type { %s[at].LastTransitionTime = %s() } }",
		s.with(planted), s.list, s.list, s.list, codemod.Member(metav1, "Now")))
}

// stampInSetter makes a project's own setter move the time when the status stays.
//
//	if old.Status != c.Status { old.LastTransitionTime = Now() }                 =>  old.LastTransitionTime = Now()
//	if old.Status == c.Status { c.LastTransitionTime = old.LastTransitionTime }  =>  … { c.LastTransitionTime = Now() }
func (p *Program) stampInSetter(c inspector.Cursor) edit {
	stmt, ok := c.Node().(*ast.AssignStmt)
	if !ok || !selects(stmt.Lhs[0], "LastTransitionTime") {
		return nil
	}
	restores := func(node ast.Node) bool {
		later, ok := node.(*ast.AssignStmt)
		return ok && later.Pos() > stmt.Pos() && selects(later.Lhs[0], "LastTransitionTime") && selects(later.Rhs[0], "LastTransitionTime")
	}
	if contains(function(c).Node(), restores) {
		return nil
	}
	s := steady{p, true}
	obstacles := s.obstacles(c)
	if len(obstacles) != 1 || obstacles[0] != c.Parent().Parent() || c.Parent().ParentEdgeKind() != edge.IfStmt_Body || !s.reaches(c) {
		return nil
	}
	switch test := obstacles[0].Node().(*ast.IfStmt).Cond; {
	case compares(test, "Status", token.EQL) && selects(stmt.Rhs[0], "LastTransitionTime"):
		return func(change *codemod.Change) {
			change.Replace(stmt, codemod.Format("%s%s = %s()", p.keepUsed(stmt), codemod.Source(stmt.Lhs[0]), codemod.Member(metav1, "Now")))
		}
	case compares(test, "Status", token.NEQ) && search(c.ChildAt(edge.AssignStmt_Rhs, 0), p.sources, p.readsClock):
		return p.dropTest(obstacles[0], c)
	}
	return nil
}

func (p *Program) readsClock(c inspector.Cursor) bool {
	return contains(c.Node(), func(node ast.Node) bool { return p.calls(node, clock) })
}
