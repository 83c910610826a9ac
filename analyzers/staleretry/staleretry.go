// Package staleretry reports conflict retries that cannot succeed.
package staleretry

import (
	_ "embed"
	"fmt"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/statuskit/statuskit/analyzers/internal/rule"
	"github.com/statuskit/statuskit/internal/model/conflict"
	"github.com/statuskit/statuskit/internal/model/flow"
	"github.com/statuskit/statuskit/internal/model/library"
)

//go:embed doc.md
var doc string

// Analyzer is the staleretry rule.
var Analyzer = rule.New("staleretry", doc, run)

func run(pass *rule.Pass) {
	conflicts := pass.Conflicts
	for _, fn := range pass.Flow.Functions {
		for _, request := range pass.Flow.Requests(fn) {
			if request.Direct && isLocked(pass, request) {
				pass.OfferToCallers(request.At, pass.Flow.Origins(request.Object.Value, flow.ResourceVersion, request.At))
			}
		}
	}
	for _, retry := range conflicts.Retries() {
		for _, request := range pass.Flow.Requests(retry.Attempt) {
			site, ok := request.Inner.(ssa.CallInstruction)
			if ok && retry.Contains(request.At) && isLocked(pass, request) && !request.Refreshed && !conflicts.IsRetriedWithin(retry, request) {
				checkRead(pass, retry, request, site)
			}
		}
		if !retry.SelfTesting {
			checkVisible(pass, conflicts, retry)
		}
	}
}

// isLocked reports whether a request carries a resourceVersion.
func isLocked(pass *rule.Pass, request flow.Request) bool {
	if request.Object.Value == nil || request.DryRun {
		return false
	}
	if request.Verb == library.Patch && request.Direct {
		return pass.Flow.ClientCall(request.At.(ssa.CallInstruction)).LocksPatch()
	}
	return request.Verb == library.Update
}

// checkRead reports a write that no attempt gives a newer resourceVersion.
func checkRead(pass *rule.Pass, retry conflict.Retry, request flow.Request, site ssa.CallInstruction) {
	sent := pass.Flow.Origins(request.Object.Value, request.Object.Path+flow.ResourceVersion, site)
	var cached *flow.Origin
	for _, o := range slices.Concat(sent, refreshes(pass, retry, request)) {
		if param := o.Param(); param != nil && param.Parent() == retry.Attempt && retry.Site.Parent() != retry.Attempt {
			return // the retry helper supplies it
		}
		if made, ok := o.Value.(ssa.Instruction); !ok || !retry.Contains(made) && made != retry.Site || o.Kind == flow.Response || o.Kind == flow.Built {
			continue
		}
		if freshness := pass.Flow.Freshness(o); freshness != flow.Stale && freshness != flow.PresumedStale {
			return
		}
		cached = &o
	}
	call, name := pass.CallName(site), pass.ArgName(site, request.Object.Value)
	if pass.Flow.ClientCall(site).Verb == library.None {
		if pass.SuppressedInHelper(request.Where) {
			return
		}
		call += " (" + request.Where.String() + ")"
	}
	finding := rule.Finding{Pos: site.Pos(), Strict: true}
	switch {
	case cached != nil:
		finding.Message = fmt.Sprintf("each attempt's %s sends %s, %s, which can lag for longer than the retry lasts; read from the server after a conflict", call, name, cached.DescribeRead())
	case !slices.ContainsFunc(pass.Flow.Continue(sent), func(o flow.Origin) bool { return o.Kind != flow.Built && o.Kind != flow.Constant }):
		finding.Message = fmt.Sprintf("each attempt's %s sends %s, which was built and never read, so the retry changes nothing; read the object in the attempt and change that", call, name)
	default:
		finding.Strict = false
		finding.Message = fmt.Sprintf("each attempt's %s sends %s with no new read, so after one conflict every retry fails; read the object again inside the retry at %s", call, name, pass.Flow.Where(retry.Site.Pos()))
	}
	pass.Report(finding)
}

// refreshes returns what an attempt puts in the written object's place, before
// the write or after it, for the next attempt.
func refreshes(pass *rule.Pass, retry conflict.Retry, request flow.Request) []flow.Origin {
	versions := []flow.Place{pass.Flow.PlaceAt(request.Object.Value, request.Object.Path+flow.ResourceVersion)}
	// The write may be of a copy of the object that is read again.
	for _, o := range pass.Flow.Origins(request.Object.Value, request.Object.Path, request.Inner) {
		if o.Value != nil {
			versions = append(versions, pass.Flow.PlaceAt(o.Value, o.Path+flow.ResourceVersion))
		}
	}
	// ...or take its resourceVersion from one.
	for _, o := range pass.Flow.Origins(request.Object.Value, request.Object.Path+flow.ResourceVersion, request.Inner) {
		if o.Param() != nil {
			versions = append(versions, flow.Place{Root: o.Value, Path: o.Path})
		}
	}
	var origins []flow.Origin
	for _, store := range slices.Concat(pass.Flow.Stores(retry.Attempt), pass.Flow.Stores(retry.Site.Parent())) {
		if !retry.Contains(store.Inner) && store.Inner != retry.Site {
			continue
		}
		for _, version := range versions {
			if rest, ok := version.Cut(store.Place); ok {
				origins = append(origins, pass.Flow.Assigned(store, rest)...)
			}
		}
		// A variable that outlives the attempt may be the source of the copy.
		if _, variable := store.Place.Root.(*ssa.Alloc); variable && request.Object.Value.Parent() != store.Place.Root.Parent() &&
			store.Place.Path == flow.Whole && store.Value != nil && library.TypeName(store.Value.Type()) == library.TypeName(library.Unwrap(request.Object.Value).Type()) {
			origins = append(origins, pass.Flow.Assigned(store, flow.ResourceVersion)...)
		}
	}
	return origins
}

// checkVisible reports an attempt that drops its write's conflict, or turns it
// into a plain error, which the retry helper does not recognise.
func checkVisible(pass *rule.Pass, conflicts *conflict.Package, retry conflict.Retry) {
	writes := slices.DeleteFunc(slices.Clone(pass.Flow.Calls(retry.Attempt)), func(site ssa.CallInstruction) bool { return pass.Flow.Sent(site) == 0 })
	if len(writes) == 1 && pass.Flow.ClientCall(writes[0]).Verb == library.Update {
		if uses := conflicts.ErrorUsesOf(writes[0]); !uses.Returned && !uses.Kept && len(uses.Tests) == 0 && uses.Flattened == nil {
			pass.Reportf(writes[0].Pos(), "the error of %s is not returned, so the retry at %s never sees a conflict and the change is lost; return it",
				pass.CallName(writes[0]), pass.Flow.Where(retry.Site.Pos()))
		}
	}
	if hidden := conflicts.HiddenIn(retry.Attempt); hidden != nil {
		pass.Reportf(hidden.Pos(), "%s keeps only the text of the write's error, so the retry at %s never sees a conflict and gives up at once; return the error or wrap it with %%w",
			pass.CallName(hidden), pass.Flow.Where(retry.Site.Pos()))
	}
}
