package load

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strconv"

	"sigs.k8s.io/controller-tools/pkg/loader"
)

// groupVersion reads the package's markers, and for what they leave open, the
// variable or constant that it registers its types with. It works on syntax,
// because the type checker loads only the packages that types refer to.
func (s *source) groupVersion(pkg *loader.Package) (group, version string, groupKnown bool) {
	values := s.packageMarkers(pkg.Types)
	group, groupKnown = values.Get("groupName").(string)
	version, _ = values.Get("versionName").(string)

	for _, name := range []string{"GroupVersion", "SchemeGroupVersion"} {
		file, value := initializer(pkg, name)
		literal, ok := value.(*ast.CompositeLit)
		if !ok {
			continue
		}
		for _, element := range literal.Elts {
			switch pair, ok := element.(*ast.KeyValueExpr); {
			case !ok:
			case types.ExprString(pair.Key) == "Group" && !groupKnown:
				group, groupKnown = stringValue(pkg, file, pair.Value, 0)
			case types.ExprString(pair.Key) == "Version" && version == "":
				version, _ = stringValue(pkg, file, pair.Value, 0)
			}
		}
	}
	if !groupKnown {
		group, groupKnown = stringValue(pkg, nil, ast.NewIdent("GroupName"), 0)
	}
	return group, cmp.Or(version, pkg.Name), groupKnown
}

// initializer returns the expression that a package's variable or constant is declared with.
func initializer(pkg *loader.Package, name string) (*ast.File, ast.Expr) {
	pkg.NeedSyntax()
	for _, file := range pkg.Syntax {
		for _, decl := range file.Decls {
			decl, ok := decl.(*ast.GenDecl)
			if !ok || decl.Tok != token.VAR && decl.Tok != token.CONST {
				continue
			}
			for _, spec := range decl.Specs {
				spec := spec.(*ast.ValueSpec)
				if i := slices.IndexFunc(spec.Names, func(id *ast.Ident) bool { return id.Name == name }); i >= 0 && i < len(spec.Values) {
					return file, spec.Values[i]
				}
			}
		}
	}
	return nil, nil
}

// stringValue evaluates literals, names and sums of them.
func stringValue(pkg *loader.Package, file *ast.File, expr ast.Expr, depth int) (string, bool) {
	if depth > 10 { // a declaration that refers to itself
		return "", false
	}
	switch expr := expr.(type) {
	case *ast.BasicLit:
		value, err := strconv.Unquote(expr.Value)
		return value, err == nil
	case *ast.Ident:
		file, value := initializer(pkg, expr.Name)
		return stringValue(pkg, file, value, depth+1)
	case *ast.BinaryExpr:
		left, leftKnown := stringValue(pkg, file, expr.X, depth+1)
		right, rightKnown := stringValue(pkg, file, expr.Y, depth+1)
		if leftKnown && rightKnown {
			return left + right, true
		}
	case *ast.SelectorExpr:
		for _, spec := range file.Imports {
			path, _ := strconv.Unquote(spec.Path.Value)
			imported := pkg.Imports()[path]
			if imported != nil && types.ExprString(expr.X) == cmp.Or(spec.Name, ast.NewIdent(imported.Name)).Name {
				return stringValue(imported, nil, expr.Sel, depth+1)
			}
		}
	}
	return "", false
}
