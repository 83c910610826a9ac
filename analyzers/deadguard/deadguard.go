// Package deadguard reports tests for a change that
// always give the same answer.
package deadguard

import (
	_ "embed"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/statuskit/statuskit/analyzers/internal/ir"
	"github.com/statuskit/statuskit/analyzers/internal/library"
	"github.com/statuskit/statuskit/analyzers/internal/object"
	"github.com/statuskit/statuskit/analyzers/internal/pathcond"
	"github.com/statuskit/statuskit/analyzers/internal/rule"
)

//go:embed doc.md
var doc string

// Analyzer reports guards that cannot tell whether an object changed.
var Analyzer = rule.New("deadguard", doc, run, new(comparesArguments), new(assignsBuilt), new(comparesParts))

type checker struct {
	*rule.Pass
	guards      *pathcond.Package
	comparisons []comparison
	scalars     []comparison // with == or !=
	mutations   []object.Edit
	facts       map[*types.Func][]argumentComparison
	reported    map[ir.Line]bool // by the position of the fault, which may be in another package
	defaulting  map[defaultingKey]bool
}

func run(pass *rule.Pass) {
	pass.StrictIn = pass.Flow.RunsOnce
	c := &checker{
		Pass:       pass,
		guards:     pass.Conds,
		mutations:  object.Mutations(pass.Flow),
		facts:      map[*types.Func][]argumentComparison{},
		reported:   map[ir.Line]bool{},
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
					c.collectOperator(instr)
				}
			}
		}
	}
	for _, test := range c.comparisons {
		_ = c.checkTypes(test) || c.checkAlias(test) || c.checkClock(test) || c.checkBuilt(test) || c.checkSnapshot(test)
	}
	for _, test := range slices.Concat(c.scalars, c.throughHelpers()) {
		_ = c.checkSame(test) || c.checkSnapshot(test)
	}
	c.checkMutations()
	c.checkMapOrder()
	if !library.WritesCarefully(pass.Pkg.Path()) {
		for name, comparisons := range c.facts {
			pass.ExportObjectFact(name, &comparesArguments{comparisons})
		}
	}
}
