// Package managerclient reports a manager whose client is not what the settings say.
package managerclient

import (
	_ "embed"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/statuskit/statuskit/analyzers/internal/rule"
	"github.com/statuskit/statuskit/internal/model/flow"
	"github.com/statuskit/statuskit/internal/model/library"
	"github.com/statuskit/statuskit/internal/settings"
)

//go:embed doc.md
var doc string

// Analyzer is the managerclient rule.
var Analyzer = rule.New("managerclient", doc, run)

func run(pass *rule.Pass) {
	stated := pass.Settings.Client()
	if stated == settings.Unstated || pass.SupportsTests {
		return
	}
	for _, fn := range pass.Flow.Functions {
		for _, call := range pass.Flow.Calls(fn) {
			options := library.ManagerOptions(call.Common())
			if options == nil {
				continue
			}
			if actual := clientOf(pass, call, options); actual != settings.Unstated && actual != stated {
				pass.Reportf(call.Pos(), "this manager's client is %s, but %s:%d says %s, and the other rules go by that; change one of them",
					actual, settings.FileName, pass.Settings.Manager.Line, stated)
			}
		}
	}
}

func clientOf(pass *rule.Pass, call ssa.CallInstruction, options ssa.Value) settings.Client {
	unset := func(path flow.Path) bool {
		origins := pass.Flow.Continue(pass.Flow.Origins(options, path, call))
		return len(origins) > 0 && !slices.ContainsFunc(origins, func(o flow.Origin) bool {
			return o.Literal != "nil" && (o.Kind != flow.Built || o.Path == "")
		})
	}
	switch {
	case !unset(".NewClient") && slices.ContainsFunc(pass.Pkg.Imports(), library.IsQuietPackage):
		return settings.Quiet
	// Options for the cache may turn it off for the kinds that matter.
	case unset(".NewClient") && (unset(".Client.Cache") || pass.Settings.Client() == settings.Quiet):
		return settings.Cached
	}
	return settings.Unstated
}
