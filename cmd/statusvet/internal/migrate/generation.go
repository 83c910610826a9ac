package migrate

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/statuskit/statuskit/cmd/statusvet/internal/load"
	"github.com/statuskit/statuskit/internal/model/ir"
)

const observedGeneration = "ObservedGeneration"

// generationField returns status.observedGeneration of kind, or nil.
func generationField(kind *types.Named) *types.Var {
	status, _, _ := types.LookupFieldOrMethod(kind, false, nil, "Status")
	if status == nil {
		return nil
	}
	object, _, _ := types.LookupFieldOrMethod(status.Type(), false, nil, observedGeneration)
	field, _ := object.(*types.Var)
	return field
}

func generationFieldsUsed(source *load.Source) []*types.Var {
	var fields []*types.Var
	for name, object := range source.Info.Uses {
		if field, ok := object.(*types.Var); ok && name.Name == observedGeneration && field.IsField() {
			if slices.ContainsFunc(source.Files, func(file *ast.File) bool {
				return file.FileStart <= name.Pos() && name.Pos() < file.FileEnd && !ast.IsGenerated(file)
			}) {
				fields = append(fields, field)
			}
		}
	}
	return fields
}

// stampsBefore reports whether field is set to an object's generation on every
// way to write. If not, the field may mean "last reconciled with success", a
// meaning that Apply would take from it.
func (f *graph) stampsBefore(write ssa.Instruction, field *types.Var) bool {
	s := stamps{graph: f, field: field, always: map[*ssa.Function]bool{}, entered: map[*ssa.Function]bool{}}
	return s.before(write)
}

type stamps struct {
	*graph
	field   *types.Var
	always  map[*ssa.Function]bool // whether a call of it always stamps
	entered map[*ssa.Function]bool // whether its callers are accounted for
}

func (s *stamps) before(then ssa.Instruction) bool {
	fn := then.Parent()
	if s.within(then) || s.entered[fn] {
		return true
	}
	s.entered[fn] = true
	if fn.Parent() != nil && len(*fn.Referrers()) == 1 {
		return s.before((*fn.Referrers())[0]) // where the closure is made
	}
	callers := s.callers[fn]
	return len(callers) > 0 && !slices.ContainsFunc(callers, func(call ssa.CallInstruction) bool { return !s.before(call) })
}

// within reports whether no way from the start of then's function to it lacks a stamp.
func (s *stamps) within(then ssa.Instruction) bool {
	seen := map[*ssa.BasicBlock]bool{}
	var stamped func(block *ssa.BasicBlock, upTo int) bool
	stamped = func(block *ssa.BasicBlock, upTo int) bool {
		if slices.ContainsFunc(block.Instrs[:upTo], s.isStamp) {
			return true
		}
		for _, previous := range block.Preds {
			if seen[previous] || s.foundEqual(previous, block) {
				continue
			}
			if seen[previous] = true; !stamped(previous, len(previous.Instrs)) {
				return false
			}
		}
		return len(block.Preds) > 0
	}
	return stamped(then.Block(), slices.Index(then.Block().Instrs, then))
}

// foundEqual reports whether control passes from one block to the next because
// the field already holds the generation.
func (s *stamps) foundEqual(from, to *ssa.BasicBlock) bool {
	branch, ok := from.Instrs[len(from.Instrs)-1].(*ssa.If)
	if !ok {
		return false
	}
	test, ok := branch.Cond.(*ssa.BinOp)
	if !ok || test.Op != token.EQL && test.Op != token.NEQ || (test.Op == token.EQL) != (from.Succs[0] == to) {
		return false
	}
	return loadedField(test.X) == s.field && s.isGeneration(test.Y) || loadedField(test.Y) == s.field && s.isGeneration(test.X)
}

func (s *stamps) isStamp(instruction ssa.Instruction) bool {
	switch i := instruction.(type) {
	case *ssa.Store:
		address, ok := i.Addr.(*ssa.FieldAddr)
		return ok && fieldOf(address) == s.field && s.isGeneration(i.Val)
	case *ssa.Call:
		callees := s.callees[i]
		return len(callees) > 0 && !slices.ContainsFunc(callees, func(call ir.Call) bool { return !s.alwaysStamps(call.Body) })
	}
	return false
}

func (s *stamps) alwaysStamps(fn *ssa.Function) bool {
	if _, known := s.always[fn]; !known {
		s.always[fn] = false // for a recursive call
		exits := ir.Returns(fn)
		s.always[fn] = len(exits) > 0 && !slices.ContainsFunc(exits, func(exit *ssa.Return) bool { return !s.within(exit) })
	}
	return s.always[fn]
}

// isGeneration reports whether v always comes from some metadata.generation.
func (s *stamps) isGeneration(v ssa.Value) bool {
	read := func(v ssa.Value) bool {
		return v != nil && strings.HasSuffix(string(s.PlaceOf(v).Path), ".ObjectMeta.Generation")
	}
	sources := func(n node) []node {
		if read(n.value) {
			return nil
		}
		return s.from[n]
	}
	return !slices.ContainsFunc(reachable(node{value: v}, sources), func(n node) bool { return !read(n.value) && len(s.from[n]) == 0 })
}

func loadedField(v ssa.Value) *types.Var {
	if load, ok := v.(*ssa.UnOp); ok {
		if address, ok := load.X.(*ssa.FieldAddr); ok {
			return fieldOf(address)
		}
	}
	return nil
}
