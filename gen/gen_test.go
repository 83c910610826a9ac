package gen_test

import (
	"testing"

	"github.com/statuskit/statuskit/gen"
)

// The examples' output is statusgen's golden files. make generate brings it up to date.
func TestGoldenOutput(t *testing.T) {
	for _, cfg := range []gen.Config{
		{Dir: "../examples/stack/controller", Packages: []string{"../api/v1"}, Children: true},
		{Dir: "../examples/gadget/controller", Packages: []string{"../apis/gadgets/v1"}, Client: "client-go"},
		{Dir: "../examples/widget", Quiet: true},
	} {
		cfg.Out, cfg.Check = "status", true
		if err := gen.Run(cfg); err != nil {
			t.Error(err)
		}
	}
}
