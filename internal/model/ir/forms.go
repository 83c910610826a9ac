package ir

import (
	"go/token"
	"slices"

	"golang.org/x/tools/go/ssa"
)

// IsLoopIndex reports whether v counts the rounds of a loop, as i does in
// "for i := range list" and in "for i := 0; i < n; i++".
func IsLoopIndex(v ssa.Value) bool {
	if next, ok := v.(*ssa.BinOp); ok && next.Op == token.ADD {
		v = next.X
	}
	phi, ok := v.(*ssa.Phi)
	if !ok {
		return false
	}
	loops := false
	for i, edge := range phi.Edges {
		if phi.Block().Dominates(phi.Block().Preds[i]) {
			next, ok := edge.(*ssa.BinOp)
			if loops = ok && next.Op == token.ADD && next.X == phi && isConst(next.Y); !loops {
				return false
			}
		} else if !isConst(edge) {
			return false
		}
	}
	return loops
}

func isConst(v ssa.Value) bool {
	_, ok := v.(*ssa.Const)
	return ok
}

// IsTemporary reports whether v is memory that is only filled field by field and
// then used once, as that of a struct literal is.
func IsTemporary(v ssa.Value) bool {
	variable, ok := v.(*ssa.Alloc)
	if !ok {
		return false
	}
	uses := 0
	for _, user := range *variable.Referrers() {
		if store, ok := user.(*ssa.Store); ok && store.Addr == v {
			return false
		}
		if field, ok := user.(*ssa.FieldAddr); !ok || !isOnlyFilled(field) {
			uses++
		}
	}
	return uses == 1
}

func isOnlyFilled(address *ssa.FieldAddr) bool {
	return !slices.ContainsFunc(*address.Referrers(), func(user ssa.Instruction) bool {
		if inner, ok := user.(*ssa.FieldAddr); ok {
			return !isOnlyFilled(inner)
		}
		store, ok := user.(*ssa.Store)
		return !ok || store.Addr != address
	})
}

// IsVariadic reports whether v is the array that holds the variadic arguments of a call.
func IsVariadic(v ssa.Value) bool {
	array, ok := v.(*ssa.Alloc)
	return ok && slices.ContainsFunc(*array.Referrers(), func(user ssa.Instruction) bool {
		slice, ok := user.(*ssa.Slice)
		if !ok || len(*slice.Referrers()) != 1 {
			return false
		}
		site, ok := (*slice.Referrers())[0].(ssa.CallInstruction)
		return ok && site.Common().Signature().Variadic() && site.Common().Args[len(site.Common().Args)-1] == slice
	})
}
