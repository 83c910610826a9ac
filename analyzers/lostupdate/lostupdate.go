// Package lostupdate reports updates that erase what others wrote.
package lostupdate

import (
	_ "embed"
	"fmt"

	"github.com/statuskit/statuskit/analyzers/internal/rule"
	"github.com/statuskit/statuskit/internal/model/effect"
	"github.com/statuskit/statuskit/internal/model/library"
)

//go:embed doc.md
var doc string

// Analyzer reports built objects and replaced maps that are sent by Update.
var Analyzer = rule.New("lostupdate", doc, run)

func run(pass *rule.Pass) {
	if !pass.SupportsTests {
		checkBuilt(pass)
		checkMaps(pass)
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
	rule.Filter(pass, pass.Effects.Writes(), judge, func(site *effect.Site[effect.Write], w effect.Write) string {
		call, name := pass.CallName(site.Call()), pass.ObjectName(site.Call(), site.Object, "an object")
		if site.InHelper() {
			call += ", at " + site.Where.String() + ","
		}
		if w.Cites.Built != "" {
			name += ", built at " + w.Cites.Built.String() + ","
		}
		version := "no resourceVersion, so"
		if w.Object.Borrowed {
			version = "the live resourceVersion copied at " + w.Cites.Borrowed.String() + ", so"
		} else if w.Kind != "" && !library.IsBuiltIn(w.Kind) {
			version += " the server refuses it if the kind is a custom resource, and otherwise"
		}
		return fmt.Sprintf("%s sends %s with %s it erases the %s that others added, and their edits to the rest; change the live object and send that, or apply",
			call, name, version, rule.List((effect.AllShared &^ w.Object.Kept).Nouns()))
	})
}

// checkMaps reports the shared maps of a live object that are replaced.
func checkMaps(pass *rule.Pass) {
	judge := func(r effect.Replacement) rule.Verdict {
		if !r.DropsKeys {
			return rule.Fine
		}
		return rule.FaultyUnless(r.Speculative)
	}
	rule.Filter(pass, pass.Effects.Replacements(), judge, func(site *effect.Site[effect.Replacement], r effect.Replacement) string {
		name, place := pass.StoreName(site.Store), ""
		if r.Read != "" {
			name += ", read at " + r.Read.String() + ","
		}
		if site.InHelper() {
			place = " at " + site.Where.String()
		}
		if r.Dispatched {
			place += ", in one implementation,"
		}
		return fmt.Sprintf("the %s of %s are replaced%s by a map that is not derived from them, so the update erases the keys that others added; set your own keys in the existing map",
			effect.SharedMaps[r.Path], name, place)
	})
}
