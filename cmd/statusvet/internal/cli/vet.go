package cli

import (
	"flag"
	"os"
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
	if last := args[len(args)-1]; strings.HasSuffix(last, ".cfg") {
		info, err := os.Stat(last)
		return err == nil && !info.IsDir()
	}
	return args[0] == "-V=full" || args[0] == "-flags"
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
