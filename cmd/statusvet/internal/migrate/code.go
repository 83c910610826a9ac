package migrate

import (
	"bytes"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"path/filepath"
	"slices"
	"strconv"
	"sync"

	"golang.org/x/tools/go/ast/inspector"

	"github.com/statuskit/statuskit/cmd/statusvet/internal/edit"
	"github.com/statuskit/statuskit/cmd/statusvet/internal/load"
	"github.com/statuskit/statuskit/internal/model"
)

// code is a package that is being migrated.
type code struct {
	*load.Source
	all   []*load.Package
	root  inspector.Cursor
	graph func() *graph

	// The names that fixes introduce.
	hoisted     map[token.Pos]string
	writerNames map[string]bool
}

func newCode(source *load.Source, m *model.Package, all []*load.Package) *code {
	return &code{
		Source: source,
		all:    all,
		root:   m.Flow.Syntax(),
		graph:  sync.OnceValue(func() *graph { return newGraph(m.Flow, all) }),

		hoisted:     map[token.Pos]string{},
		writerNames: map[string]bool{},
	}
}

// enclosing returns the innermost node of type N that is or surrounds at.
func enclosing[N ast.Node](at inspector.Cursor) (node N, cursor inspector.Cursor, ok bool) {
	for cursor := range at.Enclosing() {
		if node, ok := cursor.Node().(N); ok {
			return node, cursor, true
		}
	}
	return node, at, false
}

// expressionAt returns the call or type assertion that SSA places at pos, which
// is its opening parenthesis.
func (c *code) expressionAt(pos token.Pos) (inspector.Cursor, bool) {
	at, ok := c.root.FindByPos(pos, pos+1)
	if !ok || !c.editable(at) {
		return at, false
	}
	switch at.Node().(type) {
	case *ast.CallExpr, *ast.TypeAssertExpr:
		return at, true
	}
	return at, false
}

// editable excludes generated files, the output of cgo among them.
func (c *code) editable(at inspector.Cursor) bool {
	file, _, ok := enclosing[*ast.File](at)
	return ok && !ast.IsGenerated(file)
}

func (c *code) place(pos token.Pos) string {
	at := c.Fset.Position(pos)
	return fmt.Sprintf("%s:%d", filepath.Base(at.Filename), at.Line)
}

func (c *code) text(node ast.Node) string {
	file := c.Fset.File(node.Pos())
	return string(c.Text[file.Name()][file.Offset(node.Pos()):file.Offset(node.End())])
}

func (c *code) replace(from, to token.Pos, text string) edit.Edit {
	file := c.Fset.File(from)
	return edit.Edit{File: file.Name(), Start: file.Offset(from), End: file.Offset(to), Text: text}
}

// linesAfter inserts lines after pos, and after a comment that ends its line.
func (c *code) linesAfter(pos token.Pos, lines string) edit.Edit {
	file := c.Fset.File(pos)
	rest, _, _ := bytes.Cut(c.Text[file.Name()][file.Offset(pos):], []byte("\n"))
	if trimmed := bytes.TrimSpace(rest); len(trimmed) > 0 && !bytes.HasPrefix(trimmed, []byte("//")) {
		return c.replace(pos, pos, "\n"+lines+"\n")
	}
	end := pos + token.Pos(len(bytes.TrimSuffix(rest, []byte("\r"))))
	return c.replace(end, end, "\n"+lines)
}

// names returns every name that is spelt in node.
func names(node ast.Node) map[string]bool {
	all := map[string]bool{}
	for n := range ast.Preorder(node) {
		if name, ok := n.(*ast.Ident); ok {
			all[name.Name] = true
		}
	}
	return all
}

// freshName returns wanted, with a number after it if that is taken.
func freshName(wanted string, taken func(string) bool) string {
	name := wanted
	for n := 2; taken(name); n++ {
		name = wanted + strconv.Itoa(n)
	}
	return name
}

// isVariable reports whether evaluating e twice is harmless: x, x.f.g or &x.
func isVariable(e ast.Expr) bool {
	return rootName(e) != nil
}

func rootName(e ast.Expr) *ast.Ident {
	switch e := ast.Unparen(e).(type) {
	case *ast.Ident:
		if e.Name != "_" {
			return e
		}
	case *ast.SelectorExpr:
		return rootName(e.X)
	case *ast.UnaryExpr:
		if e.Op == token.AND {
			return rootName(e.X)
		}
	}
	return nil
}

// mentions reports whether node uses any of objects.
func (c *code) mentions(node ast.Node, objects ...types.Object) bool {
	for n := range ast.Preorder(node) {
		if name, ok := n.(*ast.Ident); ok && c.Info.Uses[name] != nil && slices.Contains(objects, c.Info.Uses[name]) {
			return true
		}
	}
	return false
}
