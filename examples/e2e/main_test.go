// Package e2e tests all the example operators on one real API server.
package e2e

import (
	"testing"

	"github.com/statuskit/statuskit/test/apiserver"
)

func TestMain(m *testing.M) {
	apiserver.Main(m, "../widget/crd", "../gadget/crd", "../stack/crd")
}
