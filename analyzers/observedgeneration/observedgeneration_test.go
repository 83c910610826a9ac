package observedgeneration

import (
	"testing"

	"github.com/statuskit/statuskit/analyzers/internal/vettest"
)

func TestFixtures(t *testing.T) { vettest.Run(t, Analyzer) }
