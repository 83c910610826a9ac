package ir

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"
)

// build makes the SSA form. Requiring buildssa would do so for every dependency.
func (p *Package) build() {
	files, info := slices.Clone(p.Files), *p.Info
	for i, file := range files {
		if !IsEvidence(p.Fset, file) {
			files[i] = withoutBodies(file, func(*ast.FuncDecl) bool { return true })
			info.InitOrder = slices.DeleteFunc(slices.Clone(info.InitOrder), func(init *types.Initializer) bool {
				return file.FileStart <= init.Rhs.Pos() && init.Rhs.Pos() < file.FileEnd
			})
		} else if p.HelpersOnly {
			files[i] = withoutBodies(file, p.isNoHelper)
		}
	}
	program := ssa.NewProgram(p.Fset, ssa.BareInits)
	// An import that only lends types needs no SSA package, and API packages,
	// the largest, are mostly that.
	for _, used := range info.Uses {
		switch used.(type) {
		case *types.Func, *types.Var:
			if pkg := used.Pkg(); pkg != nil && pkg != p.Types && used.Parent() == pkg.Scope() && program.Package(pkg) == nil {
				program.CreatePackage(pkg, nil, nil, true)
			}
		}
	}
	pkg := program.CreatePackage(p.Types, files, &info, false)
	pkg.Build()

	for _, file := range files {
		for _, decl := range file.Decls {
			if decl, ok := decl.(*ast.FuncDecl); ok && decl.Body != nil && decl.Name.Name != "_" {
				declared := p.Info.Defs[decl.Name].(*types.Func)
				p.bodies[declared] = program.FuncValue(declared)
				p.Functions = append(p.Functions, WithClosures(p.bodies[declared])...)
			}
		}
	}
	p.Functions = append(p.Functions, WithClosures(pkg.Func("init"))...)
	for _, named := range p.NamedTypes() {
		p.addConcrete(named)
	}
}

// maxHelperLines is how long a general helper can be.
const maxHelperLines = 50

// isNoHelper picks long functions, and methods that can keep state. Those of a parser or a printer can take a minute to sum up.
func (p *Package) isNoHelper(decl *ast.FuncDecl) bool {
	byPointer := false
	if decl.Recv != nil {
		_, byPointer = decl.Recv.List[0].Type.(*ast.StarExpr)
	}
	return byPointer || p.Fset.Position(decl.End()).Line-p.Fset.Position(decl.Pos()).Line > maxHelperLines
}

func withoutBodies(file *ast.File, picks func(*ast.FuncDecl) bool) *ast.File {
	bare := *file
	bare.Decls = slices.Clone(file.Decls)
	for i, decl := range bare.Decls {
		if decl, ok := decl.(*ast.FuncDecl); ok && picks(decl) {
			header := *decl
			header.Body = nil
			bare.Decls[i] = &header
		}
	}
	return &bare
}

// IsEvidence reports whether the code of a file is analysed and reported on.
// What cgo makes of a hand-written file counts as that file.
func IsEvidence(fset *token.FileSet, file *ast.File) bool {
	if isTestFile(fset, file.Package) {
		return false
	}
	rewritten := fset.Position(file.Package).Filename != fset.File(file.Package).Name()
	return !ast.IsGenerated(file) || rewritten && strings.Contains(file.Comments[0].Text(), "cmd/cgo")
}

// isTestFile reports whether pos is in a _test.go file.
func isTestFile(fset *token.FileSet, pos token.Pos) bool {
	file := fset.File(pos)
	return file != nil && strings.HasSuffix(file.Name(), "_test.go")
}
