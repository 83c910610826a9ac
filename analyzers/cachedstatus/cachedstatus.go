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
	rule.Check[effect.Write]{Judge: pass.UnlessQuieted(judge), Group: byRead, Describe: func(site *effect.Site[effect.Write], w effect.Write) string {
		harm := "conflicts"
		if w.Conflict == conflict.Handled || pass.Quieted(w) {
			harm = "has a conflict to handle"
		}
		return fmt.Sprintf("%s sends %s, %s, so it %s whenever the cache lags; apply the status with a writer from statusgen",
			pass.SiteName(site.Call(), site.Via), pass.ObjectName(site.Call(), site.Object, "an object"), w.Cites.Read, harm)
	}}.Run(pass, pass.Effects.Writes())
}

// byRead groups the updates of one read, and ranks the routine one first: it carries the most.
func byRead(_ *effect.Site[effect.Write], w effect.Write) (string, int) {
	switch {
	case w.Failing || w.Deleting:
		return w.Cites.Read, 0
	case w.Recurrence == effect.Occasional:
		return w.Cites.Read, 1
	}
	return w.Cites.Read, 2 + len(w.Changes)
}

func judge(w effect.Write) rule.Verdict {
	if w.Verb != library.Update || !w.Status || w.Version.Freshness != flow.Stale {
		return rule.Fine
	}
	return rule.FaultyUnless(w.Conflict == conflict.Handled)
}
