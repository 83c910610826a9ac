package deadguard_test

import (
	"testing"

	"github.com/statuskit/statuskit/analyzers/deadguard"
	"github.com/statuskit/statuskit/analyzers/internal/vettest"
)

func Test(t *testing.T) { vettest.Run(t, deadguard.Analyzer) }
