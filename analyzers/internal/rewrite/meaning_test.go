package rewrite

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/go/packages"
)

// TestMeaningIsKept runs testdata/traps as it is and after each rewrite, all in one program.
func TestMeaningIsKept(t *testing.T) {
	module := t.TempDir()
	write := func(name string, text []byte) {
		check(t, os.MkdirAll(filepath.Dir(filepath.Join(module, name)), 0o777))
		check(t, os.WriteFile(filepath.Join(module, name), text, 0o666))
	}
	write("go.mod", []byte("module example.com\ngo 1.26\n"))
	check(t, os.CopyFS(filepath.Join(module, "traps"), os.DirFS("testdata/traps")))
	pkgs, err := packages.Load(&packages.Config{Mode: packages.LoadSyntax | packages.NeedModule, Dir: module}, "./traps")
	check(t, err)
	if packages.PrintErrors(pkgs) > 0 {
		t.Fatal("testdata/traps does not compile")
	}

	imports := []string{"example.com/traps"}
	for _, rewrite := range All() {
		change := rewrite.Change(pkgs)
		if change.Empty() {
			t.Fatalf("%s finds nothing to rewrite", rewrite.Name)
		}
		result, err := change.Apply(module)
		if err != nil {
			t.Fatalf("%s: %v\n%s", rewrite.Name, err, result.Files)
		}
		for name, text := range result.Files {
			write(filepath.Join(rewrite.Name, name), bytes.ReplaceAll(text, []byte(`"example.com/`), []byte(`"example.com/`+rewrite.Name+"/")))
		}
		imports = append(imports, "example.com/"+rewrite.Name+"/traps")
	}
	slices.Sort(imports) // the order in which they are initialised
	write("main.go", []byte(`package main; import _ "`+strings.Join(imports, `"; import _ "`)+`"; func main() {}`))

	cmd := exec.CommandContext(t.Context(), "go", "run", ".")
	cmd.Dir = module
	output, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	traces := strings.Split(strings.TrimSuffix(string(output), "\n"), "\n")
	if len(traces) != len(imports) {
		t.Fatalf("got %d traces from %d packages:\n%s", len(traces), len(imports), output)
	}
	want := traces[slices.Index(imports, "example.com/traps")]
	for i, trace := range traces {
		if trace != want {
			t.Errorf("%s: got\n%s\nwant\n%s", imports[i], trace, want)
		}
	}
}
