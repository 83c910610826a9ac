package cli

import (
	"flag"
	"fmt"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"
)

const introduction = `statusvet reports faults in the way a Kubernetes operator reads, updates and
reports on its objects.

Usage:
  statusvet [flags] PACKAGES        for example: statusvet ./...
  statusvet help RULE               what goes wrong, with faulty and corrected code
  go vet -vettool=$(which statusvet) ./...
`

const closing = `
To silence one finding, write this on its line or the line above:
  //statusvet:ignore RULE reason

Exit codes: 0 clean, 1 packages could not be analysed, 2 bad usage, 3 findings.
`

// help returns the help on the named rules, or the general help for none.
func help(names []string, all []*analysis.Analyzer) (string, error) {
	if len(names) == 0 {
		return usage(all), nil
	}
	var pages []string
	for _, name := range names {
		i := slices.IndexFunc(all, func(rule *analysis.Analyzer) bool { return rule.Name == name })
		if i < 0 {
			return "", fmt.Errorf("there is no rule %q", name)
		}
		pages = append(pages, name+": "+strings.TrimSpace(all[i].Doc)+"\n")
	}
	return strings.Join(pages, "\n"), nil
}

func usage(all []*analysis.Analyzer) string {
	var out strings.Builder
	row := func(term, meaning string) { fmt.Fprintf(&out, "  %-17s %s\n", term, meaning) }

	out.WriteString(introduction + "\nRules:\n")
	for _, rule := range all {
		summary, _, _ := strings.Cut(rule.Doc, "\n")
		row(rule.Name, summary)
	}
	out.WriteString("\nFlags:\n")
	row("-RULE", "run only the rules so named")
	row("-RULE=false", "run all rules but this one")
	new(options).flagSet().VisitAll(func(f *flag.Flag) {
		argument, meaning := flag.UnquoteUsage(f)
		row("-"+f.Name+" "+argument, meaning)
	})
	return out.String() + closing
}

func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}

func versionLine() string {
	return fmt.Sprintf("statusvet %s, built with %s\n", version(), runtime.Version())
}
