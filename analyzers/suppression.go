package analyzers

import (
	_ "embed"
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/statuskit/statuskit/internal/model/directive"
)

//go:embed suppression.md
var suppressionDoc string

// suppression reports the faults of a suppression comment that no single rule owns.
var suppression = &analysis.Analyzer{
	Name:     "suppression",
	Doc:      suppressionDoc,
	URL:      "https://github.com/statuskit/statuskit/blob/main/docs/rules.md#suppression",
	Requires: []*analysis.Analyzer{directive.Analyzer},
	Run: func(pass *analysis.Pass) (any, error) {
		for _, ignore := range pass.ResultOf[directive.Analyzer].(*directive.Ignores).Own {
			if ignore.Err != nil {
				pass.Reportf(ignore.Pos, "%v", ignore.Err)
			} else if i := slices.IndexFunc(ignore.Rules, isUnknownRule); i >= 0 {
				pass.Reportf(ignore.Pos, "the suppression names %q, which is no rule; statusvet help lists them", ignore.Rules[i])
			}
		}
		return nil, nil
	},
}

func isUnknownRule(name string) bool {
	return !slices.ContainsFunc(rules, func(rule *analysis.Analyzer) bool { return rule.Name == name })
}
