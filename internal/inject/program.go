package inject

import (
	"cmp"
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"
	"golang.org/x/tools/go/packages"
	"golang.org/x/tools/go/types/typeutil"
)

// A Program is the handwritten code of an operator, without its tests.
type Program struct {
	files  inspector.Cursor
	info   *types.Info // of all its packages
	owners map[*ast.File]*packages.Package
	defs   map[types.Object]inspector.Cursor
	uses   map[types.Object][]inspector.Cursor // in the order of the source
}

var testSupport = regexp.MustCompile(`/(e2e|tests?|testing|testutils?|fakes?|mocks?)(/|$)`)

// Load type-checks the packages at and below dir, which is absolute, without
// compiling anything. It leaves out those that have errors.
func Load(dir string) (*Program, error) {
	config := &packages.Config{Mode: packages.LoadAllSyntax | packages.NeedModule, Dir: dir, ParseFile: parseFor(dir)}
	pkgs, err := packages.Load(config, "./...")
	if err != nil {
		return nil, err
	}
	p := &Program{
		info: &types.Info{
			Types: map[ast.Expr]types.TypeAndValue{}, Selections: map[*ast.SelectorExpr]*types.Selection{},
			Defs: map[*ast.Ident]types.Object{}, Uses: map[*ast.Ident]types.Object{},
		},
		owners: map[*ast.File]*packages.Package{},
		defs:   map[types.Object]inspector.Cursor{},
		uses:   map[types.Object][]inspector.Cursor{},
	}
	var files []*ast.File
	var failure error
	slices.SortFunc(pkgs, func(a, b *packages.Package) int { return strings.Compare(a.PkgPath, b.PkgPath) })
	for _, pkg := range pkgs {
		if len(pkg.Errors) > 0 {
			failure = cmp.Or(failure, error(pkg.Errors[0]))
		} else if pkg.Module != nil && !testSupport.MatchString(strings.TrimPrefix(pkg.PkgPath, pkg.Module.Path)) {
			files = append(files, p.add(pkg)...)
		}
	}
	if len(files) == 0 {
		return nil, fmt.Errorf("nothing to plant faults in: %w", cmp.Or(failure, errors.New("no package of a Go module is here")))
	}
	p.files = inspector.New(files).Root()
	for c := range p.files.Preorder((*ast.Ident)(nil)) {
		if obj := p.info.Uses[c.Node().(*ast.Ident)]; obj != nil {
			p.uses[obj] = append(p.uses[obj], c)
		} else if obj := p.info.Defs[c.Node().(*ast.Ident)]; obj != nil {
			p.defs[obj] = c
		}
	}
	return p, nil
}

// parseFor drops the function bodies of dependencies, which cost most of the time.
func parseFor(dir string) func(*token.FileSet, string, []byte) (*ast.File, error) {
	return func(fset *token.FileSet, name string, text []byte) (*ast.File, error) {
		if relative, ok := strings.CutPrefix(name, dir+string(filepath.Separator)); ok && !strings.HasPrefix(filepath.ToSlash(relative), "vendor/") {
			return parser.ParseFile(fset, name, text, parser.ParseComments|parser.SkipObjectResolution)
		}
		file, err := parser.ParseFile(fset, name, text, parser.SkipObjectResolution)
		for _, decl := range file.Decls {
			if fn, ok := decl.(*ast.FuncDecl); ok {
				fn.Body = nil
			}
		}
		return file, err
	}
}

func (p *Program) add(pkg *packages.Package) []*ast.File {
	maps.Copy(p.info.Types, pkg.TypesInfo.Types)
	maps.Copy(p.info.Selections, pkg.TypesInfo.Selections)
	maps.Copy(p.info.Defs, pkg.TypesInfo.Defs)
	maps.Copy(p.info.Uses, pkg.TypesInfo.Uses)
	files := slices.DeleteFunc(slices.Clone(pkg.Syntax), ast.IsGenerated)
	for _, file := range files {
		p.owners[file] = pkg
	}
	return files
}

func (p *Program) owner(c inspector.Cursor) *packages.Package {
	_, file, _ := enclosing[*ast.File](c)
	return p.owners[file]
}

// callee returns the function or method that node calls, or nil.
func (p *Program) callee(node ast.Node) *types.Func {
	call, ok := node.(*ast.CallExpr)
	if !ok {
		return nil
	}
	if fn, ok := typeutil.Callee(p.info, call).(*types.Func); ok && fn.Pkg() != nil {
		return fn.Origin()
	}
	return nil
}

// calls reports whether node calls a function whose full name matches, such as
// "time.Now" or "(k8s.io/client-go/tools/cache.Store).List".
func (p *Program) calls(node ast.Node, name *regexp.Regexp) bool {
	fn := p.callee(node)
	return fn != nil && name.MatchString(fn.FullName())
}

// declaration returns the function of the program that node calls.
func (p *Program) declaration(node ast.Node) (inspector.Cursor, bool) {
	if name, ok := p.defs[p.callee(node)]; ok && name.ParentEdgeKind() == edge.FuncDecl_Name {
		return name.Parent(), true
	}
	return inspector.Cursor{}, false
}

// references returns the mentions of a function, of the interface methods that
// it implements, and of the fields that it is assigned to.
func (p *Program) references(decl *ast.FuncDecl) []inspector.Cursor {
	fn := p.info.Defs[decl.Name].(*types.Func)
	var all []inspector.Cursor
	for _, use := range p.uses[fn] {
		if use = qualified(use); use.ParentEdgeKind() == edge.AssignStmt_Rhs {
			if field, ok := use.Parent().Node().(*ast.AssignStmt).Lhs[0].(*ast.SelectorExpr); ok {
				all = append(all, p.uses[p.info.Uses[field.Sel]]...)
				continue
			}
		}
		all = append(all, use)
	}
	for obj := range p.defs {
		if method, ok := obj.(*types.Func); ok && decl.Recv != nil && method.Name() == fn.Name() && method.Signature().Recv() != nil {
			if iface, ok := method.Signature().Recv().Type().Underlying().(*types.Interface); ok && types.Implements(fn.Signature().Recv().Type(), iface) {
				all = append(all, p.uses[method]...)
			}
		}
	}
	return all
}

// callers returns the calls of a function.
func (p *Program) callers(decl *ast.FuncDecl) (calls []inspector.Cursor) {
	for _, use := range p.references(decl) {
		if use = qualified(use); use.ParentEdgeKind() == edge.CallExpr_Fun {
			calls = append(calls, use.Parent())
		}
	}
	return calls
}

// qualified goes from the f of x.f to the whole.
func qualified(c inspector.Cursor) inspector.Cursor {
	if c.ParentEdgeKind() == edge.SelectorExpr_Sel {
		return c.Parent()
	}
	return c
}

// enclosing returns the innermost node of type N that is or holds c.
func enclosing[N ast.Node](c inspector.Cursor) (inspector.Cursor, N, bool) {
	var none N
	for outer := range c.Enclosing(none) {
		return outer, outer.Node().(N), true
	}
	return inspector.Cursor{}, none, false
}

// contains reports whether root is or holds a node that matches.
func contains(root ast.Node, match func(ast.Node) bool) bool {
	for node := range ast.Preorder(root) {
		if match(node) {
			return true
		}
	}
	return false
}

// selects reports whether node is x.name, for one of the names.
func selects(node ast.Node, names ...string) bool {
	selector, ok := node.(*ast.SelectorExpr)
	return ok && slices.Contains(names, selector.Sel.Name)
}

func mentions(root ast.Node, names ...string) bool {
	return contains(root, func(node ast.Node) bool { return selects(node, names...) })
}

// isObject reports whether t is a Kubernetes object, or a pointer to one.
func isObject(t types.Type) bool {
	method, _, _ := types.LookupFieldOrMethod(t, true, nil, "GetFinalizers")
	return method != nil
}
