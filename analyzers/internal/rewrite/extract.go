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

// A region is code that can become the body of a helper.
type region struct {
	codemod.Span
	nodes   []inspector.Cursor
	results []types.Type
	isValue bool // an expression, which the helper returns
	isTail  bool // all the rest of a function
}

// extractStep moves one simple statement, or the value in one, to a helper.
//
//	err := c.Update(ctx, w)  =>  err := helper(c, ctx, w)
//	w.Status.Phase = phase   =>  helper(w, phase)
func (form form) extractStep(f *function, c inspector.Cursor) site {
	r := region{Span: codemod.SpanOf(c.Node()), nodes: []inspector.Cursor{c}}
	switch {
	case isStep(c):
	case f.isValue(c):
		r.isValue = true
		t := f.info.TypeOf(c.Node().(ast.Expr))
		if r.results = []types.Type{types.Default(t)}; is[*types.Tuple](t) {
			r.results = typesOf(t.(*types.Tuple))
		}
	default:
		return nil
	}
	// The steps inside a closure are sites of their own, and a panic may be what ends a function.
	if contains(c.Node(), func(*ast.FuncLit) bool { return true }) || f.callsBuiltin(c.Node(), "panic") {
		return nil
	}
	return form.extract(f, r)
}

// isStep matches a call, and an assignment to something other than a variable.
func isStep(c inspector.Cursor) bool {
	isName := func(e ast.Expr) bool { _, ok := e.(*ast.Ident); return ok }
	switch stmt := c.Node().(type) {
	case *ast.ExprStmt:
		_, isCall := stmt.X.(*ast.CallExpr)
		return isCall
	case *ast.AssignStmt:
		return !slices.ContainsFunc(stmt.Lhs, isName) && c.ParentEdgeKind() != edge.CommClause_Comm
	}
	return false
}

// isValue matches a computed value that is assigned, returned or tested.
func (f *function) isValue(c inspector.Cursor) bool {
	switch c.ParentEdgeKind() {
	case edge.AssignStmt_Rhs, edge.ValueSpec_Values, edge.ReturnStmt_Results, edge.IfStmt_Cond:
		if isStep(c.Parent()) || f.info.Types[c.Node().(ast.Expr)].Value != nil {
			return false
		}
		switch e := c.Node().(type) {
		case *ast.CallExpr, *ast.CompositeLit, *ast.BinaryExpr:
			return true
		case *ast.UnaryExpr:
			return e.Op != token.ARROW // which may have a second result
		}
	}
	return false
}

// extractTails cuts a function or a closure in two, at one place in each round.
//
//	A; B; return x  =>  A; return helper(…)
func (form form) extractTails(f *function) []site {
	all := everywhere(form.extractTail)(f)
	if len(all) <= rounds {
		return all
	}
	var spread []site
	for round := range rounds {
		spread = append(spread, all[(2*round+1)*len(all)/(2*rounds)])
	}
	return spread
}

func (form form) extractTail(f *function, c inspector.Cursor) site {
	if c.ParentEdgeKind() != edge.BlockStmt_List || signature(c.Parent()) == nil {
		return nil
	}
	r := region{isTail: true}
	for next, ok := c, true; ok; next, ok = next.NextSibling() {
		r.nodes = append(r.nodes, next)
		r.Span = codemod.Span{From: c.Node().Pos(), To: next.Node().End()}
	}
	if results := signature(c.Parent()).Results; results != nil {
		for _, result := range results.List {
			if result.Names != nil {
				return nil // a return sets them, and deferred calls may
			}
			r.results = append(r.results, f.info.TypeOf(result.Type))
		}
	}
	return form.extract(f, r)
}

func (form form) extract(f *function, r region) site {
	h := &helper{function: f, region: r, path: f.pkg.Path()}
	if form.moves {
		h.path += "/moved"
	}
	if slices.ContainsFunc(r.nodes, func(c inspector.Cursor) bool { return f.callsBuiltin(c.Node(), "recover") }) ||
		slices.ContainsFunc(r.results, func(t types.Type) bool { return !h.canName(t) }) ||
		!h.findParams() || form.needsParam && len(h.params) == 0 {
		return nil
	}
	return func() {
		call := form.declare(h)
		if r.isTail && r.results != nil {
			call = codemod.Format("return %s", call)
		}
		f.Replace(r, call)
		for _, edit := range h.edits {
			edit()
		}
	}
}

func (f *function) callsBuiltin(root ast.Node, name string) bool {
	return contains(root, func(id *ast.Ident) bool { return f.info.Uses[id] == types.Universe.Lookup(name) })
}

func typesOf(tuple *types.Tuple) (all []types.Type) {
	for v := range tuple.Variables() {
		all = append(all, v.Type())
	}
	return all
}
