// Package rule is the frame of a statusvet rule and the one exit for its
// findings. It applies suppressions, -strict and the settings, and keeps test files and
// generated files quiet.
package rule

import (
	"cmp"
	"fmt"
	"go/token"
	"slices"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/ssa"

	"github.com/statuskit/statuskit/internal/model"
	"github.com/statuskit/statuskit/internal/model/directive"
	"github.com/statuskit/statuskit/internal/model/flow"
	"github.com/statuskit/statuskit/internal/model/ir"
	"github.com/statuskit/statuskit/internal/settings"
)

// StrictCategory is the category of the diagnostics that describe a risk, not a certain fault.
const StrictCategory = "strict"

// A Finding is one fault.
type Finding struct {
	// Pos is a position in the offending code, usually an SSA instruction's.
	// The diagnostic covers the call or statement around it.
	Pos     token.Pos
	Message string
	Strict  bool
	Fix     *analysis.SuggestedFix // wholly inside the finding's file
	// Cause is the line to change, if that is in a helper. One call can have a finding for each.
	Cause ir.Line
}

// A Pass is one rule's view of one package.
type Pass struct {
	*analysis.Pass
	*model.Package
	Settings *settings.Settings

	// StrictIn, if set, picks the functions in which a fault is only a risk.
	StrictIn func(*ssa.Function) bool

	name     string
	ignores  *directive.Ignores
	used     map[token.Pos]bool
	findings []Finding
}

// New returns the analyzer of a rule. It calls run for each package that the
// analysis examines.
func New(name, doc string, run func(*Pass)) *analysis.Analyzer {
	return &analysis.Analyzer{
		Name:     name,
		Doc:      doc,
		URL:      "https://github.com/statuskit/statuskit/blob/main/docs/rules.md#" + name,
		Requires: []*analysis.Analyzer{model.Analyzer, directive.Analyzer, settings.Analyzer},
		Run: func(base *analysis.Pass) (any, error) {
			pass := &Pass{
				Pass:     base,
				Package:  base.ResultOf[model.Analyzer].(*model.Package),
				Settings: base.ResultOf[settings.Analyzer].(*settings.Settings),
				name:     name,
				ignores:  base.ResultOf[directive.Analyzer].(*directive.Ignores),
				used:     map[token.Pos]bool{},
			}
			if !pass.Settings.Runs(name) {
				return nil, nil
			}
			if pass.Package != nil {
				pass.check(run)
			}
			pass.flush()
			return nil, nil
		},
	}
}

// check runs a rule, and says where the analysis gave up: that must not pass as clean.
func (p *Pass) check(run func(*Pass)) {
	p.Flow.Lock()
	defer p.Flow.Unlock()
	common := slices.Clip(p.Flow.Exhausted) // the other rules must not see what this one adds
	defer func() { p.Flow.Exhausted = common }()
	run(p)
	for _, fn := range p.Flow.Exhausted {
		p.Reportf(fn.Pos(), "%s was not checked in full for %s: following its values takes more steps than statusvet allows; split the function", fn.Name(), p.name)
	}
}

// Report records a finding. Rules report their strict findings too, whatever
// the flag says, so that a suppression of one counts as used.
func (p *Pass) Report(finding Finding) {
	if p.File(finding.Pos) != nil && !p.Suppressed(finding.Pos) && !p.Plain {
		finding.Strict = finding.Strict || p.StrictIn != nil && slices.ContainsFunc(p.Flow.Functions, func(fn *ssa.Function) bool {
			return fn.Syntax() != nil && fn.Syntax().Pos() <= finding.Pos && finding.Pos < fn.Syntax().End() && p.StrictIn(fn)
		})
		p.findings = append(p.findings, finding)
	}
}

// Reportf records a default finding with no fix.
func (p *Pass) Reportf(pos token.Pos, format string, args ...any) {
	p.Report(Finding{Pos: pos, Message: fmt.Sprintf(format, args...)})
}

// Suppressed reports whether a comment suppresses this rule at pos, and counts
// that comment as used.
func (p *Pass) Suppressed(pos token.Pos) bool {
	if len(p.ignores.Own) == 0 {
		return false
	}
	start, _ := p.extent(pos)
	suppressed := false
	for _, ignore := range p.ignores.Own {
		if ignore.Covers(p.name, start) || ignore.Covers(p.name, pos) {
			p.used[ignore.Pos], suppressed = true, true
		}
	}
	return suppressed
}

// SuppressedInHelper reports whether a comment suppresses this rule at the
// line of a helper, in whichever package.
func (p *Pass) SuppressedInHelper(where ir.Line) bool {
	return p.ignores.Accept(p.name, string(where))
}

// OfferToCallers notes that callers may be reported for what an instruction does
// to a parameter, so that a suppression there counts as used.
func (p *Pass) OfferToCallers(instr ssa.Instruction, origins []flow.Origin) {
	if slices.ContainsFunc(origins, func(o flow.Origin) bool { return o.Param() != nil }) {
		p.Suppressed(ir.Pos(instr))
	}
}

// flush reports one finding for each place and cause, a default one before a strict one,
// and then the suppressions that matched nothing.
func (p *Pass) flush() {
	type placed struct {
		analysis.Diagnostic
		cause ir.Line
	}
	var all []placed
	for _, finding := range p.findings {
		diagnostic := analysis.Diagnostic{Message: p.shorten(finding.Message, finding.Pos)}
		diagnostic.Pos, diagnostic.End = p.extent(finding.Pos)
		if finding.Fix != nil {
			diagnostic.SuggestedFixes = []analysis.SuggestedFix{*finding.Fix}
		}
		if finding.Strict {
			diagnostic.Category = StrictCategory
		}
		if !finding.Strict || p.Settings.IsStrict() {
			all = append(all, placed{diagnostic, finding.Cause})
		}
	}
	slices.SortStableFunc(all, func(a, b placed) int {
		return cmp.Or(cmp.Compare(a.Pos, b.Pos), cmp.Compare(a.Category, b.Category), cmp.Compare(a.cause, b.cause))
	})
	first := 0
	for i, one := range all {
		if one.Pos != all[first].Pos {
			first = i
		}
		if !slices.ContainsFunc(all[first:i], func(other placed) bool { return other.cause == "" || one.cause == "" || other.cause == one.cause }) {
			Emit(p.Pass, one.Diagnostic)
		}
	}
	for _, ignore := range p.ignores.Own {
		if ignore.Err == nil && !p.used[ignore.Pos] && slices.Contains(ignore.Rules, p.name) {
			Emit(p.Pass, analysis.Diagnostic{Pos: ignore.Pos, Message: "this suppression of " + p.name + " matches no finding; remove it"})
		}
	}
}

// Emit hands a diagnostic to the driver, unless the settings leave its file out.
func Emit(pass *analysis.Pass, d analysis.Diagnostic) {
	if !pass.ResultOf[settings.Analyzer].(*settings.Settings).Excludes(pass.Fset.Position(d.Pos).Filename) {
		pass.Report(d)
	}
}
