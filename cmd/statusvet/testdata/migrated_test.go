package faulty

import (
	"testing"

	"github.com/statuskit/statuskit/examples/internal/contention"
	"github.com/statuskit/statuskit/test/apiserver"
)

func TestMain(m *testing.M) {
	apiserver.Main(m, "../crd")
}

func TestMigrated(t *testing.T) {
	if counts := contention.Measure(t, Setup); counts.StatusConflicts > 0 || counts.IdleStatusWrites > 0 {
		t.Errorf("got %+v, want no status conflict and no idle status write", counts)
	}
}
