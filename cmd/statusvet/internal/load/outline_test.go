package load

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"slices"
	"testing"
)

func TestOutline(t *testing.T) {
	for _, test := range []struct{ name, text, want string }{
		{"body", "func f() {\n\tif x { y() }\n}", "func f() {\n\n}"},
		{"braces in text", "func f() { \"}\\\"\"; '}'; `}\\`; /* } */ // }\n}", "func f() {\n}"},
		{"types", "func f(struct{ a int }) interface{ m() } { return nil }", "func f(struct{ a int }) interface{ m() } {}"},
		{"name like a keyword", "var v = mystruct{1}", "var v = mystruct{}"},
		{"counted array", "var a, b = [...]struct{ n int }{{1}, {2}}, []int{3}", "var a, b = [...]struct{ n int }{{1}, {2}}, []int{}"},
		{"comments", "//go:build go1.24\n// a\nconst c = 4 / 2 /* b\n*/", "//go:build go1.24\n \nconst c = 4 / 2  \n"},
		{"comment in a tag", "type t struct{ a int `x:\"//\"` }", "type t struct{ a int `x:\"//\"` }"},
		{"unfinished", "func f() { \"", "func f() {"},
	} {
		if got := string(outline([]byte(test.text))); got != test.want {
			t.Errorf("%s: got %q, want %q", test.name, got, test.want)
		}
	}
}

// FuzzOutline checks that an outline parses whenever its file does, and
// declares the same names on the same lines.
func FuzzOutline(f *testing.F) {
	seed, err := os.ReadFile("outline.go")
	if err != nil {
		f.Fatal(err)
	}
	f.Add(seed)
	f.Add([]byte("package p; var a = [...]struct{ n int }{{1}}; func f[T interface{ ~int }](x T) /**/ { _ = '{' }"))
	f.Fuzz(func(t *testing.T, text []byte) {
		got, gotErr := declarations(outline(slices.Clone(text)))
		if want, err := declarations(text); err == nil && (gotErr != nil || !slices.Equal(got, want)) {
			t.Errorf("got %v (%v), want %v", got, gotErr, want)
		}
	})
}

func declarations(text []byte) ([]int, error) {
	fset := token.NewFileSet()
	file, err := parser.ParseFile(fset, "", text, parser.SkipObjectResolution)
	var lines []int
	for _, decl := range file.Decls {
		lines = append(lines, fset.PositionFor(decl.Pos(), false).Line)
	}
	return lines, err
}

// TestDeclarationsMatchSource loads some packages twice, in full and as mere
// dependencies, and compares all that they export.
func TestDeclarationsMatchSource(t *testing.T) {
	paths := []string{"go/types", "net/http", "reflect", "slices", "time", "unicode"}
	importer := "package p\n"
	for _, path := range paths {
		importer += "import _ \"" + path + "\"\n"
	}
	file := filepath.Join(t.TempDir(), "p.go")
	if err := os.WriteFile(file, []byte(importer), 0o666); err != nil {
		t.Fatal(err)
	}
	full, shortened := exports(t, paths), exports(t, []string{file})
	for _, path := range paths {
		if len(full[path]) == 0 || !slices.Equal(full[path], shortened[path]) {
			t.Errorf("%s exports\n%q\nbut as a dependency\n%q", path, full[path], shortened[path])
		}
	}
}

func exports(t *testing.T, patterns []string) map[string][]string {
	all, err := Load(Config{Visit: func(*Source) {}}, patterns)
	if err != nil {
		t.Fatal(err)
	}
	exported := map[string][]string{}
	for _, p := range all {
		if len(p.Errors) > 0 {
			t.Errorf("%s: %v", p.Path, p.Errors)
		}
		if p.Types == nil {
			continue
		}
		for _, name := range slices.DeleteFunc(p.Types.Scope().Names(), func(name string) bool { return !ast.IsExported(name) }) {
			object := p.Types.Scope().Lookup(name)
			methods := types.NewMethodSet(types.NewPointer(object.Type()))
			exported[p.Path] = append(exported[p.Path], object.String(), methods.String())
		}
	}
	return exported
}
