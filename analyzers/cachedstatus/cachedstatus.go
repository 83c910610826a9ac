// Package cachedstatus reports status updates of objects that came from a cache.
package cachedstatus

import (
	_ "embed"
	"fmt"

	"github.com/statuskit/statuskit/analyzers/internal/rule"
	"github.com/statuskit/statuskit/internal/model/conflict"
	"github.com/statuskit/statuskit/internal/model/effect"
	"github.com/statuskit/statuskit/internal/model/flow"
	"github.com/statuskit/statuskit/internal/model/library"
)

//go:embed doc.md
var doc string

// Analyzer is the cachedstatus rule.
var Analyzer = rule.New("cachedstatus", doc, run)

func run(pass *rule.Pass) {
	rule.Filter(pass, pass.Effects.Writes(), judge, func(site *effect.Site[effect.Write], w effect.Write) string {
		through, harm := "", "so it conflicts whenever the cache lags"
		if site.InHelper() {
			through = " to the status update at " + site.Where.String() + ","
		}
		if w.Conflict == conflict.Handled {
			harm = "so it has a conflict to handle whenever the cache lags"
		}
		return fmt.Sprintf("%s sends %s, %s,%s %s; apply the status instead, with statusgen and statusvet -fix",
			pass.CallName(site.Call()), pass.ObjectName(site.Call(), site.Object, "an object"), w.Cites.Read, through, harm)
	})
}

func judge(w effect.Write) rule.Verdict {
	if w.Verb != library.Update || !w.Status || w.Version.Freshness != flow.Stale {
		return rule.Fine
	}
	return rule.FaultyUnless(w.Conflict == conflict.Handled)
}
