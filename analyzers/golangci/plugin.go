// Package golangci adds statusvet to golangci-lint v2 as a module plugin.
//
// Importing it registers the linter "statusvet". The config directory has the
// two files that build such a golangci-lint and turn the linter on.
package golangci

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/golangci/plugin-module-register/register"
	"golang.org/x/tools/go/analysis"

	"github.com/statuskit/statuskit/analyzers"
)

func init() {
	register.Plugin("statusvet", newPlugin)
}

// settings is linters.settings.custom.statusvet.settings in .golangci.yml.
type settings struct {
	Strict  bool     `json:"strict"`
	Enable  []string `json:"enable"`  // if any, only these rules run
	Disable []string `json:"disable"` // all rules but these run
}

type plugin struct {
	strict bool
	rules  []*analysis.Analyzer
}

func newPlugin(raw any) (register.LinterPlugin, error) {
	s, err := register.DecodeSettings[settings](raw)
	if err != nil {
		return nil, fmt.Errorf("%w; the settings are strict (true or false), enable and disable (lists of rules)", err)
	}
	rules, err := s.choose(analyzers.All())
	if err != nil {
		return nil, err
	}
	return plugin{strict: s.Strict, rules: rules}, nil
}

func (s settings) choose(all []*analysis.Analyzer) ([]*analysis.Analyzer, error) {
	if len(s.Enable) > 0 && len(s.Disable) > 0 {
		return nil, errors.New("enable names the only rules to run, so it does not go with disable")
	}
	var names []string
	for _, rule := range all {
		names = append(names, rule.Name)
	}
	for _, name := range slices.Concat(s.Enable, s.Disable) {
		if !slices.Contains(names, name) {
			return nil, fmt.Errorf("there is no rule %q; the rules are %s", name, strings.Join(names, ", "))
		}
	}
	return slices.DeleteFunc(all, func(rule *analysis.Analyzer) bool {
		return slices.Contains(s.Disable, rule.Name) || len(s.Enable) > 0 && !slices.Contains(s.Enable, rule.Name)
	}), nil
}

func (p plugin) BuildAnalyzers() ([]*analysis.Analyzer, error) {
	analyzers.SetStrict(p.strict)
	return p.rules, nil
}

func (plugin) GetLoadMode() string {
	return register.LoadModeTypesInfo
}
