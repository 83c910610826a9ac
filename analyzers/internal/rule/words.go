package rule

import (
	"go/ast"
	"go/token"
	"path/filepath"
	"regexp"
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
			if site, ok := store.Inner.(ssa.CallInstruction); ok {
				if address, ok := p.ArgExpr(site, store.Target.Value).(*ast.UnaryExpr); ok {
					target = address.X
				}
			}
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

// SiteName is CallName with the line of the effect, if the call only leads to it by way of via.
func (p *Pass) SiteName(site ssa.CallInstruction, via []ir.Line) string {
	if len(via) == 0 {
		return p.CallName(site)
	}
	return p.CallName(site) + " (" + via[0].String() + ")"
}

// shorten cuts the lines in a message down to their paths in the module. The
// finding's own file needs only its name.
func (p *Pass) shorten(message string, pos token.Pos) string {
	file := filepath.Base(p.Fset.Position(pos).Filename)
	message = strings.ReplaceAll(message, p.Pkg.Path()+"/"+file+":", file+":")
	if p.Module == nil || p.Module.Path == "" {
		return message
	}
	return regexp.MustCompile(`([ (])`+regexp.QuoteMeta(p.Module.Path)+`/(\S+\.go:)`).ReplaceAllString(message, "$1$2")
}
