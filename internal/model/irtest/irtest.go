// Package irtest builds the SSA form of a few lines of Go, for the tests of the analysis.
package irtest

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"testing"

	"golang.org/x/tools/go/ssa"

	"github.com/statuskit/statuskit/internal/model/ir"
	"github.com/statuskit/statuskit/internal/model/library"
)

// prelude declares the function with which a test names places in its source.
const prelude = "package p\nfunc mark(name string, values ...any) {}\n"

// Build returns the package of some declarations, which import nothing.
func Build(t *testing.T, source string) *ir.Package {
	t.Helper()
	fset := token.NewFileSet()
	file, err := parser.ParseFile(fset, "p.go", prelude+source, parser.ParseComments)
	if err != nil {
		t.Fatal(err)
	}
	info := &types.Info{
		Types:        map[ast.Expr]types.TypeAndValue{},
		Defs:         map[*ast.Ident]types.Object{},
		Uses:         map[*ast.Ident]types.Object{},
		Implicits:    map[ast.Node]types.Object{},
		Instances:    map[*ast.Ident]types.Instance{},
		Selections:   map[*ast.SelectorExpr]*types.Selection{},
		Scopes:       map[ast.Node]*types.Scope{},
		FileVersions: map[*ast.File]string{},
	}
	files := []*ast.File{file}
	pkg, err := new(types.Config).Check("example.com/p", fset, files, info)
	if err != nil {
		t.Fatal(err)
	}
	return ir.New(ir.Source{Fset: fset, Types: pkg, Files: files, Info: info}, func(*types.Func) bool { return false })
}

// NoImports stands for the summaries of other packages.
func NoImports[S any](*types.Func) []*S { return nil }

// Mark returns the call mark("name", …), and its further arguments.
func Mark(t *testing.T, p *ir.Package, name string) (ssa.CallInstruction, []ssa.Value) {
	t.Helper()
	for _, fn := range p.Functions {
		for _, site := range p.Calls(fn) {
			if library.CalleeName(site.Common()) != "example.com/p.mark" {
				continue
			}
			if text, _ := library.StringConstant(site.Common().Args[0]); text == name {
				values := library.Elements(site.Common().Args[1])
				for i, v := range values {
					values[i] = library.Unwrap(v)
				}
				return site, values
			}
		}
	}
	t.Fatalf("there is no mark %q", name)
	return nil, nil
}
