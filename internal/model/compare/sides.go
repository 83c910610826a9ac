package compare

import (
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/statuskit/statuskit/internal/model/flow"
	"github.com/statuskit/statuskit/internal/model/ir"
	"github.com/statuskit/statuskit/internal/model/library"
	"github.com/statuskit/statuskit/internal/model/object"
)

// isEmpty reports whether v is an empty literal, which makes a comparison a
// test for emptiness and not for a change.
func isEmpty(v ssa.Value) bool {
	switch v := library.Unwrap(v).(type) {
	case *ssa.Const:
		return true
	case *ssa.UnOp:
		return isEmpty(v.X)
	case *ssa.Alloc:
		return len(*v.Referrers()) == 1
	}
	return false
}

// Decides reports whether an answer is returned, kept in a flag or decides a
// write, as opposed to being logged.
func (p *Package) Decides(answer ssa.Value) bool { return p.decides(answer, map[ssa.Value]bool{}) }

func (p *Package) decides(answer ssa.Value, seen map[ssa.Value]bool) bool {
	if seen[answer] {
		return false
	}
	seen[answer] = true
	isFlag := types.Identical(answer.Type().Underlying(), types.Typ[types.Bool])
	return slices.ContainsFunc(*answer.Referrers(), func(user ssa.Instruction) bool {
		switch user := user.(type) {
		case *ssa.Return:
			return !library.IsError(answer.Type())
		case *ssa.Store:
			return isFlag
		case *ssa.If:
			return slices.ContainsFunc(user.Block().Succs, p.acts)
		case *ssa.Call:
			_, builtin := user.Call.Value.(*ssa.Builtin)
			return builtin && p.decides(user, seen)
		case *ssa.UnOp, *ssa.BinOp, *ssa.Phi, *ssa.Extract:
			return !library.IsError(user.(ssa.Value).Type()) && p.decides(user.(ssa.Value), seen)
		}
		return false
	})
}

// acts reports whether the outcome of a test that leads to block does more than log or fail.
func (p *Package) acts(block *ssa.BasicBlock) bool {
	if _, chooses := block.Instrs[0].(*ssa.Phi); len(block.Preds) > 1 {
		return chooses || slices.ContainsFunc(block.Preds, func(pred *ssa.BasicBlock) bool { return len(pred.Succs) == 2 && pred != block.Idom() })
	}
	for _, instr := range block.Instrs {
		switch instr := instr.(type) {
		case *ssa.Return:
			return !p.flow.Fails(instr)
		case *ssa.If:
			return true
		case *ssa.Store:
			if element, ok := instr.Addr.(*ssa.IndexAddr); !ok || !ir.IsVariadic(element.X) {
				return true
			}
		default:
			if p.flow.Sent(instr) != 0 {
				return true
			}
		}
	}
	return false
}

// Contents returns the path from a side of a comparison to what is compared.
func Contents(side ssa.Value) flow.Path {
	if _, pointer := side.Type().Underlying().(*types.Pointer); pointer || types.IsInterface(side.Type()) && library.IsObject(side.Type()) {
		return "*"
	}
	return ""
}

// AboutObject reports whether a side of a comparison is a part of an object, or has the type of one.
func (p *Package) AboutObject(test Comparison) bool {
	return slices.ContainsFunc(test.Sides[:], func(side ssa.Value) bool {
		_, ok := object.PartOf(p.flow, side, "")
		return ok || library.Method(side.Type(), "DeepCopy") != nil
	})
}

// Changes returns the assignments inside a value that can come before at.
func (p *Package) Changes(v ssa.Value, at ssa.Instruction) []*flow.Store {
	place := p.flow.PlaceAt(v, Contents(v))
	var stores []*flow.Store
	for _, store := range p.flow.Stores(at.Parent()) {
		if store.Cause == flow.Assigned && !store.Overwritten && store.Place.Within(place) && p.flow.Reaches(store.At, at) {
			stores = append(stores, store)
		}
	}
	return stores
}
