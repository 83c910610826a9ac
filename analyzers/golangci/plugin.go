// Package golangci adds statusvet to golangci-lint v2 as a module plugin.
//
// Importing it registers the linter "statusvet". The config directory has the
// two files that build such a golangci-lint and turn the linter on.
package golangci

import (
	"errors"
	"fmt"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/golangci/plugin-module-register/register"
	"golang.org/x/tools/go/analysis"

	"github.com/statuskit/statuskit/analyzers"
	"github.com/statuskit/statuskit/internal/model"
	"github.com/statuskit/statuskit/internal/settings"
)

func init() {
	register.Plugin("statusvet", newPlugin)
}

// pluginSettings is linters.settings.custom.statusvet.settings in .golangci.yml.
type pluginSettings struct {
	Strict  *bool    `json:"strict"`
	Enable  []string `json:"enable"`  // if any, only these rules run
	Disable []string `json:"disable"` // all rules but these run
}

type plugin struct {
	pluginSettings
	rules []*analysis.Analyzer
}

func newPlugin(raw any) (register.LinterPlugin, error) {
	s, err := register.DecodeSettings[pluginSettings](raw)
	if err != nil {
		return nil, fmt.Errorf("%w; the settings are strict (true or false), enable and disable (lists of rules)", err)
	}
	rules, err := s.choose(analyzers.All())
	if err != nil {
		return nil, err
	}
	return plugin{s, rules}, nil
}

func (s pluginSettings) choose(all []*analysis.Analyzer) ([]*analysis.Analyzer, error) {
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
	if p.Strict != nil {
		analyzers.SetStrict(*p.Strict)
	}
	for _, name := range p.Enable {
		settings.ForceRule(name)
	}
	files, err := settings.OfMainModules()
	if err != nil {
		return nil, err
	}
	key := settings.CacheKey([]byte(version()), files)
	if key == "" {
		return p.rules, nil
	}
	// golangci-lint knows neither of our version nor of the settings file. It keeps
	// findings under the names of the analyzers that it is given, and facts under their analyzer's.
	base, _, _ := strings.Cut(model.Analyzer.Name, "_")
	model.Analyzer.Name = base + "_" + key
	return append(slices.Clone(p.rules), model.Analyzer), nil
}

// version returns the version of this module, if the program has it as a dependency.
func version() string {
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, module := range info.Deps {
			if module.Path == "github.com/statuskit/statuskit" {
				return module.Version
			}
		}
	}
	return ""
}

func (plugin) GetLoadMode() string {
	return register.LoadModeTypesInfo
}
