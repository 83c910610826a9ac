package analyzers

import (
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/checker"

	"github.com/statuskit/statuskit/analyzers/cachedstatus"
	"github.com/statuskit/statuskit/analyzers/internal/vettest"
	"github.com/statuskit/statuskit/internal/model/flow"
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

// A lost bound on access paths shows as this test's timeout.
func TestChainsOfStepsEnd(t *testing.T) {
	graph, err := checker.Analyze(All(), vettest.Load(t, "chains"), nil)
	if err != nil {
		t.Fatal(err)
	}
	found := false
	for _, action := range graph.Roots {
		for _, d := range action.Diagnostics {
			found = found || action.Analyzer == cachedstatus.Analyzer
			if strings.Contains(d.Message, "not checked in full") {
				t.Error(d.Message)
			}
		}
	}
	if !found {
		t.Error("the status update of a cached object is not reported")
	}
}

// A rule with a fact would run on every dependency, and would know of other packages what no other rule does.
func TestRulesHaveNoFacts(t *testing.T) {
	for _, rule := range All() {
		if len(rule.FactTypes) > 0 {
			t.Errorf("%s has a fact of its own; put it in the model's summary", rule.Name)
		}
	}
}
