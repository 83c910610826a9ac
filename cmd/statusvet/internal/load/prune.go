package load

import (
	"go/ast"
	"go/token"
	"slices"
)

// prune removes the declarations that no importer can reach, and then the
// imports that the rest does not mention. It goes by names alone, so it may
// keep too much, but never too little.
func prune(files []*ast.File, imports map[string]*Package) {
	r := reach{waiting: map[string][]part{}, kept: map[ast.Node]bool{}}
	qualifiers := make([]map[string]bool, len(files))
	for i, file := range files {
		qualifiers[i] = map[string]bool{}
		for _, decl := range file.Decls {
			r.declare(decl, qualifiers[i])
		}
	}
	for len(r.queue) > 0 {
		next := r.queue[len(r.queue)-1]
		r.queue = r.queue[:len(r.queue)-1]
		r.keep(next)
	}

	for i, file := range files {
		file.Imports = slices.DeleteFunc(file.Imports, func(spec *ast.ImportSpec) bool {
			name := importName(spec, imports)
			r.kept[spec] = name == "." || qualifiers[i][name]
			return !r.kept[spec]
		})
		file.Decls = slices.DeleteFunc(file.Decls, func(decl ast.Decl) bool {
			group, ok := decl.(*ast.GenDecl)
			if !ok || group.Tok == token.CONST {
				return !r.kept[decl]
			}
			group.Specs = slices.DeleteFunc(group.Specs, func(spec ast.Spec) bool { return !r.kept[spec] })
			return len(group.Specs) == 0
		})
	}
}

// importName returns the name under which a file knows an import, or "." if
// any name might come from it.
func importName(spec *ast.ImportSpec, imports map[string]*Package) string {
	path := importPath(spec)
	switch imported := imports[path]; {
	case spec.Name != nil:
		return spec.Name.Name
	case path == "C":
		return path
	case imported == nil || imported.Name == "":
		return "."
	default:
		return imported.Name
	}
}

// A part is a declaration that is kept or removed as a whole.
type part struct {
	node       ast.Node
	qualifiers map[string]bool // each x in an x.y that its file keeps
}

type reach struct {
	waiting map[string][]part // by the unexported name whose mention would keep them
	queue   []part
	kept    map[ast.Node]bool
}

func (r *reach) declare(decl ast.Decl, qualifiers map[string]bool) {
	add := func(node ast.Node, names ...*ast.Ident) {
		for _, name := range names {
			if name.IsExported() {
				r.queue = append(r.queue, part{node, qualifiers})
			} else if name.Name != "_" && name.Name != "init" {
				r.waiting[name.Name] = append(r.waiting[name.Name], part{node, qualifiers})
			}
		}
	}
	switch decl := decl.(type) {
	case *ast.FuncDecl:
		add(decl, owner(decl))
	case *ast.GenDecl:
		for _, spec := range decl.Specs {
			switch spec := spec.(type) {
			case *ast.TypeSpec:
				add(spec, spec.Name)
				if _, foreign := spec.Type.(*ast.SelectorExpr); spec.Assign.IsValid() && !foreign {
					r.queue = append(r.queue, part{spec, qualifiers}) // methods may be declared through it
				}
			case *ast.ValueSpec:
				if decl.Tok == token.CONST {
					add(decl, spec.Names...) // iota ties the group together
				} else {
					add(spec, spec.Names...)
				}
			}
		}
	}
}

// owner returns the name of a function, or that of a method's receiver type:
// a type needs all its methods to implement interfaces.
func owner(fn *ast.FuncDecl) *ast.Ident {
	if fn.Recv != nil && len(fn.Recv.List) > 0 {
		for node := range ast.Preorder(fn.Recv.List[0].Type) {
			if name, ok := node.(*ast.Ident); ok {
				return name
			}
		}
	}
	return fn.Name
}

func (r *reach) keep(p part) {
	if r.kept[p.node] {
		return
	}
	r.kept[p.node] = true
	var visit func(ast.Node) bool
	visit = func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.Field: // its names declare, and mention nothing
			ast.Inspect(node.Type, visit)
			return false
		case *ast.SelectorExpr:
			if x, ok := node.X.(*ast.Ident); ok {
				p.qualifiers[x.Name] = true
			}
		case *ast.Ident:
			if parts, ok := r.waiting[node.Name]; ok {
				r.queue = append(r.queue, parts...)
				delete(r.waiting, node.Name)
			}
		}
		return true
	}
	ast.Inspect(p.node, visit)
}
