package cli

import (
	"encoding/json"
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
	factsOnly := isDependency(os.Args[len(os.Args)-1])
	for _, rule := range rules {
		if signMessages(rule); factsOnly {
			rule.Run = func(*analysis.Pass) (any, error) { return nil, nil }
		}
	}
	unitchecker.Main(rules...)
}

// isDependency reports whether go vet wants only the facts of a package. It would
// still run each rule, as they all require the analyzer that has the facts.
func isDependency(configFile string) bool {
	var config unitchecker.Config
	text, err := os.ReadFile(configFile)
	return err == nil && json.Unmarshal(text, &config) == nil && config.VetxOnly // unitchecker reports a bad file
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
