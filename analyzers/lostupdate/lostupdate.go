// Package lostupdate reports updates that erase what others wrote.
package lostupdate

import (
	_ "embed"
	"fmt"

	"github.com/statuskit/statuskit/analyzers/internal/rule"
	"github.com/statuskit/statuskit/internal/model/effect"
	"github.com/statuskit/statuskit/internal/model/ir"
	"github.com/statuskit/statuskit/internal/model/library"
)

//go:embed doc.md
var doc string

// Analyzer reports built objects and replaced maps that are sent by Update.
var Analyzer = rule.New("lostupdate", doc, run)

func run(pass *rule.Pass) {
	if !pass.SupportsTests {
		checkBuilt(pass)
		checkReplaced(pass)
	}
}

// checkBuilt reports the updates of objects that were not read from the server.
func checkBuilt(pass *rule.Pass) {
	judge := func(w effect.Write) rule.Verdict {
		if w.Object.Source == effect.Built && w.Verb == library.Update && !w.Status && w.Object.Kept != effect.AllShared {
			return rule.Faulty
		}
		return rule.Fine
	}
	describe := func(site *effect.Site[effect.Write], w effect.Write) string {
		call, name := pass.SiteName(site.Call(), site.Via), pass.ObjectName(site.Call(), site.Object, "an object")
		if w.Cites.Built != "" && !w.Object.Borrowed {
			name += ", built at " + w.Cites.Built.String() + ","
		}
		version, harm := "no resourceVersion", "erases"
		if w.Object.Borrowed {
			version = "the resourceVersion copied at " + w.Cites.Borrowed.String()
		} else if w.Kind != "" && !library.IsBuiltIn(w.Kind) {
			harm = "is refused, or erases"
		}
		lost := (effect.AllShared &^ w.Object.Kept).Nouns()
		if w.Object.Kept == 0 {
			lost = []string{"metadata"}
		}
		return fmt.Sprintf("%s sends %s with %s, so it %s others' %s; change the live object, or apply", call, name, version, harm, rule.List(append(lost, "edits")))
	}
	blame := func(w effect.Write) ir.Line { return w.Cites.Borrowed }
	rule.Check[effect.Write]{Judge: judge, Describe: describe, Blame: blame}.Run(pass, pass.Effects.Writes())
}

// checkReplaced reports the shared parts of a live object that are replaced.
func checkReplaced(pass *rule.Pass) {
	judge := func(r effect.Replacement) rule.Verdict {
		if !r.DropsKeys && r.Undoes == effect.NoAction {
			return rule.Fine
		}
		return rule.FaultyUnless(r.Speculative)
	}
	rule.Filter(pass, pass.Effects.Replacements(), judge, func(site *effect.Site[effect.Replacement], r effect.Replacement) string {
		name, place := pass.StoreName(site.Store), ""
		if r.Read != "" && r.Undoes == effect.NoAction {
			name += ", read at " + r.Read.String() + ","
		}
		if site.InHelper() {
			place = " at " + site.Where.String()
		}
		if r.Dispatched {
			place += ", in one implementation,"
		}
		switch part := r.Path.Selector()[1:]; r.Undoes {
		case effect.Scaling:
			return fmt.Sprintf("the Replicas of %s can become nil%s, which the server reads as 1, so the update undoes the autoscaler; keep the live value", name, place)
		case effect.Restart:
			return fmt.Sprintf("the %s of %s is replaced%s without the pod template's annotations, which undoes kubectl rollout restart; carry them over", part, name, place)
		}
		return fmt.Sprintf("the %s of %s are replaced%s by another map, so the update erases others' keys; set yours in the live map",
			effect.SharedMaps[r.Path], name, place)
	})
}
