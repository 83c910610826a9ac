package flow

import (
	"go/ast"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"
)

// build makes the SSA form. Requiring buildssa would do so for every dependency.
func (p *Package) build() {
	files, info := slices.Clone(p.pass.Files), *p.pass.TypesInfo
	for i, file := range files {
		if !IsEvidence(p.pass.Fset, file) {
			files[i] = withoutBodies(file)
			info.InitOrder = slices.DeleteFunc(slices.Clone(info.InitOrder), func(init *types.Initializer) bool {
				return file.FileStart <= init.Rhs.Pos() && init.Rhs.Pos() < file.FileEnd
			})
		}
	}
	program := ssa.NewProgram(p.pass.Fset, ssa.BareInits)
	// An import that only lends types needs no SSA package, and API packages,
	// the largest, are mostly that.
	for _, used := range info.Uses {
		switch used.(type) {
		case *types.Func, *types.Var:
			if pkg := used.Pkg(); pkg != nil && pkg != p.pass.Pkg && used.Parent() == pkg.Scope() && program.Package(pkg) == nil {
				program.CreatePackage(pkg, nil, nil, true)
			}
		}
	}
	pkg := program.CreatePackage(p.pass.Pkg, files, &info, false)
	pkg.Build()

	for _, file := range files {
		for _, decl := range file.Decls {
			if decl, ok := decl.(*ast.FuncDecl); ok && decl.Body != nil && decl.Name.Name != "_" {
				declared := p.pass.TypesInfo.Defs[decl.Name].(*types.Func)
				p.bodies[declared] = program.FuncValue(declared)
				p.addFunction(p.bodies[declared])
			}
		}
	}
	p.addFunction(pkg.Func("init"))
	for _, named := range p.namedTypes() {
		p.addConcrete(named)
	}
}

func (p *Package) addFunction(fn *ssa.Function) {
	p.Functions = append(p.Functions, fn)
	for _, closure := range fn.AnonFuncs {
		p.addFunction(closure)
	}
}

func withoutBodies(file *ast.File) *ast.File {
	bare := *file
	bare.Decls = slices.Clone(file.Decls)
	for i, decl := range bare.Decls {
		if decl, ok := decl.(*ast.FuncDecl); ok {
			header := *decl
			header.Body = nil
			bare.Decls[i] = &header
		}
	}
	return &bare
}
