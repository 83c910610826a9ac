// Package loststatus reports changes that are sent to the wrong endpoint, and
// so never reach the server.
package loststatus

import (
	_ "embed"
	"fmt"
	"go/types"
	"strings"

	"github.com/statuskit/statuskit/analyzers/internal/rule"
	"github.com/statuskit/statuskit/internal/model/effect"
	"github.com/statuskit/statuskit/internal/model/flow"
	"github.com/statuskit/statuskit/internal/model/ir"
	"github.com/statuskit/statuskit/internal/model/library"
	"github.com/statuskit/statuskit/internal/model/object"
)

//go:embed doc.md
var doc string

// Analyzer is the loststatus rule.
var Analyzer = rule.New("loststatus", doc, run)

func run(pass *rule.Pass) {
	if pass.SupportsTests {
		return
	}
	checkOmissions(pass)
	statusWritten := map[*types.Named]bool{}
	for _, fn := range pass.Flow.Functions {
		for _, request := range pass.Flow.Requests(fn) {
			kind := object.KindAt(request.Object)
			statusWritten[kind] = statusWritten[kind] || request.Status
			if request.Direct && request.Object.Value != nil && kind == nil {
				pass.OfferToCallers(request.At, pass.Flow.Origins(request.Object.Value, "", request.At))
			}
		}
	}
	judge := func(u effect.Unsent) rule.Verdict {
		if u.Verb == library.None || !u.Pending || u.Restored || u.Released || u.SentLater && !u.Wiped || !isSplit(pass, u) {
			return rule.Fine
		}
		// client-gen emits an UpdateStatus for any kind with a Status field, whatever its CRD has.
		onlyOffered := !isDescribed(u.Kind) && !pass.Schema(u.Kind.Obj()).CRD && !statusWritten[u.Kind]
		return rule.FaultyUnless(onlyOffered || u.Exclusive || (u.Incidental || u.SentOtherwise) && !u.SentLater)
	}
	rule.Filter(pass, pass.Effects.Unsent(), judge, func(site *effect.Site[effect.Unsent], u effect.Unsent) string {
		call, name := pass.CallName(site.Call()), pass.ArgName(site.Call(), site.Object.Value)+site.Object.Path.Selector()
		if site.InHelper() {
			call = fmt.Sprintf("the write in %s (%s)", call, site.Where)
		}
		fields := strings.SplitN(strings.ReplaceAll(u.Field.Selector(), "[i]", ""), ".", 4)
		return fmt.Sprintf("%s does not store %s%s, changed at %s, and %s", call, name, strings.Join(fields[:min(len(fields), 3)], "."), u.Changed, outcome(u))
	})
}

// checkOmissions reports the changes that are in no request at all.
func checkOmissions(pass *rule.Pass) {
	for _, o := range pass.Effects.Omissions() {
		finding := rule.Finding{Pos: ir.Pos(o.At), Strict: o.Doubtful}
		switch {
		case o.Cause == effect.NeverWritten:
			finding.Message = fmt.Sprintf("the status of %s is changed here, and the pass ends with no write, so nobody sees the change; write the status before returning", pass.StoreName(o.Change))
		case o.Cause == effect.CutShort:
			finding.Message = fmt.Sprintf("this changes the status at %s, and on the answer that it then gives the pass ends with no write, so nobody sees why; write the status first, or defer that", o.Partner)
		case o.Cause == effect.Wiped:
			finding.Message = fmt.Sprintf("the response to the write at %s has replaced the status, so this stores none of the caller's changes; send a DeepCopy there", o.Partner)
		case o.Cause == effect.HelperBase:
			finding.Message = fmt.Sprintf("the patch at %s has a base of its own, so it leaves out the change at %s, and its response wipes that; pass the base in", o.Partner, pass.Flow.Where(ir.Pos(o.Change.At)))
		case o.Cause == effect.SharedBase:
			finding.Message = "the base of this patch is the object itself, so the patch is empty and stores nothing; take a DeepCopy before the change"
		case o.Change == nil:
			finding.Message = fmt.Sprintf("the base of this patch is copied at %s, and nothing changes after that, so the patch is empty; copy before the change", o.Partner)
		default:
			finding.Message = fmt.Sprintf("the base of this patch is copied at %s, after the change at %s, so the patch leaves that out; copy before the change", o.Partner, pass.Flow.Where(ir.Pos(o.Change.At)))
		}
		pass.Report(finding)
	}
}

func outcome(u effect.Unsent) string {
	switch {
	case u.SentLater:
		return "its response wipes the change before the write that would; make the change after this call"
	case u.Status:
		return "no later write does; send it with Update or Patch"
	}
	return "no later write does; write it through the status subresource"
}

// isSplit reports whether the server really ignores the half.
func isSplit(pass *rule.Pass, u effect.Unsent) bool {
	name := u.Kind.Obj().Name()
	switch markers := pass.Schema(u.Kind.Obj()); {
	case u.Status:
		return !isDescribed(u.Kind) // built-in kinds do take metadata through their status
	case flow.Path(".Status").TypeIn(u.Kind) == nil:
		return false
	case isDescribed(u.Kind):
		// A kubelet registers its Node with a status, and a review is a question.
		return !strings.HasSuffix(name, "Review") && (name != "Node" || u.Verb != library.Create)
	case markers.CRD:
		return markers.Subresource
	}
	return u.OffersStatus
}

func isDescribed(kind *types.Named) bool {
	return library.Described(library.PathOf(kind.Obj()))
}
