package pathcond

import (
	"cmp"
	"go/token"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/statuskit/statuskit/internal/model/flow"
	"github.com/statuskit/statuskit/internal/model/ir"
	"github.com/statuskit/statuskit/internal/model/library"
)

// A Pred is what one outcome of a test says.
type Pred uint8

// The predicates. X and Y are the operands in a Cond.
const (
	Opaque Pred = iota

	NoFailure     // the error X is nil, or is not what was asked for
	Failed        // err != nil, or a question about err that is answered yes
	NotFound      // apierrors.IsNotFound(err)
	AlreadyExists // apierrors.IsAlreadyExists(err)
	Sentinel      // errors.Is(err, errNamed), err == errNamed
	Panicking     // recover() != nil

	Deleting // !obj.DeletionTimestamp.IsZero()
	NotDeleting

	Empty   // X is nil, "", 0 or of no length
	Present // it is not
	Equal   // X == Y, or a deep comparison finds them equal
	Differs

	Iterating // a loop over a list goes round, or ends
)

// crossesCalls reports whether a predicate means the same in the caller of a helper
// that returns it. Most need an operand that the caller can name.
func (p Pred) crossesCalls(named bool) bool {
	return p == Deleting || p == NotDeleting || p == NotFound || named && Opaque < p && p <= Present && p != Panicking
}

// A Cond is one outcome of a test, with what it says. It is the same however the
// test is spelt: negated, with its operands swapped, or in a helper of one expression.
type Cond struct {
	ir.Branch
	Pred Pred
	X    flow.Ref  // it has no Value if a helper keeps it to itself
	Y    ssa.Value // the constant, if there is one
}

// Fails reports whether X is known to be an error.
func (c Cond) Fails() bool { return Failed <= c.Pred && c.Pred <= Sentinel }

// At returns the conditions that hold on every way to instr, innermost first.
func (p *Package) At(instr ssa.Instruction) []Cond {
	branches := p.flow.DominatingConds(instr)
	conds := make([]Cond, len(branches))
	for i, branch := range branches {
		conds[i] = p.Classify(branch)
	}
	return conds
}

// Implies reports whether instr runs only under a predicate.
func (p *Package) Implies(instr ssa.Instruction, pred Pred) bool {
	return slices.ContainsFunc(p.At(instr), func(c Cond) bool { return c.Pred == pred })
}

// AfterError reports whether instr runs only where some error is known not to be nil.
func (p *Package) AfterError(instr ssa.Instruction) bool {
	return slices.ContainsFunc(p.At(instr), Cond.Fails)
}

// Classify says what an outcome means.
func (p *Package) Classify(b ir.Branch) Cond {
	c := Cond{Branch: b}
	switch test := b.Cond.(type) {
	case *ssa.BinOp:
		c.Pred, c.X.Value, c.Y = p.classifyOperator(test, b.Truth)
	case *ssa.Call:
		if c.Pred, c.X = p.meaning(test, b.Truth); c.Pred == Opaque {
			c.Pred, c.X.Value, c.Y = p.classifyCall(test, b.Truth)
		}
	}
	return c
}

func choose(truth bool, yes, no Pred) Pred {
	if truth {
		return yes
	}
	return no
}

var mirrored = map[token.Token]token.Token{token.LSS: token.GTR, token.GTR: token.LSS, token.LEQ: token.GEQ, token.GEQ: token.LEQ}

func (p *Package) classifyOperator(test *ssa.BinOp, truth bool) (Pred, ssa.Value, ssa.Value) {
	op, x, y := test.Op, test.X, test.Y
	if _, constant := x.(*ssa.Const); constant || library.IsSentinel(x) {
		op, x, y = cmp.Or(mirrored[op], op), y, x
	}
	call, _ := x.(*ssa.Call)
	empty, testsEmptiness := emptiness(op, y, truth)
	switch equal := truth == (op == token.EQL); {
	case op == token.LSS && ir.IsLoopIndex(x):
		return Iterating, x, y
	case !testsEmptiness && op != token.EQL && op != token.NEQ:
		return Opaque, x, y
	case library.IsSentinel(y):
		return choose(equal, Sentinel, NoFailure), x, y
	case !testsEmptiness:
		return choose(equal, Equal, Differs), x, y
	case library.IsError(x.Type()):
		return choose(empty, NoFailure, Failed), x, nil
	case call != nil && library.CallsBuiltin(call, "recover") && !empty:
		return Panicking, x, nil
	case call != nil && library.CallsBuiltin(call, "len"):
		x = call.Call.Args[0]
	case p.isDeletionTimestamp(x):
		return choose(empty, NotDeleting, Deleting), x, nil
	}
	return choose(empty, Empty, Present), x, nil
}

// emptiness reads comparisons such as x == nil, x != "", n > 0 and n < 1.
func emptiness(op token.Token, y ssa.Value, truth bool) (empty, ok bool) {
	bound, ok := y.(*ssa.Const)
	switch {
	case !ok:
		return false, false
	case op == token.LSS || op == token.GEQ:
		return truth == (op == token.LSS), bound.Value != nil && bound.Value.ExactString() == "1"
	}
	return truth == (op == token.EQL || op == token.LEQ), IsEmpty(bound)
}

// IsEmpty reports whether a constant is nil, "" or 0.
func IsEmpty(c *ssa.Const) bool {
	return c.Value == nil || c.Value.ExactString() == `""` || c.Value.ExactString() == "0"
}

func (p *Package) isDeletionTimestamp(v ssa.Value) bool {
	path := string(p.flow.PlaceOf(v).Path)
	if getter, ok := v.(*ssa.Call); ok && len(library.Transfers(&getter.Call)) == 1 {
		path = library.Transfers(&getter.Call)[0].From.Path // that of an unstructured object returns a copy
	}
	return strings.HasSuffix(path, ".DeletionTimestamp")
}

func (p *Package) classifyCall(test *ssa.Call, truth bool) (Pred, ssa.Value, ssa.Value) {
	args, name := test.Call.Args, library.CalleeName(&test.Call)
	if operands, ok := library.ComparisonOf(&test.Call); ok {
		return choose(truth, Equal, Differs), operands.X, operands.Y
	}
	if name == library.MetaV1+".Time.IsZero" && len(args) == 1 && p.isDeletionTimestamp(args[0]) {
		return choose(truth, NotDeleting, Deleting), args[0], nil
	}
	switch {
	case len(args) == 0 || !library.IsError(args[0].Type()):
		return Opaque, nil, nil
	case !truth:
		return NoFailure, args[0], nil
	case name == library.APIErrors+".IsNotFound":
		return NotFound, args[0], nil
	case name == library.APIErrors+".IsAlreadyExists":
		return AlreadyExists, args[0], nil
	case slices.ContainsFunc(args, library.IsSentinel):
		return Sentinel, args[0], nil
	}
	return Failed, args[0], nil
}

// meaning returns what the answer of a project's own predicate says, and of what.
func (p *Package) meaning(test *ssa.Call, truth bool) (Pred, flow.Ref) {
	calls := p.flow.Callees(test)
	if len(calls) != 1 || len(p.summaries.At(calls[0])) != 1 {
		return Opaque, flow.Ref{}
	}
	s := p.summaries.At(calls[0])[0]
	pred := choose(truth, s.Means[1], s.Means[0])
	if pred == Opaque || s.Operand == nil {
		return pred, flow.Ref{}
	}
	arg, _ := p.flow.Arg(calls[0].Hop(), s.Operand.Param)
	if arg == nil {
		return Opaque, flow.Ref{}
	}
	return pred, flow.Ref{Value: arg, Path: s.Operand.Path}
}
