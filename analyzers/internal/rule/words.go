package rule

import (
	"go/ast"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/statuskit/statuskit/internal/model/flow"
	"github.com/statuskit/statuskit/internal/model/ir"
	"github.com/statuskit/statuskit/internal/model/library"
)

// List joins words as a sentence does: "a, b and c".
func List(words []string) string {
	if len(words) < 2 {
		return strings.Join(words, "")
	}
	return strings.Join(words[:len(words)-1], ", ") + " and " + words[len(words)-1]
}

// StoreName returns what the source calls the object that a store goes into,
// for a message.
func (p *Pass) StoreName(store *flow.Store) string {
	var target ast.Expr
	for _, node := range p.Enclosing(ir.Pos(store.Inner)) {
		if assignment, ok := node.(*ast.AssignStmt); ok && store.Value != nil {
			target = assignment.Lhs[0]
			break
		}
		if call, ok := node.(*ast.CallExpr); ok && store.Value == nil && store.Direct() {
			target = call.Fun
			break
		}
	}
	for {
		if index, ok := target.(*ast.IndexExpr); ok && !p.isObject(index) {
			target = index.X
		} else if selector, ok := target.(*ast.SelectorExpr); ok && !p.isObject(selector) {
			target = selector.X
		} else {
			return Name(target, "the object")
		}
	}
}

func (p *Pass) isObject(expr ast.Expr) bool {
	t := p.TypesInfo.TypeOf(expr)
	return t != nil && library.Method(t, "DeepCopyObject") != nil
}

// ObjectName returns what the source calls an object that a call takes, or fallback.
func (p *Pass) ObjectName(site ssa.CallInstruction, object flow.Ref, fallback string) string {
	if object.Value == nil || object.Path != "" {
		return fallback
	}
	return p.ArgName(site, object.Value)
}
