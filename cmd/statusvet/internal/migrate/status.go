package migrate

import (
	"go/token"
	"go/types"
	"regexp"
	"slices"

	"golang.org/x/tools/go/ssa"
)

// statusUses says what the code does with the status of one object.
type statusUses struct {
	touched bool              // it may be read
	copies  []ssa.Instruction // it is copied here, with the object
	changes []ssa.Instruction // it is changed here
	unknown []ssa.Instruction // here the object goes where anything may happen to it
}

// readOnly matches the names of functions that are trusted to change no argument.
var readOnly = regexp.MustCompile(`^(DeepCopy|DeepEqual|Equal|String|Get|Is|Has|Find|len$|cap$)`)

func (f *flow) statusUses(object ssa.Value) statusUses {
	var uses statusUses
	for _, alias := range f.aliases(object) {
		for _, use := range *alias.Referrers() {
			switch use := use.(type) {
			case *ssa.FieldAddr:
				if field := fieldOf(use); field != nil && field.Name() == "Status" {
					uses.touched = true
					uses.changes = append(uses.changes, f.changesThrough(use)...)
				}
			case *ssa.UnOp: // *object copies the status too
				uses.touched = true
			case ssa.CallInstruction:
				callee := calleeOf(use)
				inLibrary := callee != nil && !f.analysed[callee.Pkg()]
				switch {
				case isCopy(use):
					uses.copies = append(uses.copies, use)
				case len(f.callees[use]) > 0 || inLibrary:
				case readOnly.MatchString(calleeName(use)):
					uses.touched = true
				default:
					uses.touched, uses.unknown = true, append(uses.unknown, use)
				}
			}
		}
	}
	return uses
}

func isCopy(call ssa.CallInstruction) bool {
	return calleeName(call) == "DeepCopy" || calleeName(call) == "DeepCopyObject"
}

// changesThrough returns the instructions that change what address reaches.
func (f *flow) changesThrough(address ssa.Value) []ssa.Instruction {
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
				switch name := calleeName(use); {
				case len(f.callees[use]) > 0 || name == "DeepCopy":
				case name == "" || readOnly.MatchString(name):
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
func firstBefore(events []ssa.Instruction, then ssa.Instruction) (token.Pos, bool) {
	i := slices.IndexFunc(events, func(e ssa.Instruction) bool { return e.Parent() != then.Parent() || precedes(e, then) })
	if i < 0 {
		return token.NoPos, false
	}
	return events[i].Pos(), true
}
