package codemod

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"path"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"
)

// An original is a file as it was, with the edits to it.
type original struct {
	pkg   *packages.Package
	file  *ast.File
	text  []byte
	edits []*edit
}

// A chunk is a run of output. Source that is copied has an origin of its own length.
type chunk struct {
	text   string
	origin Span
	copied bool
}

// A printer spells out one file.
type printer struct {
	*original
	pkgPath   string
	libraries map[string]*types.Package // takes those that types mention
	aliases   map[string]string         // by path, for the packages that new text names
	chunks    []chunk
}

// edited prints the original file with its edits.
func (p *printer) edited() []chunk {
	// At one position an insertion comes first, and then the widest edit.
	slices.SortStableFunc(p.edits, func(a, b *edit) int {
		return cmp.Or(cmp.Compare(a.From, b.From), cmp.Compare(min(a.To-a.From, 1), min(b.To-b.From, 1)), cmp.Compare(b.To, a.To))
	})
	body := p.file.Name.End()
	for _, decl := range p.file.Decls {
		if decl, ok := decl.(*ast.GenDecl); ok && decl.Tok == token.IMPORT {
			body = decl.End()
		}
	}
	p.copy(Span{p.file.FileStart, p.file.Name.End()})
	imports := len(p.chunks)
	p.source(Span{body, p.file.FileEnd + 1}) // with what is inserted at the very end
	return slices.Insert(p.chunks, imports, chunk{text: p.imports(true)})
}

// moved prints a file of a new package.
func (p *printer) moved(decls []*edit) []chunk {
	for _, decl := range decls {
		p.make(decl)
	}
	return slices.Insert(p.chunks, 0, chunk{text: "package " + path.Base(p.pkgPath) + p.imports(false)})
}

// source prints a span with its edits. Each edit is made once, so that its text
// can hold the source that it replaces.
func (p *printer) source(span Span) {
	for _, e := range p.edits {
		if !e.made && span.Contains(e.From) && e.To <= span.To {
			p.copy(Span{span.From, e.From})
			p.make(e)
			span.From = e.To
		}
	}
	p.copy(Span{span.From, min(span.To, p.file.FileEnd)})
}

func (p *printer) copy(span Span) {
	p.chunks = append(p.chunks, chunk{string(p.text[span.From-p.file.FileStart : span.To-p.file.FileStart]), span, true})
}

func (p *printer) make(e *edit) {
	e.made = true
	for _, piece := range e.text {
		text := piece.literal
		switch {
		case piece.asIs:
			p.copy(piece.source)
		case piece.source.From.IsValid():
			p.source(piece.source)
		case piece.typ != nil:
			text = types.TypeString(piece.typ, func(pkg *types.Package) string {
				p.libraries[pkg.Path()] = pkg
				return p.alias(pkg.Path())
			})
		case piece.pkgPath != "":
			text = p.alias(piece.pkgPath)
		}
		p.chunks = append(p.chunks, chunk{text: text, origin: e.origin})
	}
}

// alias returns a new name for a package, as a variable may hide the usual one.
func (p *printer) alias(pkgPath string) string {
	if pkgPath != p.pkgPath && p.aliases[pkgPath] == "" {
		name := strings.NewReplacer("-", "", ".", "").Replace(path.Base(pkgPath))
		p.aliases[pkgPath] = fmt.Sprintf("%s_%d", name, len(p.aliases))
	}
	return p.aliases[pkgPath]
}

// imports returns the imports that the printed text needs.
func (p *printer) imports(withBlank bool) string {
	used := map[types.Object]bool{}
	for node := range ast.Preorder(p.file) {
		if id, ok := node.(*ast.Ident); ok {
			if name, ok := p.pkg.TypesInfo.Uses[id].(*types.PkgName); ok && !used[name] {
				used[name] = slices.ContainsFunc(p.chunks, func(c chunk) bool { return c.copied && c.origin.Contains(id.Pos()) })
			}
		}
	}
	var specs strings.Builder
	for _, spec := range p.file.Imports {
		name := p.pkg.TypesInfo.PkgNameOf(spec)
		if used[name] || withBlank && (name.Name() == "_" || name.Name() == ".") {
			fmt.Fprintf(&specs, "\t%s\n", p.text[spec.Pos()-p.file.FileStart:spec.End()-p.file.FileStart])
		}
	}
	for _, pkgPath := range slices.Sorted(maps.Keys(p.aliases)) {
		fmt.Fprintf(&specs, "\t%s %q\n", p.aliases[pkgPath], pkgPath)
	}
	return "\n\nimport (\n" + specs.String() + ")\n"
}
