// Package unlockedpatch reports merge patches that replace a shared list with no optimistic lock.
package unlockedpatch

import (
	_ "embed"
	"fmt"
	"go/ast"
	"go/types"
	"slices"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/ssa"

	"github.com/statuskit/statuskit/analyzers/internal/rule"
	"github.com/statuskit/statuskit/internal/model/effect"
	"github.com/statuskit/statuskit/internal/model/ir"
	"github.com/statuskit/statuskit/internal/model/library"
)

//go:embed doc.md
var doc string

// Analyzer is the unlockedpatch rule.
var Analyzer = rule.New("unlockedpatch", doc, run)

func run(pass *rule.Pass) {
	if pass.SupportsTests {
		return
	}
	judge := func(p effect.Patch) rule.Verdict {
		if !p.Unlocked || p.Changed == "" {
			return rule.Fine
		}
		// A built-in kind has a controller of its own.
		return rule.FaultyUnless(isOnlyRefused(p) || p.Live || p.List == effect.Conditions && !p.Contended && !library.IsBuiltIn(p.Kind))
	}
	rule.Check[effect.Patch]{
		Judge: judge,
		Describe: func(site *effect.Site[effect.Patch], p effect.Patch) string {
			harm := "undoes others' recent changes"
			if isOnlyRefused(p) {
				harm = "is invalid if another has just gone"
			}
			list, remedy := string(p.List), "use MergeFromWithOptimisticLock"
			if p.Changed != site.Where {
				list += ", changed at " + p.Changed.String() + ","
			}
			if p.Raw {
				remedy = "put the resourceVersion in the patch"
			}
			return fmt.Sprintf("%s replaces all %s with no lock, so it %s; %s", pass.SiteName(site.Call(), site.Via), list, harm, remedy)
		},
		// A base that serves several patches puts one change in all of them.
		Group: func(site *effect.Site[effect.Patch], p effect.Patch) (string, int) {
			return string(p.Changed), -int(ir.Pos(site.At))
		},
		Fix: func(site *effect.Site[effect.Patch]) *analysis.SuggestedFix { return addLock(pass, site.Call()) },
	}.Run(pass, pass.Effects.Patches())
}

// isOnlyRefused reports whether a stale list can undo nothing: a deleted object takes no new finalizers.
func isOnlyRefused(p effect.Patch) bool { return p.List == effect.Finalizers && p.Deleting }

// addLock gives the lock to the MergeFrom behind a request. A patch that serves
// a second request is left alone: that one would then always conflict.
func addLock(pass *rule.Pass, request ssa.CallInstruction) *analysis.SuggestedFix {
	made, ok := library.Unwrap(pass.Flow.ClientCall(request).Patch).(*ssa.Call)
	if !ok || !library.TakesNoOptions(&made.Call) || len(*made.Referrers()) != 1 || writesBetween(pass, made, request) {
		return nil
	}
	call := pass.CallExpr(made)
	if call == nil {
		return nil
	}
	name, ok := call.Fun.(*ast.SelectorExpr)
	if !ok {
		return nil
	}
	base := call.Args[0]
	return &analysis.SuggestedFix{Message: "Add the optimistic lock", TextEdits: []analysis.TextEdit{
		{Pos: name.End(), End: name.End(), NewText: []byte("WithOptions")},
		{Pos: base.End(), End: base.End(), NewText: fmt.Appendf(nil, ", %s.MergeFromWithOptimisticLock{}", types.ExprString(name.X))},
	}}
}

// writesBetween reports whether another write may have left the base's resourceVersion
// behind by the time of the request. A base from elsewhere may be of any age.
func writesBetween(pass *rule.Pass, made *ssa.Call, request ssa.CallInstruction) bool {
	copied, ok := pass.Flow.PlaceOf(library.BaseOf(&made.Call)).Root.(ssa.Instruction)
	if !ok || copied.Parent() != request.Parent() {
		return true
	}
	return slices.ContainsFunc(pass.Flow.Calls(request.Parent()), func(other ssa.CallInstruction) bool {
		return other != request && pass.Flow.Sent(other) != 0 && pass.Flow.Reaches(copied, other) && pass.Flow.Reaches(other, request)
	})
}
