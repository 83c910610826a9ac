package defaults

import (
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/statuskit/statuskit/internal/model/flow"
	"github.com/statuskit/statuskit/internal/model/ir"
	"github.com/statuskit/statuskit/internal/model/library"
	"github.com/statuskit/statuskit/internal/model/object"
)

// fieldAt returns the field that a path from a pointer to an object ends in, with its struct and its tag.
func fieldAt(kind *types.Named, path flow.Path) (owner types.Type, field *types.Var, tag string) {
	dot := strings.LastIndexByte(string(path), '.')
	if kind == nil || dot < 0 {
		return nil, nil, ""
	}
	if owner = path[:dot].TypeIn(types.NewPointer(kind)); owner != nil {
		fields, _ := owner.Underlying().(*types.Struct)
		for i := 0; fields != nil && i < fields.NumFields(); i++ {
			if fields.Field(i).Name() == string(path[dot+1:]) {
				return owner, fields.Field(i).Origin(), fields.Tag(i)
			}
		}
	}
	return nil, nil, ""
}

// FilledIn returns the name of the field that a part is, if the server fills it in when it is nil.
func (f *Finder) FilledIn(part object.Part) (string, bool) {
	owner, field, _ := fieldAt(part.Kind, part.Path)
	if field == nil || library.Named(owner) == nil || !isPointer(field) {
		return "", false
	}
	return field.Name(), f.schema(field).Defaulted || slices.ContainsFunc(library.Defaults(part.Kind, library.Named(owner)), func(row library.Default) bool {
		return row.Field == field.Name() && !slices.ContainsFunc(row.If, func(sibling library.Sibling) bool { return !sibling.Applies("") })
	})
}

// Optional reports whether a value for an object of some kind comes only from pointers in the specs of
// other custom resources, which users may leave nil, and which neither a schema nor any code in view fills in.
// If at is not nil, no function on a way to it may test them for nil.
func (f *Finder) Optional(p *flow.Package, origins []flow.Origin, kind *types.Named, at ssa.Instruction) bool {
	return len(origins) > 0 && !slices.ContainsFunc(origins, func(o flow.Origin) bool {
		part := object.PartRead(p, o)
		_, field, tag := fieldAt(part.Kind, part.Path)
		return field == nil || part.Kind == kind || !part.Path.Within(flow.Spec) || library.Described(library.PathOf(field)) || !isPointer(field) ||
			!strings.Contains(tag, ",omit") || f.schema(field).Defaulted || f.schema(field).Assigned || len(p.Assignments(field)) > 0 ||
			at != nil && p.OnSomePath(at, func(hop ssa.Instruction) bool { return testsForNil(p, hop.Parent(), field) })
	})
}

// testsForNil reports whether a function compares a field with nil, or a parameter that may be it.
func testsForNil(p *flow.Package, fn *ssa.Function, field *types.Var) bool {
	mayBeField := func(o flow.Origin) bool {
		return o.Path == "" && o.Param() != nil || strings.HasSuffix(string(o.Path), "."+field.Name())
	}
	for instr := range ir.Instructions(fn) {
		if test, ok := instr.(*ssa.BinOp); ok {
			tested, _ := ir.Outcome(nil, test, true).NilTest()
			if tested != nil && types.Identical(tested.Type(), field.Type()) && slices.ContainsFunc(p.Origins(tested, "", test), mayBeField) {
				return true
			}
		}
	}
	return false
}

func isPointer(field *types.Var) bool {
	_, ok := field.Type().Underlying().(*types.Pointer)
	return ok
}
