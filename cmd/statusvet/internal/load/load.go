// Package load type-checks packages from source, without compiling anything.
//
// It does much less than go/packages would. Of a package whose source the
// analyzers do not read, it checks only the declarations that an importer can
// reach, and it loads only the imports that those mention. Syntax is handed to
// the caller one package at a time and is not kept.
package load

import (
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"os"
	"runtime"
	"slices"
	"sync"

	"golang.org/x/tools/go/analysis"

	"github.com/statuskit/statuskit/analyzers"
	"github.com/statuskit/statuskit/internal/model/library"
)

// Config says how to load.
type Config struct {
	Tags string // build tags, as for go build

	// Overlay holds the text to use in place of some files, by absolute path.
	Overlay map[string][]byte

	// Visit receives every package that matches the patterns, and every
	// dependency whose source the analyzers read, unless it has errors. Calls
	// are concurrent, but a package comes after its imports.
	Visit func(*Source)

	// Warn, if set, receives what the go command says of a pattern that matches
	// nothing while others do.
	Warn func(string)

	// Progress, if set, is told whenever a matching package is finished.
	// Calls are not concurrent.
	Progress func(done, total int)
}

// A Package is a package without its syntax.
type Package struct {
	Path    string
	Name    string
	Dir     string
	GoFiles []string
	Module  *analysis.Module // nil in GOPATH mode and in the standard library
	Root    bool             // whether it matches the patterns
	Types   *types.Package   // nil if nothing needed it, or if it could not be read
	Errors  []Error

	need    analyzers.Need
	cgo     bool
	imports map[string]*Package // by the path as the source spells it
	once    sync.Once
}

// An Error is a reason why a package cannot be analysed.
type Error struct {
	Pos     string // "file:line:column", or empty
	Message string
}

func (e Error) Error() string {
	if e.Pos == "" {
		return e.Message
	}
	return e.Pos + ": " + e.Message
}

// A Source is a type-checked package with its syntax.
type Source struct {
	*Package
	Fset  *token.FileSet
	Files []*ast.File
	Info  *types.Info
	Sizes types.Sizes
	Text  map[string][]byte // of the GoFiles, as they were parsed
}

// Imports returns the packages that p imports.
func (p *Package) Imports() []*Package {
	return slices.Collect(maps.Values(p.imports))
}

// Analysed reports whether the analyzers read the source of p, which they do
// for code that deals with Kubernetes objects, other than the usual libraries.
func (p *Package) Analysed() bool {
	return p.need == analyzers.NeedSource
}

type loader struct {
	Config
	fset   *token.FileSet
	sizes  types.Sizes
	byPath map[string]*Package
	cpus   chan struct{}

	buildFlags []string
}

// Load visits the packages that match the patterns. It returns them and their
// dependencies, each after its imports. A fault in one package is recorded in
// its Errors and does not stop the others.
func Load(config Config, patterns []string) ([]*Package, error) {
	l := &loader{
		Config: config,
		fset:   token.NewFileSet(),
		byPath: map[string]*Package{},
		cpus:   make(chan struct{}, runtime.GOMAXPROCS(0)),
	}
	if config.Tags != "" {
		l.buildFlags = append(l.buildFlags, "-tags="+config.Tags)
	}
	if len(config.Overlay) > 0 {
		dir, err := os.MkdirTemp("", "statusvet-")
		if err != nil {
			return nil, err
		}
		defer func() { _ = os.RemoveAll(dir) }()
		flag, err := writeOverlay(dir, config.Overlay)
		if err != nil {
			return nil, err
		}
		l.buildFlags = append(l.buildFlags, flag)
	}
	all, err := l.list(patterns)
	if err != nil {
		return nil, err
	}
	if l.sizes, err = l.targetSizes(); err != nil {
		return nil, err
	}

	roots := slices.DeleteFunc(slices.Clone(all), func(p *Package) bool { return !p.Root })
	finished := make(chan struct{})
	for _, p := range roots {
		go func() {
			l.load(p)
			finished <- struct{}{}
		}()
	}
	for done := range roots {
		if l.Progress != nil {
			l.Progress(done, len(roots))
		}
		<-finished
	}
	return all, nil
}

func (l *loader) load(p *Package) {
	p.once.Do(func() {
		switch {
		case p.Path == "unsafe":
			p.Types = types.Unsafe
		case len(p.GoFiles) == 0:
		case p.Root || p.Analysed():
			l.loadSource(p)
		case library.IsOwn(p.Path, p.Module):
			l.loadHelpers(p)
		default:
			l.loadDeclarations(p)
		}
	})
}

func (l *loader) loadAll(packages []*Package) {
	var group sync.WaitGroup
	for _, p := range packages {
		group.Go(func() { l.load(p) })
	}
	group.Wait()
}

// onCPU limits the work in progress, and with it the syntax held in memory.
func (l *loader) onCPU(work func()) {
	l.cpus <- struct{}{}
	defer func() { <-l.cpus }()
	work()
}

func (l *loader) loadSource(p *Package) {
	l.loadAll(p.Imports())
	l.onCPU(func() {
		text := l.read(p, p.GoFiles)
		files := l.parseSource(p, text)
		info := newInfo()
		l.check(p, files, info)
		if len(p.Errors) == 0 {
			l.Visit(&Source{Package: p, Fset: l.fset, Files: files, Info: info, Sizes: l.sizes, Text: text})
		}
	})
}

// loadHelpers loads a general package of the user's module. Its bodies only add to what is
// found in its importers, so a fault in them, such as a missing C header, does not fail the run.
func (l *loader) loadHelpers(p *Package) {
	listed := slices.Clip(p.Errors)
	if l.loadSource(p); len(p.Errors) > len(listed) {
		p.Errors = listed
		l.loadDeclarations(p)
	}
}

func (l *loader) loadDeclarations(p *Package) {
	var files []*ast.File
	l.onCPU(func() { files = l.parseDeclarations(p) })
	mentioned := map[*Package]bool{}
	for _, file := range files {
		for _, spec := range file.Imports {
			if imported := p.imports[importPath(spec)]; imported != nil {
				mentioned[imported] = true
			}
		}
	}
	l.loadAll(slices.Collect(maps.Keys(mentioned)))
	l.onCPU(func() { l.check(p, files, nil) })
}
