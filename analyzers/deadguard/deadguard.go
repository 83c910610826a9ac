// Package deadguard reports tests for a change that always give the same answer.
package deadguard

import (
	_ "embed"
	"go/ast"

	"golang.org/x/tools/go/ssa"

	"github.com/statuskit/statuskit/analyzers/internal/rule"
	"github.com/statuskit/statuskit/internal/model/compare"
)

//go:embed doc.md
var doc string

// Analyzer reports guards that cannot tell whether an object changed.
var Analyzer = rule.New("deadguard", doc, run)

type checker struct {
	*rule.Pass
	deep map[ssa.Instruction]compare.Comparison
	// secrets has the functions with a finding about StringData.
	secrets map[*ssa.Function]bool
}

func run(pass *rule.Pass) {
	pass.StrictIn = pass.Flow.RunsOnce
	c := &checker{pass, map[ssa.Instruction]compare.Comparison{}, map[*ssa.Function]bool{}}
	var open []compare.Comparison // with no finding so far
	for _, test := range pass.Comparisons.All() {
		switch test.Form {
		case compare.Pointer:
			c.checkAddresses(test)
		case compare.Deep:
			if c.deep[test.At] = test; !c.checkTypes(test) && !c.checkAlias(test) && !c.checkClock(test) && !c.checkComparedSecret(test) {
				open = append(open, test)
			}
		case compare.Derivative:
			if c.deep[test.At] = test; !c.checkTypes(test) && !c.checkSame(test) {
				open = append(open, test)
			}
		default:
			if !c.checkSame(test) {
				open = append(open, test)
			}
		}
	}
	c.checkMismatches()
	for _, test := range open {
		c.checkSnapshot(test)
	}
	for _, edit := range pass.Effects.Mutations() {
		c.checkMutatedClock(edit)
		c.checkMutatedSecret(edit)
	}
	c.checkReplacements()
	c.checkMapOrder()
}

// expr returns the syntax of one side of a comparison, or nil.
func (c *checker) expr(test compare.Comparison, side int) ast.Expr {
	if site, ok := test.At.(ssa.CallInstruction); ok {
		return c.ArgExpr(site, test.Operands[side])
	}
	for _, node := range c.Enclosing(test.At.Pos()) {
		if op, ok := node.(*ast.BinaryExpr); ok {
			return [2]ast.Expr{op.X, op.Y}[side]
		}
	}
	return nil
}

// name returns what the source calls one side of a comparison.
func (c *checker) name(test compare.Comparison, side int) string {
	expr, fallback := c.expr(test, side), [2]string{"the first value", "the second value"}[side]
	if selector, ok := expr.(*ast.SelectorExpr); ok {
		fallback = [2]string{"the first ", "the second "}[side] + selector.Sel.Name
	}
	return rule.Name(expr, fallback)
}
