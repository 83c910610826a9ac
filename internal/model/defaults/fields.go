package defaults

import (
	"go/types"
	"slices"
	"strings"

	"github.com/statuskit/statuskit/internal/model/flow"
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

// Optional returns the field that a part is, if that is a pointer in a custom resource's
// spec which users may leave nil, and which neither its schema nor its package fills in.
func (f *Finder) Optional(part object.Part) *types.Var {
	_, field, tag := fieldAt(part.Kind, part.Path)
	if field == nil || !part.Path.Within(flow.Spec) || library.Described(library.PathOf(field)) || !isPointer(field) || !strings.Contains(tag, ",omit") {
		return nil
	}
	if markers := f.schema(field); markers.Defaulted || markers.Assigned {
		return nil
	}
	return field
}

func isPointer(field *types.Var) bool {
	_, ok := field.Type().Underlying().(*types.Pointer)
	return ok
}
