package cli

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"strings"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/unitchecker"

	"github.com/statuskit/statuskit/analyzers"
	"github.com/statuskit/statuskit/internal/settings"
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
	if os.Args[1] == "-V=full" {
		if err := printCacheKey(); err != nil {
			fmt.Fprintln(os.Stderr, "statusvet:", err)
			os.Exit(int(exitFailed))
		}
		os.Exit(int(exitClean))
	}
	flag.BoolFunc("strict", strictUsage, setStrict)
	rules := analyzers.All()
	factsOnly := isDependency(os.Args[len(os.Args)-1])
	for _, rule := range rules {
		if adaptToVet(rule); factsOnly {
			rule.Run = func(*analysis.Pass) (any, error) { return nil, nil }
		}
	}
	unitchecker.Main(rules...)
}

// printCacheKey prints the line by which go vet knows whether its cached results are this tool's.
func printCacheKey() error {
	files, err := settings.OfMainModules()
	if err != nil {
		return err
	}
	name, err := os.Executable()
	if err != nil {
		return err
	}
	program, err := os.ReadFile(name)
	if err != nil {
		return err
	}
	_, err = fmt.Println("statusvet version devel buildID=" + settings.CacheKey(program, files))
	return err
}

// isDependency reports whether go vet wants only the facts of a package. It would
// still run each rule, as they all require the analyzer that has the facts.
func isDependency(configFile string) bool {
	var config unitchecker.Config
	text, err := os.ReadFile(configFile)
	return err == nil && json.Unmarshal(text, &config) == nil && config.VetxOnly // unitchecker reports a bad file
}

// adaptToVet makes a rule end its messages with its name, which go vet does
// not print and a suppression needs. The rule's flag, parsed by then, overrides the settings.
func adaptToVet(rule *analysis.Analyzer) {
	run := rule.Run
	rule.Run = func(pass *analysis.Pass) (any, error) {
		flag.Visit(func(given *flag.Flag) {
			if given.Name == rule.Name { // were it false, the rule would not run
				settings.ForceRule(rule.Name)
			}
		})
		signed := *pass
		signed.Report = func(d analysis.Diagnostic) {
			d.Message += " (" + rule.Name + ")"
			pass.Report(d)
		}
		return run(&signed)
	}
}
