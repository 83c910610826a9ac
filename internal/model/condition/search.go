package condition

import (
	"go/token"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/statuskit/statuskit/internal/model/ir"
)

// comparison adds a search for a type.
func (b *body) comparison(test *ssa.BinOp) {
	if test.Op != token.EQL && test.Op != token.NEQ {
		return
	}
	from, field, other := b.compared(test)
	b.compares |= field
	switch field {
	case Status:
		b.statuses = b.statuses.with(b.word(other, "", test)...)
	case Type:
		e := Effect{Op: Test, Type: b.word(other, "", test), Kind: b.KindOf(from), Shape: b.shapeOf(Of(from.Type()))}
		if b.conjoined(test) {
			e.Traits = Narrow
		}
		b.add(test, e)
	}
}

// compared returns the field of a condition that a comparison reads, and the
// other operand. Of two conditions it prefers the one that is in a list.
func (m *Model) compared(test *ssa.BinOp) (from ssa.Value, field Field, other ssa.Value) {
	from, field = fieldRead(test.X)
	right, rightField := fieldRead(test.Y)
	if right != nil && (from == nil || !m.InList(from) && !m.isRangeCopy(from)) {
		return right, rightField, test.X
	}
	return from, field, test.Y
}

// conjoined reports whether a match of the type counts only together with a
// match of another field, as in c.Type == t && c.Status == s.
func (b *body) conjoined(test *ssa.BinOp) bool {
	block := test.Block()
	if len(block.Succs) != 2 || test.Op != token.EQL || ir.BranchTo(block, 0).Cond != test {
		return false
	}
	matched, missed := block.Succs[0], block.Succs[1]
	if !slices.Contains(matched.Succs, missed) {
		return false
	}
	for _, instr := range matched.Instrs {
		switch instr := instr.(type) {
		case *ssa.Store, ssa.CallInstruction:
			return false
		case *ssa.BinOp:
			_, field, _ := b.compared(instr)
			return instr.Op == token.EQL && field.Has(Status|Reason|Message)
		}
	}
	return false
}

// keyedBy adds a search if key is the type of a condition.
func (b *body) keyedBy(at ssa.Instruction, key ssa.Value) {
	if from, field := fieldRead(key); field == Type {
		b.compares |= Type
		b.add(at, Effect{Op: Test, Type: unknown, Kind: b.KindOf(from)})
	}
}
