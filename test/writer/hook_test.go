package writer

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/statuskit/statuskit/test/writer/status/widgetstatus"
)

// hooked returns a writer, and a check of what its hook was told since the last check.
func hooked(t *testing.T, opts ...widgetstatus.Option) (*widgetstatus.Writer, func(want string)) {
	var told []string
	hook := widgetstatus.WithHook(func(_ context.Context, event widgetstatus.Event) {
		told = append(told, string(event.Outcome))
		for _, transition := range event.Transitions {
			told = append(told, fmt.Sprintf("%s:%s>%s", transition.Type, transition.From, transition.To))
		}
	})
	writer := widgetstatus.NewWriter(manager, append(opts, hook)...)
	return writer, func(want string) {
		t.Helper()
		wantEqual(t, "what the hook was told", strings.Join(told, " "), want)
		told = nil
	}
}

func TestHookReportsEachOutcomeAndTransitionOnce(t *testing.T) {
	throughBothClients(t, func(t *testing.T, r *rig) {
		writer, wantTold := hooked(t)
		cached := r.widget()
		r.reconcile(writer, cached, mark("Ready", "False"))
		wantTold("written Ready:>False")
		r.reconcile(writer, cached, mark("Ready", "False"))
		wantTold("skipped")
		r.reconcile(writer, cached, phase("A"))
		wantTold("written")

		rival := begin(writer, cached, mark("Ready", "Unknown"))
		r.editMetadata(cached)
		r.reconcile(writer, cached, mark("Ready", "True"))
		wantTold("retried written Ready:False>True")
		wantConflict(t, r.apply(writer, rival))
		wantTold("refused")
		r.reconcile(writer, cached, unmark("Ready"))
		wantTold("written Ready:True>")
	})
}

func TestHookReportsAnUnansweredTransitionOnlyIfItWasStored(t *testing.T) {
	for name, tc := range map[string]struct {
		fault fault
		told  string
	}{
		"lost answer":  {dropAnswer, "failed skipped Ready:False>True skipped"},
		"lost request": {dropRequest, "failed written Ready:False>True skipped"},
	} {
		t.Run(name, func(t *testing.T) {
			throughBothClients(t, func(t *testing.T, r *rig) {
				writer, wantTold := hooked(t)
				cached := r.reconcile(widgetstatus.NewWriter(manager), r.widget(), mark("Ready", "False"))
				r.onWrites(1, tc.fault)
				wantErrorSaying(t, r.apply(writer, begin(writer, cached, mark("Ready", "True"))), "closed pipe")
				r.reconcile(writer, r.live(cached), mark("Ready", "True"))
				r.reconcile(writer, r.live(cached), mark("Ready", "True"))
				wantTold(tc.told)
			})
		})
	}
}
