package migrate

import (
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/statuskit/statuskit/internal/model/library"
)

// statusUses says what the code does with the status of one object.
type statusUses struct {
	touched bool              // it may be read
	copies  []ssa.Instruction // it is copied here, with the object
	changes []ssa.Instruction // it is changed here
	unknown []ssa.Instruction // here the object goes where anything may happen to it
}

func (f *graph) statusUses(object ssa.Value) statusUses {
	var uses statusUses
	for _, alias := range f.aliases(object) {
		for _, use := range *alias.Referrers() {
			switch use := use.(type) {
			case *ssa.FieldAddr:
				if fieldOf(use).Name() == "Status" {
					uses.touched = true
					uses.changes = append(uses.changes, f.changesThrough(use)...)
				}
			case *ssa.UnOp: // *object copies the status too
				uses.touched = true
			case ssa.CallInstruction:
				callee := library.Callee(use.Common())
				inLibrary := callee != nil && !f.analysed[callee.Pkg()]
				switch {
				case library.IsDeepCopy(use.Common()):
					uses.copies = append(uses.copies, use)
				case len(f.callees[use]) > 0 || inLibrary:
				case f.OnlyReads(use, alias):
					uses.touched = true
				default:
					uses.touched, uses.unknown = true, append(uses.unknown, use)
				}
			}
		}
	}
	return uses
}

// changesThrough returns the instructions that change what address reaches.
func (f *graph) changesThrough(address ssa.Value) []ssa.Instruction {
	var changes []ssa.Instruction
	reachable(node{value: address}, func(n node) []node {
		var next []node
		if n.value == nil || n.value.Referrers() == nil || !refers(n.value.Type()) {
			return nil
		}
		for _, use := range *n.value.Referrers() {
			switch use := use.(type) {
			case *ssa.Store:
				if use.Addr == n.value {
					changes = append(changes, use)
				}
			case *ssa.MapUpdate:
				changes = append(changes, use)
			case *ssa.FieldAddr, *ssa.IndexAddr, *ssa.UnOp, *ssa.Slice, *ssa.Lookup:
				next = append(next, node{value: use.(ssa.Value)})
			case *ssa.Call:
				switch {
				case len(f.callees[use]) > 0 || library.IsDeepCopy(&use.Call):
				case f.OnlyReads(use, n.value) || library.CallsBuiltin(use, "append"):
					next = append(next, node{value: use}) // such as a pointer to a condition that it found
				default:
					changes = append(changes, use)
				}
			}
		}
		for _, alias := range f.aliases(n.value) {
			next = append(next, node{value: alias})
		}
		return next
	})
	return changes
}

func refers(t types.Type) bool {
	switch t.Underlying().(type) {
	case *types.Pointer, *types.Slice, *types.Map:
		return true
	}
	return false
}

// firstBefore returns where the first of events lies that may happen before then.
func (f *graph) firstBefore(events []ssa.Instruction, then ssa.Instruction) (token.Pos, bool) {
	i := slices.IndexFunc(events, func(e ssa.Instruction) bool { return e.Parent() != then.Parent() || f.Reaches(e, then) })
	if i < 0 {
		return token.NoPos, false
	}
	return events[i].Pos(), true
}
