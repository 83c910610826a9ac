package gen_test

import (
	"testing"

	"github.com/statuskit/statuskit/gen"
)

// These are the go:generate lines of testdata/gen, whose own tests compile the
// output and run it on a server. make generate brings it up to date.
func TestGoldenOutput(t *testing.T) {
	for _, cfg := range []gen.Config{
		{
			Out: "status", HeaderFile: "licence.txt", Packages: []string{"./api/..."},
			Kinds: []string{
				"v1.Everything", "v2.Everything=everythingv2status", "shapes.example.com.Bare", "other.example.com.Bare=otherbarestatus",
				"Optional", "Strict", "Fleet", "Legacy", "Timeless", "Tree", "Service", "Operator",
			},
		},
		{Out: "converted", Client: "client-go", Packages: []string{"./api/shapes/v2"}, ApplyConfigurations: []string{"./api/shapes/v2/applyconfiguration/..."}},
	} {
		cfg.Dir, cfg.Check = "../testdata/gen", true
		if err := gen.Run(cfg); err != nil {
			t.Error(err)
		}
	}
}
