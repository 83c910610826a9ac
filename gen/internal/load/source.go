package load

import (
	"errors"
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/packages"
	"sigs.k8s.io/controller-tools/pkg/loader"
	"sigs.k8s.io/controller-tools/pkg/markers"

	"github.com/statuskit/statuskit/gen/internal/model"
)

// source gives access to loaded packages and their markers, and collects errors.
type source struct {
	fset       *token.FileSet
	checker    *loader.TypeChecker
	collector  *markers.Collector
	markerDirs []string

	packages map[*types.Package]*loader.Package
	indexed  map[*loader.Package]bool
	schema   map[token.Pos]markers.MarkerValues // by the position of a type's or field's name
	ours     map[token.Pos][]placed             // likewise
	specs    map[token.Pos]*ast.TypeSpec        // likewise
	errs     []string
}

func newSource(fset *token.FileSet, markerDirs []string) (*source, error) {
	registry, err := newRegistry()
	return &source{
		fset:       fset,
		checker:    &loader.TypeChecker{NodeFilters: []loader.NodeFilter{serialized}},
		collector:  &markers.Collector{Registry: registry},
		markerDirs: markerDirs,
		packages:   map[*types.Package]*loader.Package{},
		indexed:    map[*loader.Package]bool{},
		schema:     map[token.Pos]markers.MarkerValues{},
		specs:      map[token.Pos]*ast.TypeSpec{},
		ours:       map[token.Pos][]placed{},
	}, err
}

func (s *source) errorf(pos token.Position, format string, args ...any) {
	s.add(model.Errorf(pos, format, args...).Error())
}

// add drops repeats, which come of kinds that share a type.
func (s *source) add(message string) {
	if !slices.Contains(s.errs, message) {
		s.errs = append(s.errs, message)
	}
}

func (s *source) err() error {
	var errs []error
	for _, message := range s.errs {
		errs = append(errs, errors.New(message))
	}
	return errors.Join(errs...)
}

// parse reports whether pkg is free of syntax errors.
func (s *source) parse(pkg *loader.Package) bool {
	pkg.NeedSyntax()
	return s.reportSyntax(pkg)
}

// reportSyntax reports pkg's first syntax error, as the rest tend to follow from it.
func (s *source) reportSyntax(pkg *loader.Package) (ok bool) {
	i := slices.IndexFunc(pkg.Errors, func(e packages.Error) bool { return e.Kind == packages.ParseError })
	if i >= 0 {
		s.add(pkg.Errors[i].Error())
	}
	return i < 0
}

// check type-checks the declarations in pkg and in what its types refer to.
// Type errors are expected, since most imports stay unloaded.
func (s *source) check(pkg *loader.Package) bool {
	if !s.parse(pkg) {
		return false
	}
	s.checker.Check(pkg)
	ok := true
	var register func(*loader.Package)
	register = func(pkg *loader.Package) {
		if pkg.TypesInfo == nil || s.packages[pkg.Types] != nil {
			return
		}
		s.packages[pkg.Types] = pkg
		ok = s.reportSyntax(pkg) && ok
		for _, imported := range pkg.Imports() {
			register(imported)
		}
	}
	register(pkg)
	return ok
}

// index reads the markers of a checked package.
func (s *source) index(pkg *loader.Package) {
	if pkg == nil || s.indexed[pkg] {
		return
	}
	s.indexed[pkg] = true
	byNode, err := s.collector.MarkersInPackage(pkg)
	if err != nil {
		known := len(pkg.Errors)
		pkg.AddError(err)
		var messages []string
		for _, e := range pkg.Errors[known:] {
			messages = append(messages, e.Error())
		}
		slices.Sort(messages)
		s.errs = append(s.errs, messages...)
	}
	for node, values := range byNode {
		for _, pos := range namePositions(node) {
			s.schema[pos] = values
		}
	}
	loader.EachType(pkg, func(_ *ast.File, _ *ast.GenDecl, spec *ast.TypeSpec) { s.specs[spec.Name.Pos()] = spec })
	for _, file := range pkg.Syntax {
		s.attachMarkers(file)
	}
}

// markersOf returns the markers on a type or field.
func (s *source) markersOf(obj types.Object) (markers.MarkerValues, []placed) {
	s.index(s.packages[obj.Pkg()])
	return s.schema[obj.Pos()], s.ours[obj.Pos()]
}

// packageMarkers returns the markers on a package. index reports what is wrong with them.
func (s *source) packageMarkers(pkg *types.Package) markers.MarkerValues {
	if s.packages[pkg] == nil {
		return nil
	}
	values, _ := markers.PackageMarkers(s.collector, s.packages[pkg])
	return values
}

// namePositions returns the positions that go/types gives to what node declares.
func namePositions(node ast.Node) []token.Pos {
	switch node := node.(type) {
	case *ast.TypeSpec:
		return []token.Pos{node.Name.Pos()}
	case *ast.Field:
		if len(node.Names) == 0 {
			return namePositions(node.Type)
		}
		var positions []token.Pos
		for _, name := range node.Names {
			positions = append(positions, name.Pos())
		}
		return positions
	case *ast.StarExpr:
		return namePositions(node.X)
	case *ast.IndexExpr:
		return namePositions(node.X)
	case *ast.IndexListExpr:
		return namePositions(node.X)
	case *ast.SelectorExpr:
		return namePositions(node.Sel)
	case *ast.Ident:
		return []token.Pos{node.Pos()}
	}
	return nil
}
