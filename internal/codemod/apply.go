package codemod

import (
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"
)

// A Result is a program after a change.
type Result struct {
	Packages []*packages.Package // all that were given and the new ones, each after its imports
	Files    map[string][]byte   // the changed and new files, by their names in the module

	dir       string
	libraries map[string]*types.Package
	chunks    map[*ast.File][]chunk
}

// Apply makes the edits, once, and type-checks the packages. Positions in the
// changed files have names below dir, but only [Result.Write] puts them there.
// Whatever the error, the result has the files that were printed.
func (c *Change) Apply(dir string) (*Result, error) {
	r := &Result{Files: map[string][]byte{}, dir: dir, libraries: map[string]*types.Package{}, chunks: map[*ast.File][]chunk{}}
	for _, pkg := range c.pkgs {
		r.addLibrary(pkg.Types)
	}
	for _, pkg := range c.pkgs {
		printed, err := c.print(pkg, r)
		if err != nil {
			return r, err
		}
		for _, pkg := range printed {
			if err := r.check(pkg); err != nil {
				return r, err
			}
		}
	}
	return r, nil
}

func (r *Result) addLibrary(pkg *types.Package) {
	if r.libraries[pkg.Path()] == nil {
		r.libraries[pkg.Path()] = pkg
		for _, imported := range pkg.Imports() {
			r.addLibrary(imported)
		}
	}
}

// print returns the new packages below pkg and then a copy of pkg, with new syntax.
func (c *Change) print(pkg *packages.Package, r *Result) ([]*packages.Package, error) {
	changed := *pkg
	changed.Syntax = slices.Clone(pkg.Syntax)
	added := map[string]*packages.Package{}
	for i, file := range pkg.Syntax {
		if c.edits[file] == nil {
			continue
		}
		name := pkg.Fset.File(file.FileStart).Name()
		text, err := os.ReadFile(name)
		if err != nil {
			return nil, err
		}
		if name, err = filepath.Rel(pkg.Module.Dir, name); err != nil {
			return nil, err
		}
		from := &original{pkg, file, text, c.edits[file]}
		printerFor := func(pkgPath string) *printer {
			return &printer{original: from, pkgPath: pkgPath, libraries: r.libraries, aliases: map[string]string{}}
		}
		if changed.Syntax[i], err = r.parse(pkg.Fset, name, printerFor(pkg.PkgPath).edited()); err != nil {
			return nil, err
		}
		for _, f := range c.added {
			if f.from != file {
				continue
			}
			syntax, err := r.parse(pkg.Fset, f.name(name), printerFor(f.pkgPath).moved(f.decls))
			if err != nil {
				return nil, err
			}
			if added[f.pkgPath] == nil {
				added[f.pkgPath] = &packages.Package{
					ID: f.pkgPath, PkgPath: f.pkgPath, Name: path.Base(f.pkgPath),
					Fset: pkg.Fset, Module: pkg.Module, TypesSizes: pkg.TypesSizes,
				}
			}
			added[f.pkgPath].Syntax = append(added[f.pkgPath].Syntax, syntax)
		}
	}
	byPath := func(a, b *packages.Package) int { return strings.Compare(a.PkgPath, b.PkgPath) }
	return append(slices.SortedFunc(maps.Values(added), byPath), &changed), nil
}

func (r *Result) parse(fset *token.FileSet, name string, chunks []chunk) (*ast.File, error) {
	for _, c := range chunks {
		r.Files[name] = append(r.Files[name], c.text...)
	}
	file, err := parser.ParseFile(fset, filepath.Join(r.dir, name), r.Files[name], parser.ParseComments|parser.SkipObjectResolution)
	r.chunks[file] = chunks
	return file, err
}

// check gives pkg new types. Its Imports are cut down to the packages of the result.
func (r *Result) check(pkg *packages.Package) error {
	pkg.GoFiles = nil
	for _, file := range pkg.Syntax {
		pkg.GoFiles = append(pkg.GoFiles, pkg.Fset.File(file.FileStart).Name())
	}
	pkg.CompiledGoFiles = pkg.GoFiles
	pkg.Imports = map[string]*packages.Package{}
	pkg.TypesInfo = &types.Info{
		Types:        map[ast.Expr]types.TypeAndValue{},
		Defs:         map[*ast.Ident]types.Object{},
		Uses:         map[*ast.Ident]types.Object{},
		Implicits:    map[ast.Node]types.Object{},
		Instances:    map[*ast.Ident]types.Instance{},
		Scopes:       map[ast.Node]*types.Scope{},
		Selections:   map[*ast.SelectorExpr]*types.Selection{},
		FileVersions: map[*ast.File]string{},
	}
	var errs []error
	config := types.Config{
		Sizes:     pkg.TypesSizes,
		GoVersion: "go" + pkg.Module.GoVersion,
		Error:     func(err error) { errs = append(errs, err) },
		Importer: importer(func(path string) (*types.Package, error) {
			if i := slices.IndexFunc(r.Packages, func(p *packages.Package) bool { return p.PkgPath == path }); i >= 0 {
				pkg.Imports[path] = r.Packages[i]
				return r.Packages[i].Types, nil
			}
			if library := r.libraries[path]; library != nil {
				library.MarkComplete() // export data has only a part of an indirect import, but all that is named
				return library, nil
			}
			return nil, fmt.Errorf("%s is not among the dependencies", path)
		}),
	}
	pkg.Types, _ = config.Check(pkg.PkgPath, pkg.Fset, pkg.Syntax, pkg.TypesInfo)
	r.Packages = append(r.Packages, pkg)
	return errors.Join(errs...)
}

type importer func(path string) (*types.Package, error)

func (f importer) Import(path string) (*types.Package, error) { return f(path) }

// Write puts the changed files in the directory that Apply was given.
func (r *Result) Write() error {
	for name, text := range r.Files {
		name = filepath.Join(r.dir, name)
		if err := os.MkdirAll(filepath.Dir(name), 0o777); err != nil {
			return err
		}
		if err := os.WriteFile(name, text, 0o666); err != nil {
			return err
		}
	}
	return nil
}

// Origin returns the source behind a position in the result: the one byte that
// was copied there, or all that new text stands for.
func (r *Result) Origin(pos token.Pos) Span {
	for file, chunks := range r.chunks {
		start := file.FileStart
		for _, c := range chunks {
			end := start + token.Pos(len(c.text))
			if (Span{start, end}).Contains(pos) {
				if !c.copied {
					return c.origin
				}
				pos = c.origin.From + pos - start
				return Span{pos, pos + 1}
			}
			start = end
		}
	}
	return Span{pos, pos + 1}
}
