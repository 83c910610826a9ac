package analyzers

import (
	_ "embed"
	"fmt"
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/statuskit/statuskit/analyzers/internal/rule"
	"github.com/statuskit/statuskit/internal/model/directive"
	"github.com/statuskit/statuskit/internal/settings"
)

//go:embed suppression.md
var suppressionDoc string

// suppression reports the faults of a suppression comment that no single rule owns.
var suppression = &analysis.Analyzer{
	Name:     "suppression",
	Doc:      suppressionDoc,
	URL:      "https://github.com/statuskit/statuskit/blob/main/docs/rules.md#suppression",
	Requires: []*analysis.Analyzer{directive.Analyzer, settings.Analyzer},
	Run: func(pass *analysis.Pass) (any, error) {
		if !pass.ResultOf[settings.Analyzer].(*settings.Settings).Runs(pass.Analyzer.Name) {
			return nil, nil
		}
		for _, ignore := range pass.ResultOf[directive.Analyzer].(*directive.Ignores).Own {
			if ignore.Err != nil {
				rule.Emit(pass, analysis.Diagnostic{Pos: ignore.Pos, Message: ignore.Err.Error()})
			} else if i := slices.IndexFunc(ignore.Rules, isUnknownRule); i >= 0 {
				message := fmt.Sprintf("the suppression names %q, which is no rule; statusvet help lists them", ignore.Rules[i])
				rule.Emit(pass, analysis.Diagnostic{Pos: ignore.Pos, Message: message})
			}
		}
		return nil, nil
	},
}

func isUnknownRule(name string) bool {
	return !slices.ContainsFunc(rules, func(rule *analysis.Analyzer) bool { return rule.Name == name })
}
