package lostupdate_test

import (
	"testing"

	"github.com/statuskit/statuskit/analyzers/internal/vettest"
	"github.com/statuskit/statuskit/analyzers/lostupdate"
)

func Test(t *testing.T) { vettest.Run(t, lostupdate.Analyzer) }
