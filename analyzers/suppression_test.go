package analyzers

import (
	"testing"

	"github.com/statuskit/statuskit/analyzers/internal/vettest"
)

func TestSuppressions(t *testing.T) { vettest.RunAll(t, "suppression", All()...) }
