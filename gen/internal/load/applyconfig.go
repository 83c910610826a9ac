package load

import (
	"errors"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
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
	for _, pkg := range pkgs {
		for _, name := range pkg.GoFiles {
			file, err := parser.ParseFile(fset, name, nil, parser.SkipObjectResolution)
			if err != nil {
				return err
			}
			for _, decl := range file.Decls {
				if fn, ok := decl.(*ast.FuncDecl); ok && isConstructor(fn) {
					found[key{apiVersionIn(fn), fn.Name.Name}] = &model.ApplyConfiguration{
						Package: types.NewPackage(pkg.PkgPath, pkg.Name), Namespaced: fn.Type.Params.NumFields() == 2,
					}
				}
			}
		}
	}
	var errs []error
	for _, kind := range kinds {
		if kind.ApplyConfiguration = found[key{kind.APIVersion(), kind.Name()}]; kind.ApplyConfiguration == nil {
			errs = append(errs, model.Errorf(kind.Pos, "%s has no apply configuration for %s of %s; generate it, or leave the kind out with -kinds",
				strings.Join(cfg.ApplyConfigurations, ","), kind.Name(), kind.APIVersion()))
		}
	}
	return errors.Join(errs...)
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
