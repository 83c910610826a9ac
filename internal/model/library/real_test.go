package library

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"strings"
	"testing"

	"golang.org/x/tools/go/packages"
)

// realLibraries type-checks the declarations of the packages that testdata/libraries
// imports, when they are asked for. Nothing is compiled.
type realLibraries struct {
	t       *testing.T
	fset    *token.FileSet
	listed  map[string]*packages.Package
	checked map[*packages.Package]*types.Package
}

func loadLibraries(t *testing.T) *realLibraries {
	config := &packages.Config{Mode: packages.NeedName | packages.NeedFiles | packages.NeedImports | packages.NeedDeps, Dir: "../../../testdata/libraries"}
	roots, err := packages.Load(config, "./tables")
	must(t, err)
	if packages.PrintErrors(roots) > 0 {
		t.Fatal("the libraries cannot be listed")
	}
	l := &realLibraries{t, token.NewFileSet(), map[string]*packages.Package{}, map[*packages.Package]*types.Package{}}
	for pkg := range packages.Postorder(roots) {
		l.listed[pkg.PkgPath] = pkg
	}
	return l
}

type importerFunc func(path string) (*types.Package, error)

func (f importerFunc) Import(path string) (*types.Package, error) { return f(path) }

func (l *realLibraries) check(pkg *packages.Package) *types.Package {
	if pkg.PkgPath == "unsafe" {
		return types.Unsafe
	}
	if l.checked[pkg] == nil {
		var files []*ast.File
		for _, name := range pkg.GoFiles {
			file, err := parser.ParseFile(l.fset, name, nil, parser.SkipObjectResolution)
			must(l.t, err)
			files = append(files, file)
		}
		config := types.Config{
			IgnoreFuncBodies: true, FakeImportC: true,
			Importer: importerFunc(func(path string) (*types.Package, error) { return l.check(pkg.Imports[path]), nil }),
			Error:    func(error) {}, // only cgo's names are missing, and a row that needs one is not found
		}
		l.checked[pkg], _ = config.Check(pkg.PkgPath, l.fset, files, nil)
	}
	return l.checked[pkg]
}

// lookup returns what a key such as "path.Func" or "path.Type.Member" names, or nil.
func (l *realLibraries) lookup(key string) types.Object {
	slash := strings.LastIndexByte(key, '/') + 1
	names := strings.Split(key[slash:], ".")
	if len(names) > 2 && l.listed[key[:slash]+names[0]+"."+names[1]] != nil { // a path such as yaml.v3
		names = append([]string{names[0] + "." + names[1]}, names[2:]...)
	}
	listed := l.listed[key[:slash]+names[0]]
	if listed == nil || len(names) < 2 {
		return nil
	}
	pkg := l.check(listed)
	object := pkg.Scope().Lookup(names[1])
	if object != nil && len(names) == 3 {
		object, _, _ = types.LookupFieldOrMethod(object.Type(), true, pkg, names[2])
	}
	return object
}

// arguments returns the types of a function's arguments, the receiver first.
func arguments(object types.Object) (args []types.Type) {
	signature, ok := object.Type().Underlying().(*types.Signature)
	if !ok {
		return nil
	}
	if signature.Recv() != nil {
		args = append(args, signature.Recv().Type())
	}
	for param := range signature.Params().Variables() {
		args = append(args, param.Type())
	}
	return args
}
