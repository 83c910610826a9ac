package inject

import (
	"go/ast"
	"go/types"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"

	"github.com/statuskit/statuskit/internal/codemod"
)

var (
	update        = regexp.MustCompile(`(controller-runtime/pkg/client\.\w+|/typed/.*Interface)\)\.Update(Status)?$`)
	finalizerTest = regexp.MustCompile(`/controllerutil\.(Contains|Add)Finalizer$`)
)

// sent returns the object that node sends in an update, or nil.
func (p *Program) sent(node ast.Node) ast.Expr {
	if !p.calls(node, update) || mentions(node, "DryRunAll") {
		return nil
	}
	for _, arg := range node.(*ast.CallExpr).Args {
		if t := p.info.TypeOf(arg); isObject(t) && !strings.HasSuffix(t.String(), ".Lease") {
			return arg
		}
	}
	return nil
}

// dropGuard takes away the one test that keeps an update from being sent on every pass.
//
//	if !DeepEqual(a, b) { Update(w) }  =>  _ = !DeepEqual(a, b); Update(w)
func (p *Program) dropGuard(c inspector.Cursor) edit {
	if _, ok := c.Node().(*ast.IfStmt); !ok || !p.testsForChange(c.ChildAt(edge.IfStmt_Cond, -1)) {
		return nil
	}
	s := steady{Program: p}
	for call := range function(c).Preorder((*ast.CallExpr)(nil)) {
		if s.updates(call) && slices.Equal(s.obstacles(call), []inspector.Cursor{c}) && s.reaches(c) {
			return p.dropTest(c, call)
		}
	}
	return nil
}

func (p *Program) testsForChange(test inspector.Cursor) bool {
	if search(test, p.ingredients, func(c inspector.Cursor) bool { return selects(c.Node(), deletionTime...) }) {
		return false
	}
	// In a helper, == may as well be a search for something.
	return p.isRaisedFlag(test) || search(test, p.ingredients, func(c inspector.Cursor) bool {
		return p.calls(c.Node(), comparison) || p.calls(c.Node(), finalizerTest) || p.differs(c.Node()) && function(c) == function(test)
	})
}

// isRaisedFlag matches a test of a local flag that is raised beside an assignment to a field.
func (p *Program) isRaisedFlag(test inspector.Cursor) bool {
	if _, negated := test.Node().(*ast.UnaryExpr); negated {
		test, _ = test.FirstChild()
	}
	return p.isFlag(test) && slices.ContainsFunc(p.uses[p.variable(test.Node())], func(use inspector.Cursor) bool {
		return isAssigned(use) && contains(use.Parent().Parent().Node(), func(node ast.Node) bool {
			stmt, ok := node.(*ast.AssignStmt)
			return ok && p.variable(stmt.Lhs[0]) == nil && p.root(stmt.Lhs[0]) != nil
		})
	})
}

// updates reports whether a call sends an update whenever it runs.
func (s steady) updates(call inspector.Cursor) bool {
	return search(call, func(c inspector.Cursor) (inner []inspector.Cursor) {
		if decl, ok := s.declaration(c.Node()); ok {
			inner = slices.Collect(decl.Preorder((*ast.CallExpr)(nil)))
		}
		return slices.DeleteFunc(inner, func(c inspector.Cursor) bool { return len(s.obstacles(c)) > 0 })
	}, func(c inspector.Cursor) bool { return s.sent(c.Node()) != nil })
}

// dropTest leaves of an if only the way to target. The condition is still
// evaluated, as it may be what makes the change. It is nil if both arms may go on to target.
func (p *Program) dropTest(c, target inspector.Cursor) edit {
	stmt := c.Node().(*ast.IfStmt)
	kept, dropped := stmt.Else, ast.Stmt(stmt.Body)
	if codemod.SpanOf(stmt.Body).Contains(target.Node().Pos()) {
		kept, dropped = dropped, kept
	} else if kept != nil && !c.Contains(target) {
		return nil
	}
	text := codemod.Format("_ = %s; ", codemod.Source(stmt.Cond))
	if stmt.Init != nil {
		text = codemod.Format("%s; %s", codemod.Source(stmt.Init), text)
	}
	if dropped != nil {
		text = append(text, p.keepUsed(dropped)...)
	}
	if kept != nil {
		text = append(text, codemod.Source(kept)...)
	}
	return func(change *codemod.Change) { change.Replace(stmt, codemod.Format("{ %s }", text)) }
}

// stampObject puts the time in an object that is written only if it changes.
//
//	CreateOrUpdate(ctx, c, obj, func() error { …; SetMetaDataAnnotation(&obj.ObjectMeta, key, now); return nil })
func (p *Program) stampObject(c inspector.Cursor) edit {
	call, ok := c.Node().(*ast.CallExpr)
	if !ok || !selects(call.Fun, "CreateOrUpdate", "CreateOrPatch") ||
		!strings.HasPrefix(p.info.Uses[call.Fun.(*ast.SelectorExpr).Sel].Pkg().Path(), "sigs.k8s.io/controller-runtime") {
		return nil
	}
	s := steady{Program: p}
	body, _ := c.ChildAt(edge.CallExpr_Args, 3).LastChild()
	meta, _, _ := types.LookupFieldOrMethod(p.info.TypeOf(call.Args[2]), true, nil, "ObjectMeta")
	if _, isLiteral := call.Args[3].(*ast.FuncLit); !isLiteral || meta == nil || p.root(call.Args[2]) == nil {
		return nil
	}
	last, _ := body.LastChild()
	if !s.runs(last) {
		return nil
	}
	return func(change *codemod.Change) {
		change.Insert(last.Node().Pos(), last.Node(), codemod.Format(`%s(&(%s).ObjectMeta, "example.com/synced", %s); `,
			codemod.Member(metav1, "SetMetaDataAnnotation"), codemod.Verbatim(call.Args[2]), timeText))
	}
}
