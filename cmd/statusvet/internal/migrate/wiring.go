package migrate

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/tools/go/ast/inspector"
	"golang.org/x/tools/go/types/typeutil"

	"github.com/statuskit/statuskit/cmd/statusvet/internal/edit"
	"github.com/statuskit/statuskit/cmd/statusvet/internal/load"
)

// A wiring gives the code of one package its writer for one kind.
type wiring struct {
	name    string
	isField bool   // of the receiver; otherwise a package variable
	manager string // an expression
	edits   []edit.Edit
	imports []edit.Import
}

func (w *wiring) writerAt(at inspector.Cursor) string {
	if !w.isField {
		return w.name
	}
	method, _, _ := enclosing[*ast.FuncDecl](at)
	return method.Recv.List[0].Names[0].Name + "." + w.name
}

// wire reuses the package's writer if it has one. Otherwise it adds a field to
// the controller, provided that it can see every place that builds one, since
// a missed place would compile and then panic. Otherwise it adds a variable.
func (c *code) wire(w *writer, plans []migration) (*wiring, error) {
	var sites []inspector.Cursor
	for _, plan := range plans {
		sites = append(sites, plan.write.at)
		for _, b := range plan.begins {
			sites = append(sites, b.read)
		}
	}
	controller := c.commonReceiver(sites)
	if at, ok := c.findCall(w.pkg.Scope().Lookup("Owns")); ok {
		return nil, fmt.Errorf("the writer at %s owns only part of the status; give this write's parts an owner, then call Begin and Apply",
			c.place(at.Pos()))
	}
	if existing := c.existingWriter(w, controller); existing != nil {
		return existing, nil
	}
	if at, ok := c.findCall(w.pkg.Scope().Lookup("NewWriter")); ok {
		return nil, fmt.Errorf("the writer made at %s is out of reach; pass it here and to the read, then call Begin and Apply", c.place(at.Pos()))
	}

	wired := &wiring{manager: strconv.Quote(strings.ToLower(w.kind.Obj().Name()) + "-controller")}
	if i := slices.IndexFunc(plans, func(plan migration) bool { return plan.write.manager != "" }); i >= 0 {
		wired.manager = plans[i].write.manager
	}
	if literals := c.allLiterals(controller); len(literals) > 0 {
		c.addField(wired, w, controller, literals)
	} else {
		c.addVariable(wired, w, sites[0])
	}
	return wired, nil
}

func (c *code) findCall(function types.Object) (*ast.CallExpr, bool) {
	for at := range c.root.Preorder((*ast.CallExpr)(nil)) {
		if call := at.Node().(*ast.CallExpr); function != nil && typeutil.Callee(c.Info, call) == function {
			return call, true
		}
	}
	return nil, false
}

// commonReceiver returns the struct type whose methods hold all sites, or nil.
func (c *code) commonReceiver(sites []inspector.Cursor) *types.Named {
	var common *types.Named
	for _, site := range sites {
		method, _, ok := enclosing[*ast.FuncDecl](site)
		if !ok || method.Recv == nil || len(method.Recv.List[0].Names) == 0 {
			return nil
		}
		name := method.Recv.List[0].Names[0]
		pos := site.Node().Pos()
		if _, visible := c.Types.Scope().Innermost(pos).LookupParent(name.Name, pos); visible == nil || visible != c.Info.Defs[name] {
			return nil
		}
		receiver := pointee(c.Info.TypeOf(name))
		if receiver == nil || common != nil && receiver != common {
			return nil
		}
		common = receiver
	}
	return common
}

func (c *code) existingWriter(w *writer, controller *types.Named) *wiring {
	if controller != nil {
		for field := range structOf(controller).Fields() {
			if types.Identical(field.Type(), w.typ) {
				return &wiring{name: field.Name(), isField: true}
			}
		}
	}
	for _, name := range c.Types.Scope().Names() {
		if v, ok := c.Types.Scope().Lookup(name).(*types.Var); ok && types.Identical(v.Type(), w.typ) {
			return &wiring{name: name}
		}
	}
	return nil
}

// allLiterals returns the literals that build a controller, or none if one
// might be built in another way or in another place.
func (c *code) allLiterals(controller *types.Named) []inspector.Cursor {
	if controller == nil || controller.TypeArgs().Len() > 0 || c.builtElsewhere(controller.Obj()) {
		return nil
	}
	var literals []inspector.Cursor
	for at := range c.root.Preorder((*ast.Ident)(nil), (*ast.CompositeLit)(nil)) {
		switch n := at.Node().(type) {
		case *ast.Ident:
			_, pointer := at.Parent().Node().(*ast.StarExpr)
			_, literal := at.Parent().Node().(*ast.CompositeLit)
			if c.Info.Uses[n] == controller.Obj() && !pointer && !literal {
				return nil
			}
		case *ast.CompositeLit:
			if t := c.Info.TypeOf(n); t != controller && pointee(t) != controller || isBlankAssertion(at) {
				continue
			}
			// Other packages cannot build a controller that needs an unexported field.
			if !c.editable(at) || !slices.ContainsFunc(n.Elts, func(element ast.Expr) bool {
				pair, ok := element.(*ast.KeyValueExpr)
				return ok && (!controller.Obj().Exported() || !pair.Key.(*ast.Ident).IsExported())
			}) {
				return nil
			}
			literals = append(literals, at)
		}
	}
	return literals
}

// isBlankAssertion recognises the literal in "var _ Reconciler = &T{}".
func isBlankAssertion(at inspector.Cursor) bool {
	spec, _, ok := enclosing[*ast.ValueSpec](at)
	return ok && len(spec.Names) == 1 && spec.Names[0].Name == "_" && spec.Type != nil
}

// builtElsewhere searches the text of the importers, and of the files that were
// not loaded: tests, and those for other build tags.
func (c *code) builtElsewhere(controller *types.TypeName) bool {
	name := regexp.QuoteMeta(controller.Name())
	builds := regexp.MustCompile(`[^*\w]` + name + `\{|new\((\w+\.)?` + name + `\)|var \w+ (\w+\.)?` + name + `\b`)
	for _, p := range c.all {
		if p == c.Package || slices.Contains(p.Imports(), c.Package) {
			if slices.ContainsFunc(c.otherFiles(p), builds.Match) {
				return true
			}
		}
	}
	return false
}

// otherFiles returns the text of the Go files in p's directory, except c's own.
func (c *code) otherFiles(p *load.Package) [][]byte {
	entries, _ := os.ReadDir(p.Dir) // go list has just read it
	var texts [][]byte
	for _, entry := range entries {
		if name := filepath.Join(p.Dir, entry.Name()); strings.HasSuffix(name, ".go") && c.Text[name] == nil {
			if text, err := os.ReadFile(name); err == nil {
				texts = append(texts, text)
			}
		}
	}
	return texts
}

func (c *code) addField(wired *wiring, w *writer, controller *types.Named, literals []inspector.Cursor) {
	wired.isField, wired.name = true, c.writerName(w)
	declaration, _ := c.root.FindByPos(controller.Obj().Pos(), controller.Obj().Pos()+1)
	spec, _, _ := enclosing[*ast.TypeSpec](declaration)
	closing := spec.Type.End() - 1
	wired.edits = append(wired.edits,
		c.replace(closing, closing, fmt.Sprintf("\n%s *%s.Writer\n", wired.name, c.importOf(wired, w, declaration))))

	for _, at := range literals {
		literal := at.Node().(*ast.CompositeLit)
		element := wired.name + ": " + c.newWriter(wired, w, at)
		last := literal.Elts[len(literal.Elts)-1]
		if c.Fset.Position(last.End()).Line == c.Fset.Position(literal.Rbrace).Line {
			wired.edits = append(wired.edits, c.replace(last.End(), last.End(), ", "+element))
		} else {
			wired.edits = append(wired.edits, c.replace(literal.Rbrace, literal.Rbrace, element+",\n"))
		}
	}
}

func (c *code) addVariable(wired *wiring, w *writer, site inspector.Cursor) {
	wired.name = c.writerName(w)
	file, _, _ := enclosing[*ast.File](site)
	after := file.Name.End()
	for _, decl := range file.Decls {
		if group, ok := decl.(*ast.GenDecl); ok && group.Tok == token.IMPORT {
			after = group.End()
		}
	}
	wired.edits = append(wired.edits, c.linesAfter(after, fmt.Sprintf("\n// %s writes the status of every %s.\nvar %[1]s = %[3]s",
		wired.name, w.kind.Obj().Name(), c.newWriter(wired, w, site))))
}

func (c *code) newWriter(wired *wiring, w *writer, at inspector.Cursor) string {
	return fmt.Sprintf("%s.NewWriter(%s)", c.importOf(wired, w, at), wired.manager)
}

// writerName returns a name that nothing in the package's directory has.
func (c *code) writerName(w *writer) string {
	texts := slices.AppendSeq(c.otherFiles(c.Package), maps.Values(c.Text))
	name := freshName(lowerFirst(w.kind.Obj().Name())+"StatusWriter", func(name string) bool {
		return c.writerNames[name] || slices.ContainsFunc(texts, regexp.MustCompile(`\b`+name+`\b`).Match)
	})
	c.writerNames[name] = true
	return name
}

// importOf returns the name of the writer's package in the file around at.
func (c *code) importOf(wired *wiring, w *writer, at inspector.Cursor) string {
	file, _, _ := enclosing[*ast.File](at)
	taken := names(file)
	for _, spec := range file.Imports {
		imported := c.Info.PkgNameOf(spec)
		if imported.Imported() == w.pkg && token.IsIdentifier(imported.Name()) && imported.Name() != "_" {
			return imported.Name()
		}
		taken[imported.Name()] = true
	}
	name := freshName(w.pkg.Name(), func(name string) bool { return taken[name] || c.Types.Scope().Lookup(name) != nil })
	added := edit.Import{File: c.Fset.File(file.Pos()).Name(), Path: w.pkg.Path()}
	if name != w.pkg.Name() {
		added.Name = name
	}
	wired.imports = append(wired.imports, added)
	return name
}

// lowerFirst unexports a name: Widget gives widget, and MPIJob mpiJob.
func lowerFirst(name string) string {
	runes := []rune(name)
	for i := 0; i < len(runes) && unicode.IsUpper(runes[i]); i++ {
		if i > 0 && i+1 < len(runes) && unicode.IsLower(runes[i+1]) {
			break
		}
		runes[i] = unicode.ToLower(runes[i])
	}
	return string(runes)
}
