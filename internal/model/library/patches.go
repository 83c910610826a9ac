package library

import "golang.org/x/tools/go/ssa"

// Paths into a client.Patch. They name no real fields: the tables model a merge
// patch as having them, so that it is followed like any other value.
const (
	// PatchBase leads to the object that the patch is the difference from.
	PatchBase = "*.base"
	// PatchUnlocked is set in a JSON merge patch that carries no resourceVersion.
	PatchUnlocked = "*.unlocked"
)

const (
	mergeFrom            = RuntimeClient + ".MergeFrom"
	mergeFromWithOptions = RuntimeClient + ".MergeFromWithOptions"
	strategicMergeFrom   = RuntimeClient + ".StrategicMergeFrom"
)

// BaseOf returns the object that a call makes a patch against, or nil.
func BaseOf(call *ssa.CallCommon) ssa.Value {
	switch CalleeName(call) {
	case mergeFrom, mergeFromWithOptions, strategicMergeFrom:
		return call.Args[0]
	}
	return nil
}

// TakesNoOptions reports whether a call is of MergeFrom, which cannot be given a lock.
func TakesNoOptions(call *ssa.CallCommon) bool { return CalleeName(call) == mergeFrom }

// patchTransfers describes a call that has a BaseOf. The lock is the only option
// that there is, and a strategic patch merges lists by their keys.
func patchTransfers(call *ssa.CallCommon) []Transfer {
	made := []Transfer{fresh, returns(PatchBase, 0, "")}
	_, noOptions := call.Args[len(call.Args)-1].(*ssa.Const)
	if TakesNoOptions(call) || CalleeName(call) == mergeFromWithOptions && noOptions {
		made = append(made, returns(PatchUnlocked, Mixed, ""))
	}
	return made
}
