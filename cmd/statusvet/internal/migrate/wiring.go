package migrate

import (
	"fmt"
	"go/ast"
	"go/build"
	"go/token"
	"go/types"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/tools/go/ssa"
	"golang.org/x/tools/go/types/typeutil"

	"github.com/statuskit/statuskit/cmd/statusvet/internal/edit"
	"github.com/statuskit/statuskit/internal/model/ir"
)

const manualGeneration = "WithManualObservedGeneration"

// wire adds the unit's one writer to fix, and returns how each site names it. A
// new one is a package variable. A field would be nil where a test builds the
// struct, and would forget its writes in a struct that lives for one pass.
func (u *unit) wire(fix *edit.Fix, w *writer, sites []site, updates []*update) (writerAt func(site) string, err error) {
	if made, ok := u.findCall(w, "NewWriter"); ok {
		return u.reuse(fix, w, sites, made)
	}
	if u.hasPeers || len(u.programs) > 1 && u.programs[0].Name == "main" {
		fix.Left = append(fix.Left, fmt.Sprintf("Several programs write the whole status of each %s, as before. If they set different parts, give each its own with %s.Owns.",
			u.kind.Obj().Name(), w.Name))
	}
	manager := u.fieldManager(updates)
	declare := func(name, qualifier string) string {
		options := ""
		if generationField(u.kind) != nil { // the code goes on deciding what it means
			options = ", " + qualifier + manualGeneration + "()"
		}
		return fmt.Sprintf("// %s writes the status of every %s.\nvar %[1]s = %[3]sNewWriter(%s%s)", name, u.kind.Obj().Name(), qualifier, manager, options)
	}

	if home, ok := commonFile(sites); ok {
		name := home.packageName(lowerFirst(u.kind.Obj().Name()) + "StatusWriter")
		fix.Edits = append(fix.Edits, home.linesAfter(afterImports(home.file()), "\n"+declare(name, home.importOf(fix, w.Types)+".")))
		return func(site) string { return name }, nil
	}
	// The generated package is the one place that all others can import.
	generated := u.byTypes[w.Types]
	if generated == nil {
		return nil, fmt.Errorf("several packages need the writer, and %s is in another module; make one and pass it to them", w.Path)
	}
	name := generated.packageName("Shared")
	file := freshName(strings.ToLower(name), func(file string) bool {
		_, err := os.Lstat(filepath.Join(w.Dir, file+".go"))
		return err == nil
	})
	fix.Edits = append(fix.Edits, edit.Edit{File: filepath.Join(w.Dir, file+".go"), Text: "package " + w.Name + "\n\n" + declare(name, "") + "\n"})
	return func(s site) string { return s.importOf(fix, w.Types) + "." + name }, nil
}

// fieldManager returns the first that an update names, or else one that no other program has.
func (u *unit) fieldManager(updates []*update) string {
	if i := slices.IndexFunc(updates, func(u *update) bool { return u.manager != "" }); i >= 0 {
		return updates[i].manager
	}
	name := strings.ToLower(u.kind.Obj().Name()) + "-controller"
	if program := u.programs[0]; u.hasPeers {
		within := path.Base(program.Path)
		if program.Module != nil && program.Path != program.Module.Path {
			within = strings.TrimPrefix(strings.TrimPrefix(program.Path, program.Module.Path+"/"), "cmd/")
		}
		name = strings.ReplaceAll(within, "/", "-") + "-" + name
	}
	return strconv.Quote(name)
}

// commonFile returns a site in a file that every build of the sites' package has, if they have only one package.
func commonFile(sites []site) (site, bool) {
	if slices.ContainsFunc(sites, func(s site) bool { return s.code != sites[0].code }) {
		return site{}, false
	}
	nowhere := build.Context{GOOS: "none", GOARCH: "none"}
	for _, s := range sites {
		dir, name := filepath.Split(s.Fset.File(s.node().Pos()).Name())
		if everywhere, _ := nowhere.MatchFile(dir, name); everywhere && !slices.ContainsFunc(s.file().Comments, isBuildConstraint) {
			return s, true
		}
	}
	return site{}, false
}

func isBuildConstraint(group *ast.CommentGroup) bool {
	return slices.ContainsFunc(group.List, func(c *ast.Comment) bool { return strings.HasPrefix(c.Text, "//go:build") })
}

func afterImports(file *ast.File) token.Pos {
	after := file.Name.End()
	for _, decl := range file.Decls {
		if group, ok := decl.(*ast.GenDecl); ok && group.Tok == token.IMPORT {
			after = group.End()
		}
	}
	return after
}

// reuse finds the writer that the program has: a field of the receiver, or a package variable.
func (u *unit) reuse(fix *edit.Fix, w *writer, sites []site, made string) (writerAt func(site) string, err error) {
	for _, option := range []string{"Owns", "OwnsAllExcept"} {
		if at, ok := u.findCall(w, option); ok {
			return nil, fmt.Errorf("the writer at %s owns only part of the status; give this write's parts an owner, then call Begin and Apply", at)
		}
	}
	if _, manual := u.findCall(w, manualGeneration); !manual && u.assigns(generationField(u.kind)) {
		return nil, fmt.Errorf("the writer made at %s always sets status.observedGeneration, and so would overrule the code; give it %s", made, manualGeneration)
	}
	if controller := commonReceiver(sites); controller != nil {
		for field := range structOf(controller).Fields() {
			if types.Identical(field.Type(), w.typ) {
				return func(s site) string { return s.receiver().Name + "." + field.Name() }, nil
			}
		}
	}
	for _, c := range append(u.members(), u.byTypes[w.Types]) {
		if c == nil {
			continue
		}
		for _, name := range c.Types.Scope().Names() {
			v, ok := c.Types.Scope().Lookup(name).(*types.Var)
			if !ok || !types.Identical(v.Type(), w.typ) || slices.ContainsFunc(sites, func(s site) bool {
				return s.code != c && (!v.Exported() || c.Name == "main" || slices.Contains(dependencies(c.Package), s.Package))
			}) {
				continue
			}
			return func(s site) string {
				if s.code == c {
					return name
				}
				return s.importOf(fix, c.Types) + "." + name
			}, nil
		}
	}
	return nil, fmt.Errorf("the writer made at %s is out of reach; pass it here and to the read, then call Begin and Apply", made)
}

// findCall returns where the unit's programs call a function of the writer's package.
func (u *unit) findCall(w *writer, function string) (place string, ok bool) {
	wanted := w.Types.Scope().Lookup(function)
	for _, c := range u.members() {
		for at := range c.root().Preorder((*ast.CallExpr)(nil)) {
			if call := at.Node().(*ast.CallExpr); wanted != nil && typeutil.Callee(c.Info, call) == wanted && !ast.IsGenerated(site{c, at}.file()) {
				return c.place(call.Pos()), true
			}
		}
	}
	return "", false
}

// generationField returns status.observedGeneration of kind, or nil.
func generationField(kind *types.Named) *types.Var {
	status, _, _ := types.LookupFieldOrMethod(kind, false, nil, "Status")
	if status == nil {
		return nil
	}
	object, _, _ := types.LookupFieldOrMethod(status.Type(), false, nil, "ObservedGeneration")
	field, _ := object.(*types.Var)
	return field
}

func (u *unit) assigns(field *types.Var) bool {
	for _, c := range u.members() {
		for _, fn := range c.functions() {
			for instruction := range ir.Instructions(fn) {
				if store, ok := instruction.(*ssa.Store); ok {
					if address, ok := store.Addr.(*ssa.FieldAddr); ok && fieldOf(address) == field {
						return true
					}
				}
			}
		}
	}
	return false
}

// commonReceiver returns the struct type whose methods hold all sites, or nil.
func commonReceiver(sites []site) *types.Named {
	var common *types.Named
	for _, s := range sites {
		name := s.receiver()
		if name == nil {
			return nil
		}
		receiver := pointee(s.Info.TypeOf(name))
		if receiver == nil || common != nil && receiver != common {
			return nil
		}
		common = receiver
	}
	return common
}

// receiver returns that of the method around s, unless it has no name there.
func (s site) receiver() *ast.Ident {
	method, _, ok := enclosing[*ast.FuncDecl](s.at)
	if !ok || method.Recv == nil || len(method.Recv.List[0].Names) == 0 {
		return nil
	}
	name, pos := method.Recv.List[0].Names[0], s.node().Pos()
	if _, visible := s.Types.Scope().Innermost(pos).LookupParent(name.Name, pos); visible == nil || visible != s.Info.Defs[name] {
		return nil
	}
	return name
}

// packageName returns a name that nothing in the package's directory has.
func (c *code) packageName(wanted string) string {
	texts := slices.AppendSeq(slices.Collect(maps.Values(c.unloadedFiles())), maps.Values(c.Text))
	name := freshName(wanted, func(name string) bool {
		// The generated code's comments are prose, and it has no other builds.
		return c.introduced[name] || c.Types.Scope().Lookup(name) != nil ||
			!token.IsExported(name) && slices.ContainsFunc(texts, regexp.MustCompile(`\b`+name+`\b`).Match)
	})
	c.introduced[name] = true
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
