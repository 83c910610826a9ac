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

var (
	cacheRead = regexp.MustCompile(`(/listers?/.*Lister\)\.(Get|List)|client-go/tools/cache\.(Store|Indexer)\)\.(GetByKey|ByIndex|List))$`)
	mutator   = regexp.MustCompile(`(/meta/v1\.(ObjectMeta|Object)\)\.Set\w+|/meta/v1\.SetMetaData\w+|/meta\.(Set|Remove)StatusCondition|/controllerutil\.(Add|Remove)Finalizer)$`)
)

// dropDeepCopy takes away a copy that stands between a cache and a change.
//
//	w = cached.DeepCopy(); w.Status.Phase = p  =>  w = cached; w.Status.Phase = p
func (p *Program) dropDeepCopy(c inspector.Cursor) edit {
	call, ok := c.Node().(*ast.CallExpr)
	if !ok || !selects(call.Fun, "DeepCopy") {
		return nil
	}
	original := c.ChildAt(edge.CallExpr_Fun, -1).ChildAt(edge.SelectorExpr_X, -1)
	if !search(original, p.sharesWith, func(c inspector.Cursor) bool { return p.calls(c.Node(), cacheRead) }) || !search(c, p.sinks, p.isChanged) {
		return nil
	}
	text := codemod.Source(original.Node())
	if !p.isReference(original) {
		text = codemod.Format("(&%s)", text)
	}
	return func(change *codemod.Change) { change.Replace(call, text) }
}

// sharesWith is sources, less the steps that copy a struct.
func (p *Program) sharesWith(c inspector.Cursor) []inspector.Cursor {
	if _, isVariable := c.Node().(*ast.Ident); isVariable && !p.isReference(c) {
		return nil
	}
	return p.sources(c)
}

func (p *Program) isReference(c inspector.Cursor) bool {
	if t := p.info.TypeOf(c.Node().(ast.Expr)); t != nil {
		switch t.Underlying().(type) {
		case *types.Pointer, *types.Map, *types.Slice, *types.Interface, *types.Tuple:
			return true
		}
	}
	return false
}

// sinks returns the expressions that denote c's memory, or a part of it, one step on.
func (p *Program) sinks(c inspector.Cursor) []inspector.Cursor {
	kind, i := c.ParentEdge()
	switch parent := c.Parent(); {
	case kind == edge.SelectorExpr_X, kind == edge.IndexExpr_X, kind == edge.StarExpr_X, kind == edge.ParenExpr_X,
		kind == edge.UnaryExpr_X && parent.Node().(*ast.UnaryExpr).Op == token.AND:
		return []inspector.Cursor{parent}
	case !p.isReference(c):
	case kind == edge.AssignStmt_Rhs:
		return p.usesAfter(p.variable(parent.Node().(*ast.AssignStmt).Lhs[i]), parent.Node().End())
	case kind == edge.CallExpr_Args:
		if _, ok := p.declaration(parent.Node()); ok {
			if signature := p.callee(parent.Node()).Signature(); !signature.Variadic() {
				return p.usesAfter(signature.Params().At(i), signature.Params().At(i).Pos())
			}
		}
	case kind == edge.ReturnStmt_Results && i == 0:
		if decl, ok := function(c).Node().(*ast.FuncDecl); ok {
			return p.callers(decl)
		}
	}
	return nil
}

// usesAfter returns the uses of v from pos up to its next assignment.
func (p *Program) usesAfter(v *types.Var, pos token.Pos) []inspector.Cursor {
	uses := slices.DeleteFunc(slices.Clone(p.uses[v]), func(use inspector.Cursor) bool { return use.Node().Pos() < pos })
	if i := slices.IndexFunc(uses, isAssigned); i >= 0 {
		return uses[:i]
	}
	return uses
}

func (p *Program) isChanged(c inspector.Cursor) bool {
	switch kind, i := c.ParentEdge(); {
	case kind == edge.AssignStmt_Lhs, kind == edge.IncDecStmt_X:
		return p.variable(c.Node()) == nil
	case kind == edge.CallExpr_Fun:
		return p.calls(c.Parent().Node(), mutator)
	case kind == edge.CallExpr_Args && i == 0:
		call := c.Parent().Node().(*ast.CallExpr)
		return types.ExprString(call.Fun) == "delete" || p.calls(call, mutator) && p.callee(call).Signature().Recv() == nil
	}
	return false
}
