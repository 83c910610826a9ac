package conditionlist

import (
	"os"
	"slices"
	"testing"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/checker"

	"github.com/statuskit/statuskit/analyzers/internal/vettest"
)

// Each file has one finding, and a golden file that shows it fixed.
func TestFixes(t *testing.T) {
	pkgs := vettest.Load(t, "conditionlist/fixes")
	graph, err := checker.Analyze([]*analysis.Analyzer{Analyzer}, pkgs, nil)
	if err != nil {
		t.Fatal(err)
	}
	diagnostics := graph.Roots[0].Diagnostics
	if len(diagnostics) != len(pkgs[0].Syntax) {
		t.Fatalf("got %d findings in %d files", len(diagnostics), len(pkgs[0].Syntax))
	}
	for _, diagnostic := range diagnostics {
		file := pkgs[0].Fset.File(diagnostic.Pos)
		if len(diagnostic.SuggestedFixes) != 1 {
			t.Fatalf("%s: got %d fixes", file.Name(), len(diagnostic.SuggestedFixes))
		}
		got := read(t, file.Name())
		for _, edit := range slices.Backward(diagnostic.SuggestedFixes[0].TextEdits) {
			got = got[:file.Offset(edit.Pos)] + string(edit.NewText) + got[file.Offset(edit.End):]
		}
		if want := read(t, file.Name()+".golden"); got != want {
			t.Errorf("%s: got\n%s\nwant\n%s", file.Name(), got, want)
		}
	}
}

func read(t *testing.T, name string) string {
	t.Helper()
	text, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}
