package deadguard

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/ssa"

	"github.com/statuskit/statuskit/analyzers/internal/rule"
	"github.com/statuskit/statuskit/internal/model/compare"
	"github.com/statuskit/statuskit/internal/model/flow"
	"github.com/statuskit/statuskit/internal/model/object"
)

// checkTypes reports a comparison of different types, which is never true.
func (c *checker) checkTypes(test compare.Comparison) bool {
	var sides [2]types.Type
	var exprs [2]ast.Expr
	for i, operand := range test.Operands {
		boxed, ok := operand.(*ssa.MakeInterface)
		if !ok || types.IsInterface(boxed.X.Type()) {
			return false
		}
		sides[i], exprs[i] = boxed.X.Type(), c.expr(test, i)
	}
	if types.Identical(sides[0], sides[1]) || !c.Comparisons.AboutObject(test) {
		return false
	}
	for pointer, value := range []int{1, 0} {
		if _, twice := sides[value].(*types.Pointer); !twice && types.Identical(sides[pointer], types.NewPointer(sides[value])) {
			c.Report(rule.Finding{
				Pos: test.At.Pos(), Fix: c.takeAddress(exprs[value], exprs[pointer]),
				Message: fmt.Sprintf("%s is a pointer and %s is a value, so they never compare equal and every pass writes; compare two pointers or two values",
					c.name(test, pointer), c.name(test, value)),
			})
			return true
		}
	}
	name := func(side int) string {
		if address, ok := exprs[side].(*ast.UnaryExpr); ok && rule.Name(address, "") != "" {
			return types.ExprString(address)
		}
		return c.name(test, side)
	}
	short := func(pkg *types.Package) string { return pkg.Name() }
	c.Reportf(test.At.Pos(), "%s has type %s and %s has type %s, so they never compare equal and every pass writes; compare values of one type",
		name(0), types.TypeString(sides[0], short), name(1), types.TypeString(sides[1], short))
	return true
}

// takeAddress makes a value a pointer, which is safe even if the other side is nil.
func (c *checker) takeAddress(value, pointer ast.Expr) *analysis.SuggestedFix {
	if value == nil || pointer == nil {
		return nil
	}
	edit := analysis.TextEdit{Pos: value.Pos(), End: value.Pos(), NewText: []byte("&")}
	_, literal := value.(*ast.CompositeLit)
	if star, ok := value.(*ast.StarExpr); ok {
		edit = analysis.TextEdit{Pos: star.Pos(), End: star.X.Pos()}
	} else if address, ok := pointer.(*ast.UnaryExpr); ok && address.Op == token.AND {
		edit = analysis.TextEdit{Pos: address.Pos(), End: address.X.Pos()}
	} else if !literal && !c.TypesInfo.Types[value].Addressable() {
		return nil
	}
	return &analysis.SuggestedFix{Message: "Compare values of one type", TextEdits: []analysis.TextEdit{edit}}
}

// checkAddresses reports an optional field that is compared as a pointer, and
// so is never equal to another once it is set.
func (c *checker) checkAddresses(test compare.Comparison) {
	if _, scalar := flow.Whole.TypeIn(test.Sides[0].Type()).Underlying().(*types.Basic); !scalar || c.looksInside(test) {
		return
	}
	var origins [2][]flow.Origin
	for side, v := range test.Sides {
		origins[side] = c.Flow.Origins(v, "", test.At)
		_, inObject := object.PartOf(c.Flow, v, "")
		set := slices.DeleteFunc(c.Flow.Continue(origins[side]), flow.Origin.IsZero)
		if len(set) == 0 || !inObject && slices.ContainsFunc(set, func(o flow.Origin) bool { return o.Kind != flow.Built }) {
			return
		}
	}
	// Code may well ask whether it has replaced a pointer of its own.
	if !slices.ContainsFunc(origins[0], func(o flow.Origin) bool { return slices.Contains(origins[1], o) }) {
		c.Reportf(test.At.Pos(), "%s and %s are pointers, so they differ whenever they are set, whatever they point at; compare the values, as ptr.Equal does",
			c.name(test, 0), c.name(test, 1))
	}
}

// looksInside reports whether the values behind two pointers are compared too.
func (c *checker) looksInside(test compare.Comparison) bool {
	value := c.Flow.PlaceAt(test.Sides[0], "*")
	for _, block := range test.At.Parent().Blocks {
		for _, instr := range block.Instrs {
			if other, ok := instr.(*ssa.BinOp); ok && (c.Flow.PlaceOf(other.X) == value || c.Flow.PlaceOf(other.Y) == value) {
				return true
			}
		}
	}
	return false
}
