package inject

import (
	"go/ast"
	"go/types"
	"regexp"
	"slices"

	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"

	"github.com/statuskit/statuskit/internal/codemod"
)

var (
	read  = regexp.MustCompile(`(controller-runtime/pkg/client\.\w+|/typed/.*Interface|Lister)\)\.Get$`)
	retry = regexp.MustCompile(`client-go/util/retry\.RetryOnConflict$`)
)

// dropReread moves the only read of a conflict retry out of it.
//
//	RetryOnConflict(b, func() error { w, err := Get(); …; Update(w) })
//	=>  once, onceErr := Get(); RetryOnConflict(b, func() error { w, err := once, onceErr; …; Update(w) })
func (p *Program) dropReread(c inspector.Cursor) edit {
	if !p.calls(c.Node(), retry) {
		return nil
	}
	attempt := c.ChildAt(edge.CallExpr_Args, 1)
	reads := slices.DeleteFunc(slices.Collect(attempt.Preorder((*ast.CallExpr)(nil))), func(c inspector.Cursor) bool { return !p.mayRead(c) })
	if len(reads) != 1 || !p.calls(reads[0].Node(), read) || statement(reads[0]).Parent().Parent() != attempt || !p.sendsResult(attempt, reads[0]) {
		return nil
	}
	get, outer := reads[0].Node().(*ast.CallExpr), statement(c).Node()
	results := codemod.Literal("onceErr")
	if !p.isError(get) {
		results = codemod.Literal("once, onceErr")
	}
	return func(change *codemod.Change) {
		// What the attempt declares for the read goes with it.
		var text codemod.Text
		for before, ok := statement(reads[0]).PrevSibling(); ok; before, ok = before.PrevSibling() {
			if stmt := before.Node(); p.declaresFor(stmt, get) {
				text = codemod.Format("%s; %s", codemod.Verbatim(stmt), text)
				change.Replace(stmt, nil)
			}
		}
		change.Insert(outer.Pos(), outer, codemod.Format("%s%s := %s\n", text, results, codemod.Verbatim(get)))
		change.Replace(get, results)
	}
}

func (p *Program) mayRead(call inspector.Cursor) bool {
	return search(call, func(c inspector.Cursor) []inspector.Cursor {
		if decl, ok := p.declaration(c.Node()); ok {
			return slices.Collect(decl.Preorder((*ast.CallExpr)(nil)))
		}
		return nil
	}, func(c inspector.Cursor) bool { return p.calls(c.Node(), read) })
}

// sendsResult reports whether an attempt updates the object that get reads, or a copy.
func (p *Program) sendsResult(attempt, get inspector.Cursor) bool {
	into := p.readInto(get.Node().(*ast.CallExpr))
	isResult := func(c inspector.Cursor) bool { return c == get || into != nil && p.variable(c.Node()) == into }
	for c := range attempt.Preorder((*ast.CallExpr)(nil)) {
		if object := p.sent(c.Node()); object != nil {
			sent, _ := c.FindNode(object)
			return search(sent, p.copiedFrom, isResult)
		}
	}
	return false
}

// readInto returns the variable that a call of controller-runtime's Get fills, or nil.
func (p *Program) readInto(call *ast.CallExpr) *types.Var {
	if p.calls(call, read) && p.isError(call) && len(call.Args) > 2 {
		return p.root(call.Args[2])
	}
	return nil
}

// copiedFrom is sources, and also goes from a deep copy to its original.
func (p *Program) copiedFrom(c inspector.Cursor) []inspector.Cursor {
	if call, ok := c.Node().(*ast.CallExpr); ok && selects(call.Fun, "DeepCopy") {
		return []inspector.Cursor{c.ChildAt(edge.CallExpr_Fun, -1)}
	}
	return p.sources(c)
}

// declaresFor reports whether stmt declares a variable that call uses.
func (p *Program) declaresFor(stmt ast.Node, call *ast.CallExpr) bool {
	return contains(call, func(node ast.Node) bool {
		v := p.variable(node)
		return v != nil && codemod.SpanOf(stmt).Contains(v.Pos())
	})
}

// statement returns the statement of a block that holds c.
func statement(c inspector.Cursor) inspector.Cursor {
	for outer := range c.Enclosing() {
		if kind := outer.ParentEdgeKind(); kind == edge.BlockStmt_List || kind == edge.CaseClause_Body || kind == edge.CommClause_Body {
			return outer
		}
	}
	return c
}
