package library

import "golang.org/x/tools/go/ssa"

// Paths into a client.Patch, or into the bytes of one. They name no real fields: the tables
// model a merge patch as having them, so that it is followed like any other value.
const (
	// PatchBase leads to the object that the patch is the difference from.
	PatchBase = "*.patch-base"
	// PatchUnlocked is set in a JSON merge patch that carries no resourceVersion.
	PatchUnlocked = "*.unlocked"
	// PatchUnlockedAtomic is also set in a strategic one, which replaces the lists that have no key.
	PatchUnlockedAtomic = "*.atomic"
	// Encoded leads from JSON text to what was marshalled, and from a difference to its new side.
	Encoded = "*.encoded"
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
	if _, noOptions := call.Args[len(call.Args)-1].(*ssa.Const); !noOptions && !TakesNoOptions(call) {
		return made
	}
	if CalleeName(call) != strategicMergeFrom {
		made = append(made, returns(PatchUnlocked, Mixed, ""))
	}
	return append(made, returns(PatchUnlockedAtomic, Mixed, ""))
}

// difference describes a function that makes a merge patch of two JSON texts.
var difference = []Transfer{
	returns("", Mixed, ""), returns(PatchBase, 0, Encoded), returns(Encoded, 1, Encoded),
	returns(PatchUnlocked, Mixed, ""), returns(PatchUnlockedAtomic, Mixed, ""),
}

// MergeData returns the bytes of a JSON merge patch that the caller has put together, or nil.
func (c Call) MergeData() ssa.Value {
	patchType, data := c.Patch, c.data
	if raw, ok := Unwrap(c.Patch).(*ssa.Call); ok && CalleeName(&raw.Call) == RuntimeClient+".RawPatch" {
		patchType, data = raw.Call.Args[0], raw.Call.Args[1]
	}
	if name, _ := StringConstant(patchType); name != "application/merge-patch+json" {
		return nil
	}
	return data
}
