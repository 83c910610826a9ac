package load

import (
	"errors"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"slices"
	"strconv"
	"strings"

	"github.com/statuskit/statuskit/gen/internal/model"
)

// findApplyConfigurations gives each kind the package with its constructor, as
// applyconfiguration-gen and controller-gen write it:
//
//	func Widget(name, namespace string) *WidgetApplyConfiguration {
//		...
//		b.WithAPIVersion("example.com/v1")
func (cfg Config) findApplyConfigurations(kinds []*model.Kind) error {
	fset := token.NewFileSet()
	pkgs, err := cfg.list(fset, cfg.ApplyConfigurations)
	if err != nil {
		return err
	}
	type key struct{ apiVersion, kind string }
	found := map[key]*model.ApplyConfiguration{}
	structs := map[string]*ast.StructType{} // by import path and name
	for _, pkg := range pkgs {
		for _, name := range pkg.GoFiles {
			file, err := parser.ParseFile(fset, name, nil, parser.SkipObjectResolution)
			if err != nil {
				return err
			}
			for node := range ast.Preorder(file) {
				switch node := node.(type) {
				case *ast.TypeSpec:
					structs[pkg.PkgPath+"."+node.Name.Name], _ = node.Type.(*ast.StructType)
				case *ast.FuncDecl:
					if isConstructor(node) {
						found[key{apiVersionIn(node), node.Name.Name}] = &model.ApplyConfiguration{
							Package: types.NewPackage(pkg.PkgPath, pkg.Name), Namespaced: node.Type.Params.NumFields() == 2,
						}
					}
				}
			}
		}
	}
	var errs []error
	for _, kind := range kinds {
		ac := found[key{kind.APIVersion(), kind.Name()}]
		switch kind.ApplyConfiguration = ac; {
		case ac == nil:
			errs = append(errs, model.Errorf(kind.Pos, "%s has no apply configuration for %s of %s; generate it, or leave the kind out with -kinds",
				strings.Join(cfg.ApplyConfigurations, ","), kind.Name(), kind.APIVersion()))
		case !kind.CanImport(ac.Package):
			errs = append(errs, model.Errorf(kind.Pos, "%s is internal, and cannot be imported from %s", ac.Package.Path(), kind.OutputPath))
		case lacks(structs[ac.Package.Path()+"."+kind.Name()+"ApplyConfiguration"], kind.Status.GoName):
			errs = append(errs, model.Errorf(kind.Status.Pos, "the apply configuration for %s in %s has no field %s; generate it again",
				kind.Name(), ac.Package.Path(), kind.Status.GoName))
		}
	}
	return errors.Join(errs...)
}

// lacks reports whether an apply configuration has neither the field nor an embedded struct that may hold it.
func lacks(config *ast.StructType, name string) bool {
	return config != nil && !slices.ContainsFunc(config.Fields.List, func(f *ast.Field) bool {
		if len(f.Names) == 0 {
			return !strings.HasSuffix(lastName(f.Type), "MetaApplyConfiguration")
		}
		return slices.ContainsFunc(f.Names, func(id *ast.Ident) bool { return id.Name == name })
	})
}

func isConstructor(fn *ast.FuncDecl) bool {
	return fn.Recv == nil && fn.Body != nil && fn.Type.Results.NumFields() == 1 &&
		types.ExprString(fn.Type.Results.List[0].Type) == "*"+fn.Name.Name+"ApplyConfiguration"
}

func apiVersionIn(fn *ast.FuncDecl) string {
	for node := range ast.Preorder(fn.Body) {
		if call, ok := node.(*ast.CallExpr); ok && len(call.Args) == 1 && strings.HasSuffix(types.ExprString(call.Fun), ".WithAPIVersion") {
			if value, err := strconv.Unquote(types.ExprString(call.Args[0])); err == nil {
				return value
			}
		}
	}
	return ""
}
