package rewrite

import (
	"go/ast"
	"go/types"
	"slices"
	"strconv"

	"golang.org/x/tools/go/packages"

	"github.com/statuskit/statuskit/internal/codemod"
)

// rename gives a meaningless name to all whose name means nothing at run time.
// Equal names stay equal, so shadowing and method sets are as they were.
func rename(p *program) {
	fixed := fixedNames(p.pkgs)
	names := map[string]string{}
	for _, pkg := range p.pkgs {
		for _, file := range slices.DeleteFunc(slices.Clone(pkg.Syntax), ast.IsGenerated) {
			for node := range ast.Preorder(file) {
				id, ok := node.(*ast.Ident)
				if !ok || id == file.Name || !fixed.allow(id, pkg.TypesInfo.ObjectOf(id)) {
					continue
				}
				if names[id.Name] == "" {
					names[id.Name] = map[bool]string{false: "n_", true: "N_"}[id.IsExported()] + strconv.Itoa(len(names))
				}
				p.Replace(id, codemod.Literal(names[id.Name]))
			}
		}
	}
}

// fixed holds what cannot be renamed.
type fixed struct {
	own       map[*types.Package]bool
	methods   map[string]bool       // that a library may call through an interface
	generated map[types.Object]bool // all that generated code mentions
}

func fixedNames(pkgs []*packages.Package) fixed {
	f := fixed{map[*types.Package]bool{}, map[string]bool{"Error": true, "Unwrap": true, "Is": true, "As": true, "String": true}, map[types.Object]bool{}}
	for _, pkg := range pkgs {
		f.own[pkg.Types] = true
	}
	seen := map[*types.Package]bool{}
	for _, pkg := range pkgs {
		f.addMethods(pkg.Types, seen)
		for _, file := range pkg.Syntax {
			if ast.IsGenerated(file) {
				f.addGenerated(file, pkg.TypesInfo)
			}
		}
	}
	return f
}

func (f fixed) addMethods(pkg *types.Package, seen map[*types.Package]bool) {
	if seen[pkg] {
		return
	}
	seen[pkg] = true
	for _, imported := range pkg.Imports() {
		f.addMethods(imported, seen)
	}
	for _, name := range pkg.Scope().Names() {
		if t, ok := pkg.Scope().Lookup(name).(*types.TypeName); ok && !f.own[pkg] {
			for method := range types.NewMethodSet(t.Type()).Methods() {
				f.methods[method.Obj().Name()] = f.methods[method.Obj().Name()] || method.Obj().Exported()
			}
		}
	}
}

func (f fixed) addGenerated(file *ast.File, info *types.Info) {
	for node := range ast.Preorder(file) {
		if id, ok := node.(*ast.Ident); ok && info.ObjectOf(id) != nil {
			obj := info.ObjectOf(id)
			f.generated[obj] = true
			f.methods[id.Name] = f.methods[id.Name] || isMethod(obj)
		}
	}
}

// allow reports whether id can be renamed. The variable of a type switch has no object.
func (f fixed) allow(id *ast.Ident, obj types.Object) bool {
	// The methods of generated clients and deep copies are a convention that tools go by.
	conventional := []string{"_", "main", "init", "DeepCopy", "DeepCopyInto", "UpdateStatus", "ApplyStatus"}
	if slices.Contains(conventional, id.Name) || obj != nil && !f.own[obj.Pkg()] || f.generated[obj] {
		return false
	}
	switch obj := obj.(type) {
	case *types.PkgName:
		return false
	case *types.TypeName:
		return !isAPIType(obj.Type())
	case *types.Func:
		return !isMethod(obj) || !f.methods[obj.Name()]
	case *types.Var:
		if obj.Embedded() {
			return f.allow(id, embeddedName(obj.Type()))
		}
		return !obj.IsField() || !obj.Exported() // JSON and reflection see an exported field
	}
	return true
}

func isMethod(obj types.Object) bool {
	fn, ok := obj.(*types.Func)
	return ok && fn.Signature().Recv() != nil
}

// isAPIType reports whether t is a kind, which is known to the server by its name.
func isAPIType(t types.Type) bool { return is[*types.Struct](t.Underlying()) && isObject(t) }

func embeddedName(t types.Type) types.Object {
	if pointer, ok := t.(*types.Pointer); ok {
		t = pointer.Elem()
	}
	if basic, ok := t.(*types.Basic); ok {
		return types.Universe.Lookup(basic.Name())
	}
	return t.(interface{ Obj() *types.TypeName }).Obj()
}
