package e2e

import (
	"testing"

	"github.com/statuskit/statuskit/examples/internal/contention"
	"github.com/statuskit/statuskit/examples/widget/faulty"
	"github.com/statuskit/statuskit/examples/widget/fixed"
)

func TestFaultyWidgetOperatorConflictsAndKeepsWriting(t *testing.T) {
	counts := contention.Measure(t, faulty.Setup)
	t.Logf("%+v", counts)
	if counts.StatusConflicts == 0 {
		t.Error("it met no conflict on a status")
	}
	if counts.IdleStatusWrites == 0 {
		t.Error("it wrote no status when idle")
	}
	if counts.IdleRequests == counts.IdleStatusWrites {
		t.Error("it updated no Deployment when idle")
	}
}

func TestFixedWidgetOperatorHasNoErrorsAndIsSilentWhenIdle(t *testing.T) {
	counts := contention.Measure(t, fixed.Setup)
	t.Logf("%+v", counts)
	if counts != (contention.Counts{}) {
		t.Error("want no errors and no idle requests")
	}
}
