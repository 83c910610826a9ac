package vettest

import (
	"go/token"
	"os"
	"slices"
	"testing"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/checker"
)

// Fixes applies an analyzer's fixes to each file of its fixture package "fixes",
// and expects the text of the golden file beside it.
func Fixes(t *testing.T, analyzer *analysis.Analyzer) {
	t.Helper()
	pkg := Load(t, analyzer.Name+"/fixes")
	graph, err := checker.Analyze([]*analysis.Analyzer{analyzer}, pkg, nil)
	if err != nil {
		t.Fatal(err)
	}
	edits := map[*token.File][]analysis.TextEdit{}
	for _, diagnostic := range graph.Roots[0].Diagnostics {
		for _, fix := range diagnostic.SuggestedFixes {
			file := pkg[0].Fset.File(diagnostic.Pos)
			edits[file] = append(edits[file], fix.TextEdits...)
		}
	}
	for _, syntax := range pkg[0].Syntax {
		file := pkg[0].Fset.File(syntax.Pos())
		got := read(t, file.Name())
		for _, edit := range slices.Backward(edits[file]) {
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
