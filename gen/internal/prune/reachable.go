package prune

import (
	"go/ast"
	"maps"
)

// A name is that of a declaration in a package, or with no package, of a method.
// Going by names alone needs no type check, and errs on the side of keeping.
type name struct{ pkg, id string }

// reachable returns the declarations in runtime that roots lead to.
func reachable(roots, runtime []*source) map[ast.Decl]bool {
	used := map[name]bool{}
	for _, s := range roots {
		maps.Copy(used, references(s.File, s.pkg()))
	}
	live := map[ast.Decl]bool{}
	for grown := true; grown; {
		grown = false
		for _, s := range runtime {
			for _, decl := range s.Decls {
				if !live[decl] && isUsed(decl, s.pkg(), used) {
					live[decl], grown = true, true
					maps.Copy(used, references(decl, s.pkg()))
				}
			}
		}
	}
	return live
}

func isUsed(decl ast.Decl, pkg string, used map[name]bool) bool {
	switch decl := decl.(type) {
	case *ast.FuncDecl:
		if decl.Recv == nil {
			return used[name{pkg, decl.Name.Name}]
		}
		// An exported method of an unexported type is there for someone else's interface.
		receiver := firstIdent(decl.Recv.List[0].Type)
		return used[name{pkg, receiver.Name}] && (used[name{id: decl.Name.Name}] || decl.Name.IsExported() && !receiver.IsExported())
	case *ast.GenDecl:
		for _, spec := range decl.Specs {
			var ids []*ast.Ident
			switch spec := spec.(type) {
			case *ast.TypeSpec:
				ids = []*ast.Ident{spec.Name}
			case *ast.ValueSpec:
				ids = spec.Names
			}
			for _, id := range ids {
				if used[name{pkg, id.Name}] {
					return true
				}
			}
		}
	}
	return false
}

func firstIdent(expr ast.Expr) *ast.Ident {
	for node := range ast.Preorder(expr) {
		if id, ok := node.(*ast.Ident); ok {
			return id
		}
	}
	return nil
}

// references returns the names that a node in pkg may refer to.
func references(node ast.Node, pkg string) map[name]bool {
	refs := map[name]bool{}
	members := map[*ast.Ident]bool{} // identifiers that name no declaration of pkg
	for node := range ast.Preorder(node) {
		switch node := node.(type) {
		case *ast.SelectorExpr:
			members[node.Sel], refs[name{id: node.Sel.Name}] = true, true
			if x, ok := node.X.(*ast.Ident); ok {
				refs[name{x.Name, node.Sel.Name}] = true
			}
		case *ast.Field:
			for _, id := range node.Names {
				members[id] = true
			}
		case *ast.FuncDecl:
			members[node.Name] = true
		case *ast.Ident:
			if !members[node] {
				refs[name{pkg, node.Name}] = true
			}
		}
	}
	return refs
}
