package model

import (
	"go/token"
	"go/types"
	"slices"
	"strings"
)

// CanName reports whether the generated package can write t down.
func (k *Kind) CanName(t types.Type) bool {
	switch t := t.(type) {
	case *types.Basic:
		return t.Kind() != types.Invalid
	case *types.Pointer:
		return k.CanName(t.Elem())
	case *types.Slice:
		return k.CanName(t.Elem())
	case *types.Alias:
		return k.CanUse(t.Obj()) && t.TypeArgs().Len() == 0 || k.CanName(t.Rhs())
	case *types.Named:
		for arg := range t.TypeArgs().Types() {
			if !k.CanName(arg) {
				return false
			}
		}
		return k.CanUse(t.Obj())
	}
	return false
}

// CanUse reports whether the generated package can refer to a type by this name.
func (k *Kind) CanUse(name *types.TypeName) bool {
	return name.Exported() && k.CanImport(name.Pkg())
}

// CanImport applies Go's rule for internal packages to the generated package.
func (k *Kind) CanImport(pkg *types.Package) bool {
	i := strings.LastIndex(pkg.Path()+"/", "/internal/")
	return i < 0 || strings.HasPrefix(k.OutputPath+"/", pkg.Path()[:i+1])
}

// CanSet reports whether the generated package can get at a field, and allocate what is nil on the way.
func (k *Kind) CanSet(f *Field) bool {
	return f.Exported() && !slices.ContainsFunc(f.Pointers, func(p Pointer) bool { return !k.CanName(p.Elem) })
}

// Exported reports whether another package can read the field, and test what may be nil on the way.
func (a Access) Exported() bool { return a.Unexported() == "" }

// Unexported returns an embedded field on the way that another package would have to name and cannot, or "".
func (a Access) Unexported() string {
	names := slices.Clone(a.Selector)
	for _, p := range a.Pointers {
		names = append(names, p.Selector...)
	}
	if i := slices.IndexFunc(names, func(name string) bool { return !token.IsExported(name) }); i >= 0 {
		return names[i]
	}
	return ""
}
