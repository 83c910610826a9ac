package unsafeapply

import (
	"fmt"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/statuskit/statuskit/analyzers/internal/rule"
	"github.com/statuskit/statuskit/internal/model/effect"
	"github.com/statuskit/statuskit/internal/model/flow"
	"github.com/statuskit/statuskit/internal/model/library"
)

// checkBegun reports an Apply of a cached object that Begin has seen on no path.
func checkBegun(pass *rule.Pass, apply ssa.CallInstruction, object ssa.Value) {
	origins := pass.Flow.Trace(object, library.Begun, apply)
	if i := slices.IndexFunc(origins, func(o flow.Origin) bool {
		return o.Kind == flow.Computed || !o.Copied && (o.Kind == flow.Unknown || o.Kind == flow.Response)
	}); i >= 0 {
		if origins[i].Copied { // a fault only with an older writer, so a suppression of it still counts as used
			pass.Suppressed(apply.Pos())
		}
		return
	}
	for _, o := range origins {
		if freshness := pass.Flow.Freshness(o); freshness == flow.Stale || freshness == flow.PresumedStale && pass.Flow.InReconciler(apply.Parent()) {
			pass.Reportf(apply.Pos(), "%s gets %s, %s, with no Begin, so it costs a read and may refuse the object as stale; call Begin straight after the read",
				pass.CallName(apply), pass.ArgName(apply, object), o.DescribeRead())
		}
	}
}

// checkBegins reports each Begin that takes a changed status for the stored one.
func checkBegins(pass *rule.Pass) {
	judge := func(u effect.Unsent) rule.Verdict {
		if u.Verb == library.None && u.Pending {
			return rule.Faulty
		}
		return rule.Fine
	}
	rule.Filter(pass, pass.Effects.Unsent(), judge, func(site *effect.Site[effect.Unsent], u effect.Unsent) string {
		return fmt.Sprintf("Begin gets %s after its status was changed at %s, so Apply takes that change for stored and may not send it; call Begin straight after the read",
			pass.ArgName(site.Call(), site.Object.Value), u.Changed)
	})
}
