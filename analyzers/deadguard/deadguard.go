// Package deadguard defines an analyzer that reports tests for a change that
// always give the same answer.
package deadguard

import (
	_ "embed"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/statuskit/statuskit/analyzers/internal/flow"
	"github.com/statuskit/statuskit/analyzers/internal/guard"
	"github.com/statuskit/statuskit/analyzers/internal/library"
	"github.com/statuskit/statuskit/analyzers/internal/object"
	"github.com/statuskit/statuskit/analyzers/internal/rule"
)

//go:embed doc.md
var doc string

// Analyzer reports guards that cannot tell whether an object changed.
var Analyzer = rule.Needs(rule.New("deadguard", doc, run, new(defaulted), new(comparesArguments), new(assignsBuilt)), guard.Analyzer)

type checker struct {
	*rule.Pass
	guards      *guard.Package
	comparisons []comparison
	mutations   []object.Edit
	facts       map[*types.Func][]argumentComparison
	reported    map[string]bool // by the position of the fault, which may be in another package
	defaulting  map[defaultingKey]bool
}

// A comparison is a deep comparison that decides something.
type comparison struct {
	call  *ssa.Call
	sides [2]ssa.Value
	// ignored has what its options leave out, as library.Ignored names it.
	ignored []string
}

func run(pass *rule.Pass) {
	exportMarkers(pass.Pass)
	c := &checker{
		Pass:       pass,
		guards:     pass.ResultOf[guard.Analyzer].(*guard.Package),
		mutations:  object.Mutations(pass.Flow),
		facts:      map[*types.Func][]argumentComparison{},
		reported:   map[string]bool{},
		defaulting: map[defaultingKey]bool{},
	}
	for _, fn := range pass.Flow.Functions {
		for _, block := range fn.Blocks {
			for _, instr := range block.Instrs {
				switch instr := instr.(type) {
				case *ssa.Call:
					c.collect(instr)
					c.checkHelper(instr)
				case *ssa.BinOp:
					c.checkAddresses(instr)
				}
			}
		}
	}
	for _, test := range c.comparisons {
		_ = c.checkTypes(test) || c.checkAlias(test) || c.checkClock(test) || c.checkBuilt(test) || c.checkSnapshot(test)
	}
	c.checkMutations()
	c.checkMapOrder()
	if !library.WritesCarefully(pass.Pkg.Path()) {
		for name, comparisons := range c.facts {
			pass.ExportObjectFact(name, &comparesArguments{comparisons})
		}
	}
}

func (c *checker) collect(call *ssa.Call) {
	operands, ok := library.ComparisonOf(&call.Call)
	if !ok || isEmpty(operands.X) || isEmpty(operands.Y) || !c.decides(call, map[ssa.Value]bool{}) {
		return
	}
	test := comparison{call: call, sides: [2]ssa.Value{library.Unwrap(operands.X), library.Unwrap(operands.Y)}}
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
			if element, ok := instr.Addr.(*ssa.IndexAddr); !ok || !isVariadic(element.X) {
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

func isVariadic(v ssa.Value) bool {
	array, ok := v.(*ssa.Alloc)
	return ok && array.Comment == "varargs"
}

// name returns what the source calls one side of a comparison.
func (c *checker) name(test comparison, side int) string {
	operands, _ := library.ComparisonOf(&test.call.Call)
	return rule.Name(c.ArgExpr(test.call, [2]ssa.Value{operands.X, operands.Y}[side]), [2]string{"the first value", "the second value"}[side])
}

// contents returns the path from a side of a comparison to what is compared.
func contents(side ssa.Value) flow.Path {
	if _, pointer := side.Type().Underlying().(*types.Pointer); pointer || types.IsInterface(side.Type()) && library.IsObject(side.Type()) {
		return "*"
	}
	return ""
}
