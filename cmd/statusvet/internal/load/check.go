package load

import (
	"errors"
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"go/types"
	"maps"
	"os"
	"slices"
	"strconv"
)

// parseSource parses p in full, except for the generated bodies of a dependency.
func (l *loader) parseSource(p *Package, texts map[string][]byte) []*ast.File {
	if p.cgo {
		if compiled, err := l.runCgo(p); err == nil {
			texts = l.read(p, compiled)
		} else {
			p.Errors = append(p.Errors, Error{Message: err.Error()})
		}
	}
	files := l.parse(p, texts, parser.ParseComments)
	for _, file := range files {
		if !dropsBodies(p, file) {
			continue
		}
		for _, decl := range file.Decls {
			if fn, ok := decl.(*ast.FuncDecl); ok {
				fn.Body = nil
			}
		}
	}
	return files
}

func dropsBodies(p *Package, file *ast.File) bool {
	return !p.Root && !p.cgo && ast.IsGenerated(file)
}

// parseDeclarations parses what an importer of p can reach. It runs cgo only
// if some of that comes from C. Should cgo fail, as it does without a library's
// headers, those few types stay unknown and the importers are still analysed.
func (l *loader) parseDeclarations(p *Package) []*ast.File {
	files := l.parseOutlines(p, p.GoFiles)
	if p.cgo && slices.ContainsFunc(files, importsC) {
		if compiled, err := l.runCgo(p); err == nil {
			files = l.parseOutlines(p, compiled)
		}
	}
	return files
}

func importsC(file *ast.File) bool {
	return slices.ContainsFunc(file.Imports, func(spec *ast.ImportSpec) bool { return importPath(spec) == "C" })
}

func importPath(spec *ast.ImportSpec) string {
	path, _ := strconv.Unquote(spec.Path.Value) // the type checker reports a malformed path
	return path
}

func (l *loader) parseOutlines(p *Package, names []string) []*ast.File {
	texts := l.read(p, names)
	for name, text := range texts {
		texts[name] = outline(text)
	}
	files := l.parse(p, texts, 0)
	prune(files, p.imports)
	return files
}

func (l *loader) parse(p *Package, texts map[string][]byte, mode parser.Mode) []*ast.File {
	var files []*ast.File
	listedWell := len(p.Errors) == 0 // if not, go list has reported the same syntax errors
	for _, name := range slices.Sorted(maps.Keys(texts)) {
		file, err := parser.ParseFile(l.fset, name, texts[name], mode|parser.SkipObjectResolution)
		if list, ok := errors.AsType[scanner.ErrorList](err); ok && listedWell {
			for _, e := range list {
				p.Errors = append(p.Errors, Error{Pos: e.Pos.String(), Message: e.Msg})
			}
		}
		if file.Package.IsValid() {
			files = append(files, file)
		}
	}
	return files
}

func (l *loader) read(p *Package, names []string) map[string][]byte {
	texts := map[string][]byte{}
	for _, name := range names {
		if text, ok := l.Overlay[name]; ok {
			texts[name] = slices.Clone(text)
		} else if text, err := os.ReadFile(name); err == nil {
			texts[name] = text
		} else {
			p.Errors = append(p.Errors, Error{Message: err.Error()})
		}
	}
	return texts
}

// check sets p.Types. With a nil info, it checks declarations only. It does so
// even after other errors, as the importers of p may need only its sound parts.
func (l *loader) check(p *Package, files []*ast.File, info *types.Info) {
	// Where cgo was not run, any file may name one of its types, as _Ctype_int.
	lacksC := p.cgo && info == nil || slices.ContainsFunc(files, importsC)
	echoes := lacksC || len(p.Errors) > 0 // type errors would only follow from an earlier fault
	bodiless := map[*token.File]bool{}
	for _, file := range files {
		bodiless[l.fset.File(file.Package)] = info == nil || dropsBodies(p, file)
	}
	config := types.Config{
		Importer:         importer{p},
		Sizes:            l.sizes,
		IgnoreFuncBodies: info == nil,
		FakeImportC:      lacksC,
		Error: func(err error) {
			e, _ := errors.AsType[types.Error](err)
			// Dropping bodies leaves functions without one, and imports unused.
			if !echoes && (!e.Soft || !bodiless[l.fset.File(e.Pos)]) {
				p.Errors = append(p.Errors, Error{Pos: l.position(e.Pos), Message: e.Msg})
			}
		},
	}
	if p.Module != nil && p.Module.GoVersion != "" {
		config.GoVersion = "go" + p.Module.GoVersion
	}
	p.Types = types.NewPackage(p.Path, p.Name)
	_ = types.NewChecker(&config, l.fset, p.Types, info).Files(files) // config.Error has seen it
}

func (l *loader) position(pos token.Pos) string {
	if !pos.IsValid() {
		return ""
	}
	return l.fset.Position(pos).String()
}

type importer struct{ from *Package }

func (i importer) Import(path string) (*types.Package, error) {
	if path == "unsafe" {
		return types.Unsafe, nil
	}
	imported := i.from.imports[path]
	if imported == nil {
		return nil, errors.New("import cycle not allowed")
	}
	if imported.Types == nil {
		return nil, errors.New("it could not be loaded")
	}
	return imported.Types, nil
}

func newInfo() *types.Info {
	return &types.Info{
		Types:        map[ast.Expr]types.TypeAndValue{},
		Defs:         map[*ast.Ident]types.Object{},
		Uses:         map[*ast.Ident]types.Object{},
		Implicits:    map[ast.Node]types.Object{},
		Instances:    map[*ast.Ident]types.Instance{},
		Scopes:       map[ast.Node]*types.Scope{},
		Selections:   map[*ast.SelectorExpr]*types.Selection{},
		FileVersions: map[*ast.File]string{},
	}
}
