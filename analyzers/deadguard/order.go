package deadguard

import (
	"github.com/statuskit/statuskit/analyzers/internal/rule"
	"github.com/statuskit/statuskit/internal/model/compare"
	"github.com/statuskit/statuskit/internal/model/effect"
	"github.com/statuskit/statuskit/internal/model/library"
)

// checkMapOrder reports lists that are made in map order and never sorted.
func (c *checker) checkMapOrder() {
	judge := func(f compare.Fate) rule.Verdict {
		if f.Sorted || !f.Stored && f.Compared == "" {
			return rule.Fine
		}
		// A loop that adds what a list lacks does so once, and one that reports some entries may find few.
		recurs := f.Template || f.Status && !f.Filtered
		return rule.FaultyUnless(f.Filtered && f.Extends || f.Compared == "" && (!recurs || c.SupportsTests))
	}
	rule.Filter(c.Pass, c.Comparisons.Unordered(), judge, func(site *effect.Site[compare.Fate], f compare.Fate) string {
		name := "the list"
		if call := site.Call(); site.InHelper() {
			name = "the result of " + c.SiteName(call, site.Via)
		} else if call != nil && library.CallsBuiltin(call, "append") {
			name = rule.Name(c.ArgExpr(call, call.Common().Args[0]), name)
		} else if call != nil && library.BufferWritten(call.Common()) != nil {
			name = "the buffer"
		}
		harm := "so an object that holds it looks changed on most passes"
		switch {
		case f.Template:
			harm = "so the pod template changes on most passes, and the pods roll"
		case f.Compared != "":
			harm = "so the comparison at " + f.Compared.String() + " sees a change on most passes"
		case f.Status:
			harm = "so the status changes on most passes, which starts another"
		}
		return name + " is filled in map order, " + harm + "; sort it"
	})
}
