package deadguard_test

import (
	"os"
	"slices"
	"testing"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/checker"

	"github.com/statuskit/statuskit/analyzers/deadguard"
	"github.com/statuskit/statuskit/analyzers/internal/vettest"
)

func TestFixes(t *testing.T) {
	graph, err := checker.Analyze([]*analysis.Analyzer{deadguard.Analyzer}, vettest.Load(t, "deadguard"), nil)
	if err != nil {
		t.Fatal(err)
	}
	var fixed []string
	for _, action := range graph.Roots {
		for _, diagnostic := range action.Diagnostics {
			for _, fix := range diagnostic.SuggestedFixes {
				file, edit := action.Package.Fset.File(diagnostic.Pos), fix.TextEdits[0]
				text, err := os.ReadFile(file.Name())
				if err != nil {
					t.Fatal(err)
				}
				before, after := text[file.Offset(diagnostic.Pos):file.Offset(edit.Pos)], text[file.Offset(edit.End):file.Offset(diagnostic.End)]
				fixed = append(fixed, string(slices.Concat(before, edit.NewText, after)))
			}
		}
	}
	want := []string{
		"equality.Semantic.DeepDerivative(spec, &live.Spec)",
		"equality.Semantic.DeepEqual(&pod.Status, before)",
		"reflect.DeepEqual(before, &pod.Status)",
		"reflect.DeepEqual(before, &pod.Status)",
		"reflect.DeepEqual(pod.Status, current(pod))",
	}
	if slices.Sort(fixed); !slices.Equal(fixed, want) {
		t.Errorf("the fixes give\n%q, want\n%q", fixed, want)
	}
}
