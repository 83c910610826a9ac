package library

import (
	"slices"

	"golang.org/x/tools/go/ssa"
)

// carried returns the element that a load takes from a slice literal which is only
// ever indexed and read, or else the load:
//
//	both := []*Widget{a, b} // both[1] is b
func carried(load *ssa.UnOp) ssa.Value {
	element, ok := load.X.(*ssa.IndexAddr)
	if !ok {
		return load
	}
	index, fixed := element.Index.(*ssa.Const)
	list, ok := element.X.(*ssa.Slice)
	if !fixed || !ok || list.Low != nil || !usedOnlyBy(list, func(at *ssa.IndexAddr) bool { return usedOnlyBy(at, func(*ssa.UnOp) bool { return true }) }) {
		return load
	}
	array, ok := list.X.(*ssa.Alloc)
	if !ok {
		return load
	}
	var values []ssa.Value
	if usedOnlyBy(array, func(user ssa.Instruction) bool {
		at, ok := user.(*ssa.IndexAddr)
		if !ok {
			return user == list
		}
		i, fixed := at.Index.(*ssa.Const)
		if fixed && i.Int64() == index.Int64() {
			values = append(values, storedAt(at)...)
		}
		return fixed && at.Block() == list.Block() && usedOnlyBy(at, func(store *ssa.Store) bool { return store.Addr == at })
	}) && len(values) == 1 {
		return values[0]
	}
	return load
}

// usedOnlyBy reports whether each user of v is an I that passes a test.
func usedOnlyBy[I ssa.Instruction](v ssa.Value, test func(I) bool) bool {
	return !slices.ContainsFunc(*v.Referrers(), func(user ssa.Instruction) bool {
		instr, ok := user.(I)
		return !ok || !test(instr)
	})
}
