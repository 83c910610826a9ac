// Package model is the one analysis under every rule. It sums up each function
// of a package, layer by layer, and hands the summaries to importers in one fact.
package model

import (
	"go/ast"
	"go/types"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/ssa"

	"github.com/statuskit/statuskit/internal/model/compare"
	"github.com/statuskit/statuskit/internal/model/condition"
	"github.com/statuskit/statuskit/internal/model/conflict"
	"github.com/statuskit/statuskit/internal/model/defaults"
	"github.com/statuskit/statuskit/internal/model/directive"
	"github.com/statuskit/statuskit/internal/model/effect"
	"github.com/statuskit/statuskit/internal/model/flow"
	"github.com/statuskit/statuskit/internal/model/ir"
	"github.com/statuskit/statuskit/internal/model/library"
	"github.com/statuskit/statuskit/internal/model/object"
	"github.com/statuskit/statuskit/internal/model/pathcond"
	"github.com/statuskit/statuskit/internal/model/schema"
	"github.com/statuskit/statuskit/internal/settings"
)

// Analyzer yields a *Package, which is nil for a package that is not examined.
var Analyzer = &analysis.Analyzer{
	Name:       "statusmodel",
	Doc:        "sum up what the functions of a package do with Kubernetes objects",
	Run:        run,
	Requires:   []*analysis.Analyzer{directive.Analyzer, settings.Analyzer},
	ResultType: reflect.TypeFor[*Package](),
	FactTypes:  []analysis.Fact{new(fact)},
}

// A Package is all that is known of one package. Each layer rests on those above
// it, and all are used under the lock of Flow.
type Package struct {
	Schema      schema.Schema
	Flow        *flow.Package
	Conds       *pathcond.Package
	Conflicts   *conflict.Package
	Conditions  *condition.Model
	Effects     *effect.Package
	Comparisons *compare.Package
	Stamps      object.Stamps

	// SupportsTests means that the package holds builders and assertions for
	// tests, which make up objects and conditions on purpose.
	SupportsTests bool
	// Plain means that it has nothing to do with Kubernetes, and is summed up only for its module's sake.
	Plain bool
}

func run(pass *analysis.Pass) (any, error) {
	plain := !seesKubernetes(pass)
	if plain && !library.IsOwn(pass.Pkg.Path(), pass.Module) {
		return (*Package)(nil), nil
	}
	facts := newFacts(pass)
	for object, markers := range schema.Read(pass.Files, pass.TypesInfo) {
		facts.own(object).Markers = markers
	}
	source := ir.Source{Fset: pass.Fset, Types: pass.Pkg, Files: pass.Files, Info: pass.TypesInfo, HelpersOnly: plain}
	source.ManagerClient = pass.ResultOf[settings.Analyzer].(*settings.Settings).Client()
	pkg := ir.New(source, func(driver types.Object) ir.Drive { return facts.of(driver).Drives })
	for variable := range pkg.AssignedVariables() {
		if field, ok := variable.(*types.Var); ok && field.IsField() && field.Exported() && field.Pkg() == pass.Pkg && flow.IsReference(field.Type()) && slices.ContainsFunc(pkg.Assignments(field), isNoCopy) {
			facts.own(field).Markers.Assigned = true
		}
	}
	ignores := pass.ResultOf[directive.Analyzer].(*directive.Ignores).Own

	p := &Package{Schema: func(object types.Object) schema.Markers { return facts.of(object).Markers }, SupportsTests: supportsTests(pass, pkg), Plain: plain}
	p.Flow = flow.New(pkg, imported(facts, func(s summary) *flow.Summary { return s.Values }))
	p.Conds = pathcond.New(p.Flow, imported(facts, func(s summary) *pathcond.Summary { return s.Answers }))
	p.Conflicts = conflict.New(p.Flow, imported(facts, func(s summary) *conflict.Summary { return s.Errors }))
	p.Conditions = condition.New(p.Flow, p.Conds, p.Schema, ignores, imported(facts, func(s summary) *condition.Summary { return s.Conditions }))
	finder := defaults.NewFinder(p.Schema)
	p.Effects = effect.New(p.Flow, p.Conds, p.Conflicts, finder, effect.Imports{
		Summaries: imported(facts, func(s summary) *effect.Summary { return s.Effects }),
		Handled:   func(fn *types.Func) bool { return facts.of(fn).Handled },
	})
	p.Comparisons = compare.New(p.Flow, p.Conds, finder, p.Effects.Mutations(), imported(facts, func(s summary) *compare.Summary { return s.Comparisons }))

	for _, fn := range pkg.Functions {
		if names := pkg.ExportedAs(fn); len(names) > 0 {
			s := p.export(fn)
			for _, name := range names {
				facts.own(name).Summaries = append(facts.own(name).Summaries, s)
			}
		}
	}
	for driver, drive := range p.Flow.Driving() {
		facts.own(driver).Drives = drive
	}
	for _, method := range p.Effects.HandledMethods() {
		facts.own(method).Handled = true
	}
	p.Stamps = object.StampsOf(p.Flow, facts.stamps())
	facts.export(&fact{Stamps: p.Stamps, Kubernetes: !plain})
	return p, nil
}

func isNoCopy(store *ssa.Store) bool { return !library.NamesCopier(store.Parent().Name()) }

func (p *Package) export(fn *ssa.Function) summary {
	s := summary{Values: p.Flow.Export(fn), Comparisons: p.Comparisons.Export(fn)}
	// What such a package remembers is configuration, and must not pass for a guard.
	if p.Plain {
		return s
	}
	s.Answers, s.Errors, s.Conditions = p.Conds.Export(fn), p.Conflicts.Export(fn), p.Conditions.Export(fn)
	// Callers are not to blame for how these write.
	if !p.SupportsTests && !library.WritesCarefully(p.Flow.Types.Path()) {
		s.Effects = p.Effects.Export(fn)
	}
	return s
}

// seesKubernetes agrees with analyzers.NeedOf, which decides what the standalone command loads.
func seesKubernetes(pass *analysis.Pass) bool {
	return !library.Described(pass.Pkg.Path()) && slices.ContainsFunc(pass.Pkg.Imports(), func(imported *types.Package) bool {
		known := new(fact)
		return library.Kubernetes(imported.Path()) || pass.ImportPackageFact(imported, known) && known.Kubernetes
	})
}

var (
	testDirectory = regexp.MustCompile(`/(e2e|tests?|testing|test_?utils?)(/|$)`)
	testLibrary   = regexp.MustCompile(`^"(testing"|github.com/onsi/(ginkgo|gomega)|github.com/stretchr/testify)`)
)

func supportsTests(pass *analysis.Pass, pkg *ir.Package) bool {
	if len(pkg.Controllers) == 0 && mostlyAsserts(pass) {
		return true
	}
	if pass.Module == nil || pass.Module.Path == "" || !testDirectory.MatchString(strings.TrimPrefix(pass.Pkg.Path(), pass.Module.Path)) {
		return false
	}
	return len(pkg.Controllers) == 0 || slices.ContainsFunc(pkg.Functions, func(fn *ssa.Function) bool {
		return slices.ContainsFunc(fn.Params, func(param *ssa.Parameter) bool { return library.IsType(param.Type(), "testing", "T", "TB") })
	})
}

// mostlyAsserts reports whether half of the files that are no tests import a library for tests.
func mostlyAsserts(pass *analysis.Pass) bool {
	files, asserting := 0, 0
	for _, file := range pass.Files {
		if ir.IsEvidence(pass.Fset, file) {
			files++
			if slices.ContainsFunc(file.Imports, func(spec *ast.ImportSpec) bool { return testLibrary.MatchString(spec.Path.Value) }) {
				asserting++
			}
		}
	}
	return asserting > 0 && 2*asserting >= files
}
