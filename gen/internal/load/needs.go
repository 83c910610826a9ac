package load

import (
	"go/token"
	"go/types"

	"golang.org/x/mod/module"

	"github.com/statuskit/statuskit/gen/internal/model"
)

// This file refuses input for which the output would not compile. Where the
// output can do without something that it cannot refer to, it leaves that out.

// needKind reports whether a generated package can exist for c, and get at its metadata and status.
func (s *source) needKind(c *candidate) bool {
	generic, _ := c.Type.Type().(interface{ TypeParams() *types.TypeParamList })
	switch pkg := c.Type.Pkg(); {
	case pkg.Name() == "main":
		s.errorf(c.Pos, "%s is in package main, which cannot be imported", c.Name())
	case !c.CanImport(pkg):
		s.errorf(c.Pos, "%s is internal, and cannot be imported from %s", pkg.Path(), c.OutputPath)
	case generic != nil && generic.TypeParams().Len() > 0:
		s.errorf(c.Pos, "%s has type parameters; declare the kind as an instance of it", c.Name())
	case module.CheckImportPath(c.Package) != nil:
		s.errorf(c.Pos, "Go cannot import a package called %s, as import paths are ASCII; name it, as in -kinds %s=widgetstatus", c.Package, c.Name())
	default:
		return s.needField(c.Pos, "the metadata of "+c.Name(), c.Meta) && s.needField(c.Pos, "the status of "+c.Name(), c.status.access)
	}
	return false
}

// needObservedGeneration makes sure that the writer can set the field, if there is one.
func (s *source) needObservedGeneration(kind *model.Kind) {
	f := kind.Status.Struct.Field("observedGeneration")
	if f == nil || f.Basic()&types.IsInteger == 0 {
		return
	}
	// A field of an unexported type is the caller's to set.
	if named, ok := types.Unalias(f.Type).(*types.Named); kind.CanName(f.Type) || ok && named.Obj().Exported() {
		s.needField(f.Pos, f.GoName, f.Access)
		s.needType(kind, f, f.Type)
	}
}

func (s *source) needField(pos token.Position, what string, access model.Access) bool {
	name := access.Unexported()
	if name != "" {
		s.errorf(pos, "the writer must get at %s by way of the embedded field %s, which is not exported; export its type", what, name)
	}
	return name == ""
}

func (s *source) needType(kind *model.Kind, f *model.Field, t types.Type) {
	if !kind.CanName(t) {
		s.errorf(f.Pos, "the writer must set %s, and %s cannot refer to the unexported or internal type %s", f.GoName, kind.OutputPath, typeString(t))
	}
}
