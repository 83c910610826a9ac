// Package analyzers lists the statusvet analyzers, for drivers.
package analyzers

import (
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/statuskit/statuskit/analyzers/cachedstatus"
	"github.com/statuskit/statuskit/analyzers/cachemutation"
	"github.com/statuskit/statuskit/analyzers/conditionfields"
	"github.com/statuskit/statuskit/analyzers/conditionlist"
	"github.com/statuskit/statuskit/analyzers/deadguard"
	"github.com/statuskit/statuskit/analyzers/falseoutage"
	"github.com/statuskit/statuskit/analyzers/loststatus"
	"github.com/statuskit/statuskit/analyzers/lostupdate"
	"github.com/statuskit/statuskit/analyzers/managerclient"
	"github.com/statuskit/statuskit/analyzers/observedgeneration"
	"github.com/statuskit/statuskit/analyzers/staleretry"
	"github.com/statuskit/statuskit/analyzers/stuckcondition"
	"github.com/statuskit/statuskit/analyzers/transitiontime"
	"github.com/statuskit/statuskit/analyzers/unguardedupdate"
	"github.com/statuskit/statuskit/analyzers/unlockedpatch"
	"github.com/statuskit/statuskit/analyzers/unsafeapply"
	"github.com/statuskit/statuskit/internal/model/library"
	"github.com/statuskit/statuskit/internal/settings"
)

//go:generate go run ./internal/rulesdoc ../docs/rules.md

var rules = []*analysis.Analyzer{
	cachedstatus.Analyzer,
	cachemutation.Analyzer,
	conditionfields.Analyzer,
	conditionlist.Analyzer,
	deadguard.Analyzer,
	falseoutage.Analyzer,
	loststatus.Analyzer,
	lostupdate.Analyzer,
	managerclient.Analyzer,
	observedgeneration.Analyzer,
	staleretry.Analyzer,
	stuckcondition.Analyzer,
	transitiontime.Analyzer,
	unguardedupdate.Analyzer,
	unlockedpatch.Analyzer,
	unsafeapply.Analyzer,
}

// All returns the rules, and the analyzer that checks suppression comments,
// sorted by name.
func All() []*analysis.Analyzer {
	all := append(slices.Clone(rules), suppression)
	slices.SortFunc(all, func(a, b *analysis.Analyzer) int { return strings.Compare(a.Name, b.Name) })
	return all
}

func init() {
	for _, rule := range All() {
		settings.Rules = append(settings.Rules, rule.Name)
	}
}

// SetStrict makes every rule also report what is only risky. Such a diagnostic
// has the category "strict". It overrides .statusvet.yaml. Call it before the analysis starts.
func SetStrict(strict bool) {
	settings.ForceStrict(strict)
}

// A Need says how much of a package the analyzers read. A driver that loads
// from source can leave out the rest. If it also gives them the source of every
// package of the main module, they see through its general helpers too.
type Need int

const (
	// NeedNothing marks a package that has nothing to do with Kubernetes.
	// Its declarations only serve to type-check its importers.
	NeedNothing Need = iota
	// NeedDeclarations marks a Kubernetes library that the analyzers know.
	NeedDeclarations
	// NeedSource marks a package whose comments and function bodies are read,
	// except for the bodies in generated files.
	NeedSource
)

// NeedOf returns what the analyzers read of the package at path, given the
// greatest need among its direct imports.
func NeedOf(path string, imports Need) Need {
	switch {
	case library.Kubernetes(path):
		return NeedDeclarations
	case imports == NeedNothing || library.Described(path):
		return NeedNothing
	default:
		return NeedSource
	}
}
