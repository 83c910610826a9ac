package emit

import (
	"go/ast"
	"go/parser"
	"go/token"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// A variable that locals lacks would shadow a user's package of that name.
func TestLocalsHoldsTheVariablesOfTheExamples(t *testing.T) {
	names, err := filepath.Glob("../../../examples/*/controller/status/*status/*.go")
	if err != nil || len(names) == 0 {
		t.Fatalf("found no output (%v)", err)
	}
	for _, name := range names {
		file, err := parser.ParseFile(token.NewFileSet(), name, nil, parser.SkipObjectResolution)
		if err != nil {
			t.Fatal(err)
		}
		for node := range ast.Preorder(file) {
			for _, id := range variables(node) {
				if id.Name != "_" && id.Name == strings.ToLower(id.Name) && !slices.Contains(locals, id.Name) {
					t.Errorf("%s declares %s", name, id.Name)
				}
			}
		}
	}
}

func variables(node ast.Node) (ids []*ast.Ident) {
	var params []*ast.Field
	var assigned []ast.Expr
	switch node := node.(type) {
	case *ast.ValueSpec:
		return node.Names
	case *ast.FuncDecl:
		if params = node.Type.Params.List; node.Recv != nil {
			params = slices.Concat(params, node.Recv.List)
		}
	case *ast.FuncLit:
		params = node.Type.Params.List
	case *ast.AssignStmt:
		assigned = node.Lhs
	case *ast.RangeStmt:
		assigned = []ast.Expr{node.Key, node.Value}
	}
	for _, param := range params {
		ids = append(ids, param.Names...)
	}
	for _, expr := range assigned {
		if id, ok := expr.(*ast.Ident); ok {
			ids = append(ids, id)
		}
	}
	return ids
}
