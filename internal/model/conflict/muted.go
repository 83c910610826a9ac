package conflict

import (
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/statuskit/statuskit/internal/model/ir"
	"github.com/statuskit/statuskit/internal/model/library"
)

// handles reports whether some test of an error keeps a conflict from being returned.
// One that only decides what is logged does not.
func (p *Package) handles(site ssa.CallInstruction, uses *ErrorUses) bool {
	return slices.ContainsFunc(uses.Tests, func(test *ssa.Call) bool {
		return test.Parent() != site.Parent() || !library.IsBool(test.Type()) || !p.returnsAnyway(site, test)
	})
}

// returnsAnyway reports whether a conflict, once a test has found it, leads to
// nothing but returns of that error.
func (p *Package) returnsAnyway(site ssa.CallInstruction, test *ssa.Call) bool {
	users := *test.Referrers()
	if len(users) != 1 || len(test.Call.Args) == 0 {
		return false
	}
	branch, ok := users[0].(*ssa.If)
	if !ok {
		return false
	}
	start := branch.Block().Succs[0].Instrs[0]
	for instr := range ir.Instructions(site.Parent()) {
		if instr != start && !p.flow.Reaches(start, instr) {
			continue
		}
		ret, returns := instr.(*ssa.Return)
		if p.flow.Sent(instr) != 0 || returns && (len(ret.Results) == 0 || !carries(ir.Returned(ret, len(ret.Results)-1), test.Call.Args[0])) {
			return false
		}
	}
	return true
}

// carries reports whether v is err, bare or wrapped.
func carries(v, err ssa.Value) bool {
	if call, ok := v.(*ssa.Call); ok && v != err && library.CalleeName(&call.Call) == "fmt.Errorf" {
		return slices.ContainsFunc(library.Elements(call.Call.Args[1]), func(operand ssa.Value) bool { return library.Unwrap(operand) == err })
	}
	return v == err
}
