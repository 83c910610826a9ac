package unguardedupdate_test

import (
	"testing"

	"github.com/statuskit/statuskit/analyzers/internal/vettest"
	"github.com/statuskit/statuskit/analyzers/unguardedupdate"
)

func Test(t *testing.T) { vettest.Run(t, unguardedupdate.Analyzer) }
