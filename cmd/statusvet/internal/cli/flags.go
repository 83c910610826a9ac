package cli

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/statuskit/statuskit/analyzers"
	"github.com/statuskit/statuskit/internal/settings"
)

const strictUsage = "also report what is only risky"

// setStrict takes the value of -strict, which overrides the settings if it is given.
func setStrict(value string) error {
	strict, err := strconv.ParseBool(value)
	if err != nil {
		return errors.New("want true or false")
	}
	analyzers.SetStrict(strict)
	return nil
}

// options is a parsed command line.
type options struct {
	json, sarif            bool
	fix, diff, suppress    bool
	version                bool
	tags                   string
	cpuProfile, memProfile string

	rules    []*analysis.Analyzer
	patterns []string
}

// flagSet defines every flag but those named after rules.
func (o *options) flagSet() *flag.FlagSet {
	flags := flag.NewFlagSet("statusvet", flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	flags.BoolFunc("strict", strictUsage, setStrict)
	flags.BoolVar(&o.json, "json", false, "print go vet's JSON, and exit 0 on findings")
	flags.BoolVar(&o.sarif, "sarif", false, "print SARIF 2.1.0 for code scanning, and exit 0 on findings")
	flags.BoolVar(&o.fix, "fix", false, "apply the safe fixes, and move status updates to generated writers")
	flags.BoolVar(&o.suppress, "suppress", false, "write an ignore comment at every present finding")
	flags.BoolVar(&o.diff, "diff", false, "print what -fix or -suppress would change, and change nothing")
	flags.StringVar(&o.tags, "tags", "", "build `tags`, separated by commas")
	flags.BoolVar(&o.version, "version", false, "print the version")
	flags.StringVar(&o.cpuProfile, "cpuprofile", "", "write a CPU profile to `file`")
	flags.StringVar(&o.memProfile, "memprofile", "", "write a memory profile to `file`")
	return flags
}

func parse(args []string, all []*analysis.Analyzer) (*options, error) {
	o := &options{}
	flags := o.flagSet()
	chosen := map[*analysis.Analyzer]bool{}
	for _, rule := range all {
		flags.BoolFunc(rule.Name, "", func(value string) (err error) {
			if chosen[rule], err = strconv.ParseBool(value); err != nil {
				return errors.New("want true or false")
			}
			return nil
		})
	}
	if err := flags.Parse(args); err != nil {
		return nil, err
	}
	for rule, on := range chosen {
		if on {
			settings.ForceRule(rule.Name)
		}
	}
	o.rules, o.patterns = choose(all, chosen), flags.Args()
	o.fix = o.fix || o.diff && !o.suppress
	return o, o.validate()
}

// choose follows go vet: the rules that are turned on, or if none is, all that
// are not turned off.
func choose(all []*analysis.Analyzer, chosen map[*analysis.Analyzer]bool) []*analysis.Analyzer {
	only := slices.ContainsFunc(all, func(rule *analysis.Analyzer) bool { return chosen[rule] })
	return slices.DeleteFunc(slices.Clone(all), func(rule *analysis.Analyzer) bool {
		on, named := chosen[rule]
		return !on && (named || only)
	})
}

func (o *options) validate() error {
	for _, pattern := range o.patterns {
		if strings.HasPrefix(pattern, "-") {
			return fmt.Errorf("flag %s must come before the packages", pattern)
		}
	}
	switch {
	case o.version:
		return nil
	case o.json && o.sarif:
		return errors.New("-json and -sarif exclude each other")
	case o.fix && o.suppress:
		return errors.New("-fix and -suppress exclude each other: fix first, then suppress what is left")
	case (o.json || o.sarif) && (o.fix || o.suppress):
		return errors.New("-json and -sarif only report, so they do not go with -fix, -diff or -suppress")
	case len(o.patterns) == 0:
		return errors.New("no packages named; try: statusvet ./... in the module's directory")
	}
	return nil
}
