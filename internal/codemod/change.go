// Package codemod edits type-checked packages, for the tools that test
// statusvet on variants of a program.
//
// Edits may nest, and may move source to other files. The imports follow. The
// result is type-checked again without the go command, and each position in it
// can be traced to the original.
package codemod

import (
	"go/ast"
	"go/token"
	"path"
	"path/filepath"
	"slices"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/packages"
)

// A Change is a set of edits to some packages of one module.
type Change struct {
	pkgs  []*packages.Package
	edits map[*ast.File][]*edit
	added []*addedFile
}

type edit struct {
	Span
	origin Span // what the new text stands for
	text   Text
	made   bool
}

// An addedFile is in a new package, and takes text from one original file.
type addedFile struct {
	pkgPath string
	from    *ast.File
	decls   []*edit
}

// New starts a change to packages that have syntax, types and a module. They
// must be in the order of their imports. None of them is modified.
func New(pkgs []*packages.Package) *Change {
	return &Change{pkgs: pkgs, edits: map[*ast.File][]*edit{}}
}

// Empty reports whether there are no edits.
func (c *Change) Empty() bool { return len(c.edits) == 0 }

// Replace puts text in place of a node. Other edits inside the node take effect
// only where its [Source] is used again.
func (c *Change) Replace(node analysis.Range, text Text) {
	c.add(SpanOf(node), node, text)
}

// Insert puts text before a position, on behalf of origin.
func (c *Change) Insert(pos token.Pos, origin analysis.Range, text Text) {
	c.add(Span{pos, pos}, origin, text)
}

// Declare adds declarations to the end of origin's file.
func (c *Change) Declare(origin analysis.Range, text Text) {
	_, file := c.find(origin.Pos())
	c.Insert(file.FileEnd, origin, Format("\n%s\n", text))
}

// DeclareIn adds declarations to a new package, directly below that of origin.
func (c *Change) DeclareIn(pkgPath string, origin analysis.Range, text Text) {
	_, file := c.find(origin.Pos())
	i := slices.IndexFunc(c.added, func(f *addedFile) bool { return f.pkgPath == pkgPath && f.from == file })
	if i < 0 {
		i, c.added = len(c.added), append(c.added, &addedFile{pkgPath: pkgPath, from: file})
	}
	c.added[i].decls = append(c.added[i].decls, &edit{origin: SpanOf(origin), text: Format("\n%s\n", text)})
}

func (c *Change) add(span Span, origin analysis.Range, text Text) {
	_, file := c.find(origin.Pos())
	c.edits[file] = append(c.edits[file], &edit{Span: span, origin: SpanOf(origin), text: text})
}

func (c *Change) find(pos token.Pos) (*packages.Package, *ast.File) {
	for _, pkg := range c.pkgs {
		for _, file := range pkg.Syntax {
			if (Span{file.FileStart, file.FileEnd}).Contains(pos) {
				return pkg, file
			}
		}
	}
	panic("codemod: an edit lies outside the packages")
}

// name returns the name of an added file, given that of its original.
func (f *addedFile) name(original string) string {
	dir, base := filepath.Split(original)
	return filepath.Join(dir, path.Base(f.pkgPath), "from_"+base)
}
