// Package analyze runs analyzers on packages as they are loaded.
//
// It stands in for x/tools' checker, which needs every package loaded first and
// holds the syntax and SSA of them all until the end.
package analyze

import (
	"cmp"
	"fmt"
	"go/token"
	"runtime/debug"
	"slices"
	"sync"

	"golang.org/x/tools/go/analysis"

	"github.com/statuskit/statuskit/cmd/statusvet/internal/edit"
	"github.com/statuskit/statuskit/cmd/statusvet/internal/load"
	"github.com/statuskit/statuskit/internal/model"
)

// A Finding is a diagnostic in a package that the user asked about.
type Finding struct {
	analysis.Diagnostic
	Rule   string
	Source *load.Source
	Fix    *edit.Fix // nil if there is none
	// Model is the analysis of the package, if the rule is the one to keep it for.
	Model *model.Package
	Note  string // advice that only the standalone command can give
}

// Position returns where the finding starts.
func (f *Finding) Position() token.Position {
	return f.Source.Fset.Position(f.Pos)
}

// EndPosition returns where the finding ends.
func (f *Finding) EndPosition() token.Position {
	return f.Source.Fset.Position(max(f.Pos, f.End))
}

// A Result is the outcome of a run.
type Result struct {
	Packages []*load.Package // with their dependencies, each after its imports
	Findings []*Finding      // in order of position
}

// Failed returns the packages that could not be analysed.
func (r *Result) Failed() []*load.Package {
	return slices.DeleteFunc(slices.Clone(r.Packages), func(p *load.Package) bool { return len(p.Errors) == 0 })
}

// Run applies the rules to the packages that match the patterns, and passes
// each source on to config.Visit. The findings of the rule keepModel keep the
// analysis of their package, which is otherwise freed as soon as it is done.
func Run(rules []*analysis.Analyzer, keepModel string, config load.Config, patterns []string) (*Result, error) {
	if err := analysis.Validate(rules); err != nil {
		return nil, err
	}
	var (
		result Result
		mutex  sync.Mutex
		facts  facts
		err    error
	)
	observe := config.Visit
	config.Visit = func(source *load.Source) {
		observe(source)
		u := unit{source: source, facts: &facts, results: map[*analysis.Analyzer]any{}}
		if err := u.runAll(rules); err != nil {
			source.Errors = append(source.Errors, load.Error{Message: err.Error()})
		}
		for _, f := range u.findings {
			if f.Rule == keepModel {
				f.Model = u.results[model.Analyzer].(*model.Package)
			}
		}
		mutex.Lock()
		defer mutex.Unlock()
		result.Findings = append(result.Findings, u.findings...)
	}
	if result.Packages, err = load.Load(config, patterns); err != nil {
		return nil, err
	}
	slices.SortFunc(result.Findings, compare)
	result.Findings = slices.CompactFunc(result.Findings, func(a, b *Finding) bool { return compare(a, b) == 0 })
	return &result, nil
}

func compare(a, b *Finding) int {
	p, q := a.Position(), b.Position()
	return cmp.Or(
		cmp.Compare(p.Filename, q.Filename), cmp.Compare(p.Line, q.Line), cmp.Compare(p.Column, q.Column),
		cmp.Compare(a.Rule, b.Rule), cmp.Compare(a.Message, b.Message),
	)
}

// A unit is the analysis of one package.
type unit struct {
	source   *load.Source
	facts    *facts
	results  map[*analysis.Analyzer]any
	findings []*Finding
}

func (u *unit) runAll(rules []*analysis.Analyzer) error {
	needed := rules
	if !u.source.Root {
		needed = withFacts(rules)
	}
	for _, a := range needed {
		if err := u.run(a, rules); err != nil {
			return err
		}
	}
	return nil
}

// withFacts returns the analyzers, among some and those that they require, that a dependency has to go through.
func withFacts(analyzers []*analysis.Analyzer) []*analysis.Analyzer {
	var needed []*analysis.Analyzer
	for _, a := range analyzers {
		if len(a.FactTypes) > 0 {
			needed = append(needed, a)
		} else {
			needed = append(needed, withFacts(a.Requires)...)
		}
	}
	return needed
}

// run applies a, after what it requires. Only what the rules report is kept.
func (u *unit) run(a *analysis.Analyzer, rules []*analysis.Analyzer) (err error) {
	if _, done := u.results[a]; done {
		return nil
	}
	pass := u.newPass(a)
	for _, required := range a.Requires {
		if err := u.run(required, rules); err != nil {
			return err
		}
		pass.ResultOf[required] = u.results[required]
	}
	pass.Report = func(d analysis.Diagnostic) {
		if u.source.Root && slices.Contains(rules, a) {
			u.findings = append(u.findings, &Finding{Diagnostic: d, Rule: a.Name, Source: u.source, Fix: u.fix(d)})
		}
	}
	defer func() {
		if cause := recover(); cause != nil {
			err = u.explain(a, cause)
		}
	}()
	if u.results[a], err = a.Run(pass); err != nil {
		return fmt.Errorf("%s: %w", a.Name, err)
	}
	return nil
}

// explain turns a panic into an error, so that it costs one package only.
func (u *unit) explain(a *analysis.Analyzer, cause any) error {
	// The type checker is silent about the use of an ill-typed import, but the
	// SSA builder cannot cope with it.
	var broken []string
	for _, imported := range u.source.Imports() {
		if len(imported.Errors) > 0 {
			broken = append(broken, imported.Path)
		}
	}
	if len(broken) > 0 {
		return fmt.Errorf("it imports %s, which has errors", slices.Min(broken))
	}
	return fmt.Errorf("internal error in %s, please report it: %v\n%s", a.Name, cause, debug.Stack())
}

// fix returns the fix that d suggests, unless that is for the output of cgo.
func (u *unit) fix(d analysis.Diagnostic) *edit.Fix {
	if len(d.SuggestedFixes) == 0 {
		return nil
	}
	fix := &edit.Fix{Message: d.SuggestedFixes[0].Message}
	for _, e := range d.SuggestedFixes[0].TextEdits {
		file := u.source.Fset.File(e.Pos)
		if file == nil || !slices.Contains(u.source.GoFiles, file.Name()) {
			return nil
		}
		fix.Edits = append(fix.Edits, edit.Edit{
			File: file.Name(), Start: file.Offset(e.Pos), End: file.Offset(max(e.Pos, e.End)), Text: string(e.NewText),
		})
	}
	return fix
}
