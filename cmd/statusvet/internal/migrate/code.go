package migrate

import (
	"bytes"
	"errors"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"

	"golang.org/x/tools/go/ast/inspector"
	"golang.org/x/tools/go/ssa"

	"github.com/statuskit/statuskit/cmd/statusvet/internal/analyze"
	"github.com/statuskit/statuskit/cmd/statusvet/internal/edit"
	"github.com/statuskit/statuskit/cmd/statusvet/internal/load"
	"github.com/statuskit/statuskit/internal/model/effect"
	"github.com/statuskit/statuskit/internal/model/flow"
	"github.com/statuskit/statuskit/internal/settings"
)

// code is one package of the module.
type code struct {
	*load.Source
	Flow          *flow.Package // nil if it has nothing to do with Kubernetes
	Effects       *effect.Package
	settings      *settings.Settings
	supportsTests bool
	asked         bool // the patterns match it
	root          func() inspector.Cursor

	// The names that fixes declare: in the package, and for the expression at a position.
	introduced map[string]bool
	locals     map[token.Pos]string
}

func newCode(unit *analyze.Unit, asked bool) *code {
	c := &code{Source: unit.Source, settings: unit.Settings, asked: asked, introduced: map[string]bool{}, locals: map[token.Pos]string{}}
	c.root = sync.OnceValue(func() inspector.Cursor { return inspector.New(c.Files).Root() })
	if unit.Model != nil {
		c.Flow, c.Effects, c.supportsTests = unit.Model.Flow, unit.Model.Effects, unit.Model.SupportsTests
	}
	return c
}

func (c *code) functions() []*ssa.Function {
	if c.Flow == nil {
		return nil
	}
	return c.Flow.Functions
}

// A site is a place in the syntax.
type site struct {
	*code
	at inspector.Cursor
}

func (s site) node() ast.Node { return s.at.Node() }

func (s site) file() *ast.File {
	file, _, _ := enclosing[*ast.File](s.at)
	return file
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
func (c *code) expressionAt(pos token.Pos) (site, bool) {
	if at, ok := c.root().FindByPos(pos, pos+1); ok {
		switch at.Node().(type) {
		case *ast.CallExpr, *ast.TypeAssertExpr:
			return site{c, at}, true
		}
	}
	return site{c, c.root()}, false
}

// statementAround returns the statement before which an operand of the expression
// at cursor can be worked out instead, with the same result.
func statementAround(at inspector.Cursor) (ast.Stmt, bool) {
	statement, cursor, ok := enclosing[ast.Stmt](at)
	if logic, _, conditional := enclosing[*ast.BinaryExpr](at); !ok || !isSimple(statement) || conditional && logic.Pos() >= statement.Pos() {
		return nil, false
	}
	if parent, isIf := cursor.Parent().Node().(*ast.IfStmt); isIf && parent.Init == statement {
		statement, cursor = parent, cursor.Parent()
	}
	return statement, inList(cursor)
}

func isSimple(statement ast.Stmt) bool {
	switch statement.(type) {
	case *ast.ExprStmt, *ast.AssignStmt, *ast.ReturnStmt, *ast.DeclStmt:
		return true
	}
	return false
}

// inList reports whether the statement at cursor stands in a list of statements.
func inList(cursor inspector.Cursor) bool {
	switch parent := cursor.Parent().Node().(type) {
	case *ast.BlockStmt, *ast.CaseClause:
		return true
	case *ast.CommClause:
		return parent.Comm != cursor.Node()
	}
	return false
}

func (c *code) mayEdit(pos token.Pos) error {
	switch file := c.Fset.File(pos).Name(); {
	case c.Text[file] == nil:
		return errors.New("its file goes through cgo; edit it by hand")
	case !c.asked:
		return errors.New("its package is not among those named; run statusvet on the whole module")
	case c.settings.Excludes(file):
		return errors.New(settings.FileName + " excludes its file")
	}
	return nil
}

// unloadedFiles returns the text of the package's tests, and of its files for other builds.
func (c *code) unloadedFiles() map[string][]byte {
	entries, _ := os.ReadDir(c.Dir) // go list has just read it
	texts := map[string][]byte{}
	for _, entry := range entries {
		if name := filepath.Join(c.Dir, entry.Name()); strings.HasSuffix(name, ".go") && c.Text[name] == nil {
			if text, err := os.ReadFile(name); err == nil {
				texts[name] = text
			}
		}
	}
	return texts
}

func isTest(file string) bool { return strings.HasSuffix(file, "_test.go") }

func (c *code) place(pos token.Pos) string {
	at := c.Fset.Position(pos)
	return fmt.Sprintf("%s:%d", c.relative(at.Filename), at.Line)
}

// relative returns the path of a file from the top of its module.
func (c *code) relative(file string) string {
	if c.Module == nil {
		return filepath.Base(file)
	}
	return filepath.ToSlash(strings.TrimPrefix(file, c.Module.Dir+string(filepath.Separator)))
}

func (c *code) text(node ast.Node) string {
	file := c.Fset.File(node.Pos())
	return string(c.Text[file.Name()][file.Offset(node.Pos()):file.Offset(node.End())])
}

func (c *code) replace(from, to token.Pos, text string) edit.Edit {
	file := c.Fset.File(from)
	return edit.Edit{File: file.Name(), Start: file.Offset(from), End: file.Offset(to), Text: text}
}

func (c *code) insert(pos token.Pos, text string) edit.Edit { return c.replace(pos, pos, text) }

// linesAfter inserts lines after pos, and after a comment that ends its line.
func (c *code) linesAfter(pos token.Pos, lines string) edit.Edit {
	file := c.Fset.File(pos)
	rest, _, _ := bytes.Cut(c.Text[file.Name()][file.Offset(pos):], []byte("\n"))
	if trimmed := bytes.TrimSpace(rest); len(trimmed) > 0 && !bytes.HasPrefix(trimmed, []byte("//")) {
		return c.insert(pos, "\n"+lines+"\n")
	}
	end := pos + token.Pos(len(bytes.TrimSuffix(rest, []byte("\r"))))
	return c.insert(end, "\n"+lines)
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

// localName returns a name for a new variable in the function around s, the same each time.
func (s site) localName(wanted string) string {
	var outermost ast.Node
	for around := range s.at.Enclosing((*ast.FuncDecl)(nil), (*ast.FuncLit)(nil)) {
		outermost = around.Node()
	}
	taken := names(outermost)
	for pos, name := range s.locals {
		taken[name] = taken[name] || outermost.Pos() <= pos && pos < outermost.End()
	}
	if s.locals[s.node().Pos()] == "" {
		s.locals[s.node().Pos()] = freshName(wanted, func(name string) bool { return taken[name] })
	}
	return s.locals[s.node().Pos()]
}

// importOf returns the name of a package in the site's file, and has fix import it if need be.
func (s site) importOf(fix *edit.Fix, pkg *types.Package) string {
	taken := names(s.file())
	for _, spec := range s.file().Imports {
		imported := s.Info.PkgNameOf(spec)
		if imported.Imported() == pkg && token.IsIdentifier(imported.Name()) && imported.Name() != "_" {
			return imported.Name()
		}
		taken[imported.Name()] = true
	}
	name := freshName(pkg.Name(), func(name string) bool { return taken[name] || s.Types.Scope().Lookup(name) != nil })
	added := edit.Import{File: s.Fset.File(s.file().Pos()).Name(), Path: pkg.Path()}
	if name != pkg.Name() {
		added.Name = name
	}
	fix.Imports = append(fix.Imports, added)
	return name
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
