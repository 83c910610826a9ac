package analyzers

import (
	"testing"

	"github.com/statuskit/statuskit/analyzers/internal/vettest"
)

func TestTheChildWritersCallsAreClean(t *testing.T) { vettest.RunAll(t, "childwriter", All()...) }
