package prune

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/go/packages"

	"github.com/statuskit/statuskit/templates"
)

func TestInternal(t *testing.T) {
	files := map[string][]byte{
		"user/user.go": []byte("package user\n\nvar _ = lib.Config{Wanted: true}.Run\n"),
		"internal/lib/unused.go": []byte(`package lib

func Unused() { rare() }
`),
		"internal/lib/lib.go": []byte(`package lib

import (
	"fmt"
	"os"
)

type Config struct {
	Wanted bool
	// Rare is seldom set.
	//statusgen:if Rare
	Rare bool
}

func (c Config) Run() error {
	//statusgen:if Rare
	if c.Rare {
		rare()
	}
	// This stays.
	//statusgen:if Rare Wanted
	fmt.Println(c.Wanted)
	return failure{}
}

// Stop is never called.
func (Config) Stop() {}

func rare() { os.Exit(1) }

type failure struct{}

func (failure) Error() string { return "" }
`),
	}
	if err := Internal(files); err != nil {
		t.Fatal(err)
	}
	const want = `package lib

import (
	"fmt"
)

type Config struct {
	Wanted bool
}

func (c Config) Run() error {
	// This stays.
	fmt.Println(c.Wanted)
	return failure{}
}

type failure struct{}

func (failure) Error() string { return "" }
`
	if got := string(files["internal/lib/lib.go"]); got != want || len(files) != 2 {
		t.Errorf("%v are left, and lib.go is\n%s\nwant two files, and\n%s", slices.Collect(maps.Keys(files)), got, want)
	}
}

type importerFunc func(string) (*types.Package, error)

func (f importerFunc) Import(path string) (*types.Package, error) { return f(path) }

// A cut may leave a variable unused, or take away one that is used.
func TestTheEngineCompilesWithEverySetOfShapes(t *testing.T) {
	loaded, err := packages.Load(&packages.Config{Mode: packages.NeedImports}, "../../../templates/internal/engine")
	if err == nil {
		loaded, err = packages.Load(&packages.Config{Mode: packages.NeedName | packages.NeedTypes}, slices.Collect(maps.Keys(loaded[0].Imports))...)
	}
	if err != nil {
		t.Fatal(err)
	}
	config := types.Config{Importer: importerFunc(func(path string) (*types.Package, error) {
		return loaded[slices.IndexFunc(loaded, func(p *packages.Package) bool { return p.PkgPath == path })].Types, nil
	})}

	engine, directives := map[string][]byte{}, map[string]bool{}
	names, _ := fs.Glob(templates.FS, "internal/engine/*.go")
	for _, name := range slices.DeleteFunc(names, func(name string) bool { return strings.HasSuffix(name, "_test.go") }) {
		engine[name], _ = fs.ReadFile(templates.FS, name)
		for line := range strings.Lines(string(engine[name])) {
			if fields, ok := strings.CutPrefix(strings.TrimSpace(line), "//statusgen:if "); ok {
				for field := range strings.FieldsSeq(fields) {
					directives[field] = true
				}
			}
		}
	}
	fields := slices.Sorted(maps.Keys(directives))
	if len(fields) == 0 {
		t.Fatal("the engine has no directives")
	}
	for chosen := range 1 << len(fields) {
		var set string
		for i, field := range fields {
			if chosen>>i&1 == 1 {
				set += field + ": 1, "
			}
		}
		files := maps.Clone(engine)
		files["user/user.go"] = fmt.Appendf(nil, "package user\n\nvar _ = T{%s}\nvar _ = engine.NewWriter().Begin().Apply()\n", set)
		if err := Internal(files); err != nil {
			t.Fatal(err)
		}
		delete(files, "user/user.go")
		fset := token.NewFileSet()
		var parsed []*ast.File
		for name, text := range files {
			file, err := parser.ParseFile(fset, name, text, 0)
			if err != nil || strings.Contains(string(text), "//statusgen:") {
				t.Fatalf("with {%s}, %s does not parse or holds a directive: %v", set, name, err)
			}
			parsed = append(parsed, file)
		}
		if _, err := config.Check("engine", fset, parsed, nil); err != nil {
			t.Errorf("with {%s}: %v", set, err)
		}
	}
}
