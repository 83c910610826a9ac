// Package unguardedupdate reports updates that are sent whether or not the object changed.
package unguardedupdate

import (
	_ "embed"
	"fmt"
	"strings"

	"github.com/statuskit/statuskit/analyzers/internal/rule"
	"github.com/statuskit/statuskit/internal/model/effect"
	"github.com/statuskit/statuskit/internal/model/library"
)

//go:embed doc.md
var doc string

// Analyzer is the unguardedupdate rule.
var Analyzer = rule.New("unguardedupdate", doc, run)

const remedy = "with no test of whether it changed; compare it with the live object and skip the write"

func run(pass *rule.Pass) {
	if pass.SupportsTests {
		return
	}
	rule.Filter(pass, pass.Effects.Writes(), judge, func(site *effect.Site[effect.Write], w effect.Write) string {
		call, when := pass.CallName(site.Call()), "on every pass"
		if w.Failing {
			when += " that fails"
		}
		if site.InHelper() {
			return fmt.Sprintf("%s writes %s at %s %s, %s", call, noun(w), site.Where, when, remedy)
		}
		return fmt.Sprintf("%s sends %s %s, %s", call, pass.ObjectName(site.Call(), site.Object, "the object"), when, remedy)
	})
}

func judge(w effect.Write) rule.Verdict {
	if !w.Reconciled || w.Recurrence == effect.Guarded || library.IsHeartbeat(w.Kind) {
		return rule.Fine
	}
	return rule.FaultyUnless(w.Recurrence == effect.Occasional || w.Verb != library.Update)
}

func noun(w effect.Write) string {
	kind := "an object"
	if w.Kind != "" {
		kind = "the " + w.Kind[strings.LastIndex(w.Kind, ".")+1:]
	}
	if w.Status {
		return "the status of " + kind
	}
	return kind
}
