package deadguard

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/statuskit/statuskit/analyzers/internal/flow"
	"github.com/statuskit/statuskit/analyzers/internal/ir"
	"github.com/statuskit/statuskit/analyzers/internal/library"
	"github.com/statuskit/statuskit/analyzers/internal/rule"
)

// A comparison is a test for equality that decides something.
type comparison struct {
	at       ssa.Instruction
	operands [2]ssa.Value // as they are passed
	sides    [2]ssa.Value // out of their interfaces
	// part is what a helper compares of each side.
	part flow.Path
	// ignored has what its options leave out, as library.Ignored names it.
	ignored    []string
	hasOptions bool
}

// comparesParts is a fact: a function compares the same part of two arguments.
type comparesParts struct{ Parts []comparedPart }

func (*comparesParts) AFact()         {}
func (*comparesParts) String() string { return "comparesParts" }

type comparedPart struct {
	X, Y int
	Path flow.Path
}

func (c *checker) collect(call *ssa.Call) {
	operands, ok := library.ComparisonOf(&call.Call)
	if !ok || isEmpty(operands.X) || isEmpty(operands.Y) || !c.decides(call, map[ssa.Value]bool{}) {
		return
	}
	test := comparison{at: call, operands: [2]ssa.Value{operands.X, operands.Y}, hasOptions: operands.Options != nil}
	test.sides = [2]ssa.Value{library.Unwrap(operands.X), library.Unwrap(operands.Y)}
	if operands.Options != nil {
		for _, o := range c.Flow.Origins(operands.Options, "[]", call) {
			option, ok := o.Value.(*ssa.Call)
			if !ok {
				return
			}
			ignored, known := library.Ignored(&option.Call)
			if !known {
				return
			}
			test.ignored = append(test.ignored, ignored...)
		}
	}
	c.comparisons = append(c.comparisons, test)
}

func (c *checker) collectOperator(op *ssa.BinOp) {
	test := comparison{at: op, operands: [2]ssa.Value{op.X, op.Y}, sides: [2]ssa.Value{op.X, op.Y}}
	if op.Op != token.EQL && op.Op != token.NEQ || !c.aboutObject(test) || !c.decides(op, map[ssa.Value]bool{}) {
		return
	}
	switch op.X.Type().Underlying().(type) {
	case *types.Pointer:
		c.checkAddresses(test)
	case *types.Basic:
		c.scalars = append(c.scalars, test)
	case *types.Struct:
		if !isEmpty(op.X) && !isEmpty(op.Y) {
			c.comparisons = append(c.comparisons, test)
		}
	}
}

// throughHelpers returns the calls of functions that compare the same part of two arguments.
func (c *checker) throughHelpers() []comparison {
	local := map[*ssa.Function][]comparedPart{}
	for _, test := range c.comparisons {
		if part, ok := c.partCompared(test); ok {
			local[test.at.Parent()] = append(local[test.at.Parent()], part)
		}
	}
	var tests []comparison
	for _, fn := range c.Flow.Functions {
		if names := c.Flow.ExportedAs(fn); len(names) > 0 && len(local[fn]) > 0 {
			c.ExportObjectFact(names[0], &comparesParts{local[fn]})
		}
		for _, site := range c.Flow.Calls(fn) {
			for _, call := range c.Flow.Callees(site) {
				helper := comparesParts{local[call.Body]}
				if call.Body == nil && call.Callee != nil {
					c.ImportObjectFact(call.Callee, &helper)
				}
				for _, part := range helper.Parts {
					if max(part.X, part.Y) < len(call.Args) {
						args := [2]ssa.Value{call.Args[part.X], call.Args[part.Y]}
						tests = append(tests, comparison{at: site, operands: args, sides: args, part: part.Path})
					}
				}
			}
		}
	}
	return tests
}

// partCompared reports whether a comparison is of the same part of two parameters, as they are given.
func (c *checker) partCompared(test comparison) (comparedPart, bool) {
	var index [2]int
	var path [2]flow.Path
	for side, v := range test.sides {
		place := c.Flow.PlaceAt(v, contents(v))
		param, _ := place.Root.(*ssa.Parameter)
		index[side], path[side] = slices.Index(test.at.Parent().Params, param), place.Path
		if index[side] < 0 || len(c.changes(param, test.at)) > 0 {
			return comparedPart{}, false
		}
	}
	return comparedPart{index[0], index[1], path[0]}, index[0] != index[1] && path[0] == path[1] && !strings.Contains(string(path[0]), "[]")
}

// isEmpty reports whether v is an empty literal, which makes a comparison a
// test for emptiness and not for a change.
func isEmpty(v ssa.Value) bool {
	switch v := library.Unwrap(v).(type) {
	case *ssa.Const:
		return true
	case *ssa.UnOp:
		return isEmpty(v.X)
	case *ssa.Alloc:
		return len(*v.Referrers()) == 1
	}
	return false
}

// decides reports whether an answer is returned, kept in a flag or decides a
// write, as opposed to being logged.
func (c *checker) decides(answer ssa.Value, seen map[ssa.Value]bool) bool {
	if seen[answer] {
		return false
	}
	seen[answer] = true
	isFlag := types.Identical(answer.Type().Underlying(), types.Typ[types.Bool])
	return slices.ContainsFunc(*answer.Referrers(), func(user ssa.Instruction) bool {
		switch user := user.(type) {
		case *ssa.Return:
			return !library.IsError(answer.Type())
		case *ssa.Store:
			return isFlag
		case *ssa.If:
			return slices.ContainsFunc(user.Block().Succs, c.acts)
		case *ssa.Call:
			_, builtin := user.Call.Value.(*ssa.Builtin)
			return builtin && c.decides(user, seen)
		case *ssa.UnOp, *ssa.BinOp, *ssa.Phi, *ssa.Extract:
			return !library.IsError(user.(ssa.Value).Type()) && c.decides(user.(ssa.Value), seen)
		}
		return false
	})
}

// acts reports whether the outcome of a test that leads to block does more than log or fail.
func (c *checker) acts(block *ssa.BasicBlock) bool {
	if _, chooses := block.Instrs[0].(*ssa.Phi); len(block.Preds) > 1 {
		return chooses || slices.ContainsFunc(block.Preds, func(pred *ssa.BasicBlock) bool { return len(pred.Succs) == 2 && pred != block.Idom() })
	}
	for _, instr := range block.Instrs {
		switch instr := instr.(type) {
		case *ssa.Return:
			return !c.Flow.Fails(instr)
		case *ssa.If:
			return true
		case *ssa.Store:
			if element, ok := instr.Addr.(*ssa.IndexAddr); !ok || !ir.IsVariadic(element.X) {
				return true
			}
		default:
			if c.Flow.Sent(instr) != 0 {
				return true
			}
		}
	}
	return false
}

// expr returns the syntax of one side of a comparison, or nil.
func (c *checker) expr(test comparison, side int) ast.Expr {
	if site, ok := test.at.(ssa.CallInstruction); ok {
		return c.ArgExpr(site, test.operands[side])
	}
	for _, node := range c.Enclosing(test.at.Pos()) {
		if op, ok := node.(*ast.BinaryExpr); ok {
			return [2]ast.Expr{op.X, op.Y}[side]
		}
	}
	return nil
}

// name returns what the source calls one side of a comparison.
func (c *checker) name(test comparison, side int) string {
	expr, fallback := c.expr(test, side), [2]string{"the first value", "the second value"}[side]
	if selector, ok := expr.(*ast.SelectorExpr); ok {
		fallback = [2]string{"the first ", "the second "}[side] + selector.Sel.Name
	}
	return rule.Name(expr, fallback)
}

// compared returns the path from one side to what is compared.
func (test comparison) compared(side int) flow.Path {
	return cmp.Or(test.part, contents(test.sides[side]))
}

// contents returns the path from a side of a comparison to what is compared.
func contents(side ssa.Value) flow.Path {
	if _, pointer := side.Type().Underlying().(*types.Pointer); pointer || types.IsInterface(side.Type()) && library.IsObject(side.Type()) {
		return "*"
	}
	return ""
}
