package deadguard

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/ssa"

	"github.com/statuskit/statuskit/analyzers/internal/flow"
	"github.com/statuskit/statuskit/analyzers/internal/library"
	"github.com/statuskit/statuskit/analyzers/internal/object"
	"github.com/statuskit/statuskit/analyzers/internal/rule"
)

// checkTypes reports a comparison of different types, which is never true.
func (c *checker) checkTypes(test comparison) bool {
	operands, _ := library.ComparisonOf(&test.call.Call)
	var sides [2]types.Type
	var exprs [2]ast.Expr
	for i, operand := range []ssa.Value{operands.X, operands.Y} {
		boxed, ok := operand.(*ssa.MakeInterface)
		if !ok || types.IsInterface(boxed.X.Type()) {
			return false
		}
		sides[i], exprs[i] = boxed.X.Type(), c.ArgExpr(test.call, operand)
	}
	if types.Identical(sides[0], sides[1]) || !c.aboutObject(test) {
		return false
	}
	for pointer, value := range []int{1, 0} {
		if types.Identical(sides[pointer], types.NewPointer(sides[value])) {
			c.Report(rule.Finding{
				Pos: test.call.Pos(), Fix: c.takeAddress(exprs[value], exprs[pointer]),
				Message: fmt.Sprintf("%s is a pointer and %s is a value, so they never compare equal and every pass writes; compare two pointers or two values",
					c.name(test, pointer), c.name(test, value)),
			})
			return true
		}
	}
	short := func(pkg *types.Package) string { return pkg.Name() }
	c.Reportf(test.call.Pos(), "%s has type %s and %s has type %s, so they never compare equal and every pass writes; compare values of one type",
		c.name(test, 0), types.TypeString(sides[0], short), c.name(test, 1), types.TypeString(sides[1], short))
	return true
}

// aboutObject reports whether a side of a comparison is a part of an object, or has the type of one.
func (c *checker) aboutObject(test comparison) bool {
	return slices.ContainsFunc(test.sides[:], func(side ssa.Value) bool {
		_, ok := object.PartOf(c.Flow, side, "")
		return ok || library.Method(side.Type(), "DeepCopy") != nil
	})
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

// checkAddresses reports optional fields of two objects that are compared as
// pointers, which are never equal once they are set.
func (c *checker) checkAddresses(test *ssa.BinOp) {
	pointer, ok := test.X.Type().Underlying().(*types.Pointer)
	if !ok || test.Op != token.EQL && test.Op != token.NEQ {
		return
	}
	if _, scalar := pointer.Elem().Underlying().(*types.Basic); !scalar {
		return
	}
	part, inX := object.PartOf(c.Flow, test.X, "")
	_, inY := object.PartOf(c.Flow, test.Y, "")
	if !inX || !inY || c.looksInside(test) || !c.decides(test, map[ssa.Value]bool{}) {
		return
	}
	// Code may well ask whether it has replaced a pointer of its own.
	theirs := c.Flow.Origins(test.Y, "", test)
	if slices.ContainsFunc(c.Flow.Origins(test.X, "", test), func(o flow.Origin) bool { return slices.Contains(theirs, o) }) {
		return
	}
	isSet := func(o flow.Origin) bool { return !object.IsZero(o) }
	if !slices.ContainsFunc(c.Flow.Trace(test.X, "", test), isSet) || !slices.ContainsFunc(c.Flow.Continue(theirs), isSet) {
		return
	}
	field := string(part.Path[strings.LastIndex(string(part.Path), ".")+1:])
	for _, node := range c.Enclosing(test.Pos()) {
		if expr, ok := node.(*ast.BinaryExpr); ok {
			c.Reportf(test.Pos(), "%s and %s are pointers, so they differ whenever they are set and every pass writes; compare the values, as ptr.Equal does",
				rule.Name(expr.X, field), rule.Name(expr.Y, "the other "+field))
			return
		}
	}
}

// looksInside reports whether the values behind two pointers are compared too.
func (c *checker) looksInside(test *ssa.BinOp) bool {
	value := c.Flow.PlaceAt(test.X, "*")
	for _, block := range test.Parent().Blocks {
		for _, instr := range block.Instrs {
			if other, ok := instr.(*ssa.BinOp); ok && (c.Flow.PlaceOf(other.X) == value || c.Flow.PlaceOf(other.Y) == value) {
				return true
			}
		}
	}
	return false
}
