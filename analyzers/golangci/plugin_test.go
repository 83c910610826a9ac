package golangci

import (
	"slices"
	"strings"
	"testing"

	"github.com/golangci/plugin-module-register/register"

	"github.com/statuskit/statuskit/analyzers"
)

func rulesFor(settings map[string]any) ([]string, error) {
	create, err := register.GetPlugin("statusvet")
	if err != nil {
		return nil, err
	}
	p, err := create(settings)
	if err != nil {
		return nil, err
	}
	rules, err := p.BuildAnalyzers()
	var names []string
	for _, rule := range rules {
		names = append(names, rule.Name)
	}
	return names, err
}

func TestSettingsChooseRules(t *testing.T) {
	all, err := rulesFor(nil)
	if err != nil || len(all) != len(analyzers.All()) {
		t.Fatalf("with no settings: %v, %v", all, err)
	}
	if got, err := rulesFor(map[string]any{"enable": all[:1]}); err != nil || !slices.Equal(got, all[:1]) {
		t.Errorf("enabling %s: %v, %v", all[0], got, err)
	}
	if got, err := rulesFor(map[string]any{"disable": all[:1]}); err != nil || !slices.Equal(got, all[1:]) {
		t.Errorf("disabling %s: %v, %v", all[0], got, err)
	}
}

func TestBadSettings(t *testing.T) {
	for want, settings := range map[string]map[string]any{
		`unknown field "strcit"`:     {"strcit": true},
		"strict (true or false)":     {"strict": "yes"},
		`there is no rule "nothing"`: {"disable": []string{"nothing"}},
		"does not go with disable":   {"enable": []string{"suppression"}, "disable": []string{"suppression"}},
	} {
		if _, err := rulesFor(settings); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%v: got %v, want an error with %q", settings, err, want)
		}
	}
}
