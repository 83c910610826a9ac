// Package compare finds the tests for equality that decide something, and those
// among them that set a built value against one that the server has filled in.
package compare

import (
	"cmp"
	"fmt"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/statuskit/statuskit/internal/model/defaults"
	"github.com/statuskit/statuskit/internal/model/effect"
	"github.com/statuskit/statuskit/internal/model/flow"
	"github.com/statuskit/statuskit/internal/model/ir"
	"github.com/statuskit/statuskit/internal/model/library"
	"github.com/statuskit/statuskit/internal/model/object"
	"github.com/statuskit/statuskit/internal/model/pathcond"
)

// A Comparison is a test for equality that decides something.
type Comparison struct {
	Form     Form
	At       ssa.Instruction
	Operands [2]ssa.Value // as they are passed
	Sides    [2]ssa.Value // out of their interfaces
	// HasOptions means that go-cmp's options may change what counts as equal.
	HasOptions bool
	// Ignored has what they leave out, as library.Ignored names it.
	Ignored []string

	part flow.Path // what a helper compares of each side
}

// A Form is a way to compare.
type Form uint8

// The forms.
const (
	Deep       Form = iota // a library's deep comparison, or == on structs
	Scalar                 // == on strings or numbers
	Pointer                // == on pointers
	Derivative             // DeepDerivative, which skips what the first side leaves empty
	Helper                 // a function that compares the same part of two arguments
)

// Compared returns the path from one side to what is compared.
func (test Comparison) Compared(side int) flow.Path {
	return cmp.Or(test.part, Contents(test.Sides[side]))
}

// A Summary is what a function compares of its parameters.
type Summary struct {
	Parts []samePart
	Open  []openMismatch
	// Takes has what becomes of the order of each parameter, and Gives the results that are in map order.
	Takes []spread
	Gives []unordered
}

// A samePart is a comparison of one part of two parameters.
type samePart struct {
	X, Y int
	Path flow.Path
	// Form is Helper, unless the function takes any type and always compares. A call of it is then that comparison.
	Form Form
}

// A Package knows the comparisons of one package.
type Package struct {
	flow      *flow.Package
	conds     *pathcond.Package
	defaults  *defaults.Finder
	summaries ir.Summaries[Summary]

	tests      map[*ssa.Function][]Comparison
	mismatches []*effect.Site[Mismatch]

	mutations []object.Edit
	spreads   map[ssa.Value]spread
	unordered []*effect.Site[Fate]
}

// New sums up the functions of a package, given the summaries of those that it imports.
func New(f *flow.Package, conds *pathcond.Package, finder *defaults.Finder, mutations []object.Edit, imported func(*types.Func) []*Summary) *Package {
	p := &Package{flow: f, conds: conds, defaults: finder, summaries: ir.NewSummaries(imported), tests: map[*ssa.Function][]Comparison{}}
	p.mutations, p.spreads = mutations, map[ssa.Value]spread{}
	p.summaries.Solve(f.Package, f.Functions, ir.Problem[Summary]{Needs: f.Dependencies, Summarize: p.summarize, Claims: func(s *Summary) (claims []string) {
		for _, part := range s.Parts {
			claims = append(claims, fmt.Sprint(part))
		}
		return claims
	}})
	p.findMismatches()
	p.findUnordered()
	return p
}

// Export returns the summary of a function for other packages, or nil if it is empty.
func (p *Package) Export(fn *ssa.Function) *Summary {
	if s := p.summaries.Of(fn); len(s.Parts)+len(s.Open)+len(s.Takes)+len(s.Gives) > 0 {
		return s
	}
	return nil
}

// All returns the package's comparisons.
func (p *Package) All() []Comparison {
	var all []Comparison
	for _, fn := range p.flow.Functions {
		all = append(all, p.tests[fn]...)
	}
	return all
}

func (p *Package) summarize(fn *ssa.Function) *Summary {
	var tests []Comparison
	for instr := range ir.Instructions(fn) {
		switch instr := instr.(type) {
		case *ssa.Call:
			tests = append(append(tests, p.deep(instr)...), p.throughHelpers(instr)...)
		case *ssa.BinOp:
			tests = append(tests, p.operator(instr)...)
		}
	}
	p.tests[fn] = tests
	s := new(Summary)
	for _, test := range tests {
		if part, ok := p.partCompared(test); ok && !slices.Contains(s.Parts, part) {
			s.Parts = append(s.Parts, part)
		}
	}
	return s
}

func (p *Package) deep(call *ssa.Call) []Comparison {
	operands, ok := library.ComparisonOf(&call.Call)
	form := Deep
	if !ok {
		form = Derivative
		operands, ok = library.DerivativeOf(&call.Call)
	}
	if !ok || isEmpty(operands.X) || isEmpty(operands.Y) || !p.Decides(call) {
		return nil
	}
	test := Comparison{Form: form, At: call, Operands: [2]ssa.Value{operands.X, operands.Y}, HasOptions: operands.Options != nil}
	test.Sides = [2]ssa.Value{library.Unwrap(operands.X), library.Unwrap(operands.Y)}
	if operands.Options != nil {
		for _, o := range p.flow.Origins(operands.Options, "[]", call) {
			option, ok := o.Value.(*ssa.Call)
			if !ok {
				return nil
			}
			ignored, known := library.Ignored(&option.Call)
			if !known {
				return nil
			}
			test.Ignored = append(test.Ignored, ignored...)
		}
	}
	return []Comparison{test}
}

func (p *Package) operator(op *ssa.BinOp) []Comparison {
	test := Comparison{At: op, Operands: [2]ssa.Value{op.X, op.Y}, Sides: [2]ssa.Value{op.X, op.Y}}
	if op.Op != token.EQL && op.Op != token.NEQ || library.IsError(op.X.Type()) {
		return nil
	}
	switch op.X.Type().Underlying().(type) {
	case *types.Pointer:
		test.Form = Pointer
	case *types.Basic:
		test.Form = Scalar
	case *types.Struct:
		if isEmpty(op.X) || isEmpty(op.Y) {
			return nil
		}
	default:
		return nil
	}
	if !p.AboutObject(test) || !p.Decides(op) {
		return nil
	}
	return []Comparison{test}
}

func (p *Package) throughHelpers(site *ssa.Call) []Comparison {
	var tests []Comparison
	for _, call := range p.flow.Callees(site) {
		for _, s := range p.summaries.At(call) {
			for _, part := range s.Parts {
				if max(part.X, part.Y) < len(call.Args) {
					args := [2]ssa.Value{call.Args[part.X], call.Args[part.Y]}
					test := Comparison{Form: part.Form, At: site, Operands: args, Sides: args, part: part.Path}
					if part.Form != Helper {
						test.Sides, test.part = [2]ssa.Value{library.Unwrap(args[0]), library.Unwrap(args[1])}, ""
					}
					if part.Form == Helper || !isEmpty(args[0]) && !isEmpty(args[1]) && p.Decides(site) {
						tests = append(tests, test)
					}
				}
			}
		}
	}
	return tests
}

// partCompared reports whether a deep comparison is of the same part of two parameters, as they are given.
func (p *Package) partCompared(test Comparison) (samePart, bool) {
	form := Helper
	bypasses := func(ret *ssa.Return) bool { return !p.flow.Dominates(test.At, ret) }
	if isAnyType(test.Sides[0]) && isAnyType(test.Sides[1]) && !test.HasOptions && !slices.ContainsFunc(ir.Returns(test.At.Parent()), bypasses) {
		form = test.Form
	}
	if test.Form != Deep && test.Form != Helper && form != Derivative {
		return samePart{}, false
	}
	var index [2]int
	var path [2]flow.Path
	for side, v := range test.Sides {
		place := p.flow.PlaceAt(v, test.Compared(side))
		param, _ := place.Root.(*ssa.Parameter)
		index[side], path[side] = slices.Index(test.At.Parent().Params, param), place.Path
		if index[side] < 0 || place.Path.ExceedsDepth(param.Type()) || len(p.Changes(param, test.At)) > 0 {
			return samePart{}, false
		}
	}
	return samePart{index[0], index[1], path[0], form}, index[0] != index[1] && path[0] == path[1] && !strings.Contains(string(path[0]), "[]")
}

// isAnyType reports whether v is a parameter that takes values of every type.
func isAnyType(v ssa.Value) bool {
	_, given := v.(*ssa.Parameter)
	t, ok := v.Type().Underlying().(*types.Interface)
	return given && ok && t.Empty()
}
