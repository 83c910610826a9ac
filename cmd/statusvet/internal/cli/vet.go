package cli

import (
	"flag"
	"strconv"
	"strings"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/unitchecker"

	"github.com/statuskit/statuskit/analyzers"
)

// calledByVet reports whether args are those that go vet gives its tool.
func calledByVet(args []string) bool {
	if len(args) == 0 {
		return false
	}
	return args[0] == "-V=full" || args[0] == "-flags" || strings.HasSuffix(args[len(args)-1], ".cfg")
}

// serveVet speaks go vet's protocol, and exits.
func serveVet() {
	flag.BoolFunc("strict", strictUsage, func(value string) error {
		strict, err := strconv.ParseBool(value)
		analyzers.SetStrict(strict)
		return err
	})
	rules := analyzers.All()
	for _, rule := range rules {
		signMessages(rule)
	}
	unitchecker.Main(rules...)
}

// signMessages makes a rule end its messages with its name, which go vet does
// not print and a suppression needs.
func signMessages(rule *analysis.Analyzer) {
	run := rule.Run
	rule.Run = func(pass *analysis.Pass) (any, error) {
		signed := *pass
		signed.Report = func(d analysis.Diagnostic) {
			d.Message += " (" + rule.Name + ")"
			pass.Report(d)
		}
		return run(&signed)
	}
}
