package analyzers

import (
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/checker"

	"github.com/statuskit/statuskit/analyzers/cachedstatus"
	"github.com/statuskit/statuskit/analyzers/internal/flow"
	"github.com/statuskit/statuskit/analyzers/internal/vettest"
)

func TestReachingTheLimitIsReported(t *testing.T) {
	defer func(steps int) { flow.MaxSteps = steps }(flow.MaxSteps)
	flow.MaxSteps = 3
	graph, err := checker.Analyze([]*analysis.Analyzer{cachedstatus.Analyzer}, vettest.Load(t, "cachedstatus"), nil)
	if err != nil {
		t.Fatal(err)
	}
	if !slices.ContainsFunc(graph.Roots, func(action *checker.Action) bool {
		return slices.ContainsFunc(action.Diagnostics, func(d analysis.Diagnostic) bool {
			return strings.HasPrefix(d.Message, "versionCarriedOver was not checked in full for cachedstatus")
		})
	}) {
		t.Error("a function that the analysis gave up on passes as clean")
	}
}
