package migrate

import (
	"errors"
	"fmt"
	"go/ast"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/statuskit/statuskit/cmd/statusvet/internal/analyze"
	"github.com/statuskit/statuskit/cmd/statusvet/internal/edit"
	"github.com/statuskit/statuskit/cmd/statusvet/internal/load"
	"github.com/statuskit/statuskit/internal/model/library"
	"github.com/statuskit/statuskit/internal/settings"
)

// offerQuiet adds the fix that gives every manager the quiet client. It returns
// those of the findings that are not about a write through controller-runtime.
func (m *module) offerQuiet(generated []*load.Package, result *analyze.Result, findings []*analyze.Finding) []*analyze.Finding {
	fix, err := m.wireQuiet(generated, result)
	if fix != nil {
		result.Fixes = append(result.Fixes, fix)
	}
	return slices.DeleteFunc(findings, func(f *analyze.Finding) bool {
		if site := m.siteOf(f); site == nil || !isInPlace(site) {
			return false
		}
		if f.Fix = fix; err != nil {
			f.Note = noFix(err)
		}
		return true
	})
}

// wireQuiet returns no fix if all is done.
func (m *module) wireQuiet(generated []*load.Package, result *analyze.Result) (*edit.Fix, error) {
	fix := &edit.Fix{Message: "Give the manager the quiet client"}
	var files []*settings.Settings
	var quiet *load.Package
	for _, c := range m.codes {
		for _, call := range c.managers() {
			if !slices.ContainsFunc(files, func(s *settings.Settings) bool { return s.File == c.settings.File }) {
				files = append(files, c.settings)
			}
			if slices.ContainsFunc(c.Types.Imports(), library.IsQuietPackage) {
				continue
			}
			quiet = closest(generated, c.Path)
			if err := c.wireManager(fix, call, quiet); err != nil {
				return nil, fmt.Errorf("the manager at %s needs the quiet client, and %w", c.place(call.Pos()), err)
			}
		}
	}
	if len(files) == 0 {
		return nil, errors.New("this module makes no manager; where it is made, set NewClient: quiet.NewClient, and put client: quiet in " + settings.FileName)
	}
	if quiet != nil {
		if i := slices.IndexFunc(dependencies(quiet), func(p *load.Package) bool { return len(p.Errors) > 0 }); i >= 0 {
			return nil, errBroken(dependencies(quiet)[i])
		}
		m.grantQuiet(fix)
		m.addGenerateLine(fix, quiet)
		checkDockerfile(fix, quiet)
		fix.Left = append(fix.Left, "If a test makes a manager of its own, give that NewClient: quiet.NewClient too.")
	}
	for _, s := range files {
		if s.Client() == settings.Quiet || s.File == "" {
			continue
		}
		if text, err := s.WithClient(settings.Quiet); err != nil {
			fix.Left = append(fix.Left, fmt.Sprintf("Add client: quiet to the settings: %v.", err))
		} else {
			result.AddText(map[string][]byte{s.File: s.Text})
			fix.Edits = append(fix.Edits, edit.Edit{File: s.File, End: len(s.Text), Text: text})
		}
	}
	if len(fix.Edits) == 0 {
		return nil, nil
	}
	return fix, nil
}

// managers returns the calls that make a manager, other than for tests.
func (c *code) managers() []ssa.CallInstruction {
	var calls []ssa.CallInstruction
	for _, fn := range c.functions() {
		for _, call := range c.Flow.Calls(fn) {
			if library.ManagerOptions(call.Common()) != nil && !c.supportsTests && !c.settings.Excludes(c.Fset.Position(call.Pos()).Filename) {
				calls = append(calls, call)
			}
		}
	}
	return calls
}

// wireManager keeps any NewClient option that is there, by wrapping it.
func (c *code) wireManager(fix *edit.Fix, call ssa.CallInstruction, quiet *load.Package) error {
	if err := c.mayEdit(call.Pos()); err != nil {
		return err
	}
	at, _ := c.expressionAt(call.Common().Pos())
	syntax, ok := at.node().(*ast.CallExpr)
	n := slices.Index(arguments(call), library.ManagerOptions(call.Common()))
	if !ok || n >= len(syntax.Args) {
		return errors.New("its options are not an argument of their own")
	}
	options, name := syntax.Args[n], at.importOf(fix, quiet.Types)
	if literal, ok := options.(*ast.CompositeLit); ok {
		fix.Edits = append(fix.Edits, c.setNewClient(literal, name)...)
		return nil
	}
	statement, ok := statementAround(at.at)
	if !ok {
		return errors.New("there is no clear place to set its options; make it in a statement of its own")
	}
	variable, lines := c.text(options), ""
	if !isVariable(options) {
		variable = at.localName("options")
		lines = variable + " := " + c.text(options) + "\n"
		fix.Edits = append(fix.Edits, c.replace(options.Pos(), options.End(), variable))
	}
	fix.Edits = append(fix.Edits, c.insert(statement.Pos(), fmt.Sprintf("%s%s.NewClient = %s.WrapNewClient(%[2]s.NewClient)\n", lines, variable, name)))
	return nil
}

func (c *code) setNewClient(options *ast.CompositeLit, quiet string) []edit.Edit {
	for _, element := range options.Elts {
		if pair, ok := element.(*ast.KeyValueExpr); ok && c.text(pair.Key) == "NewClient" {
			return []edit.Edit{c.insert(pair.Value.Pos(), quiet+".WrapNewClient("), c.insert(pair.Value.End(), ")")}
		}
	}
	element := "NewClient: " + quiet + ".NewClient,"
	if c.Fset.Position(options.Lbrace).Line == c.Fset.Position(options.Rbrace).Line {
		return []edit.Edit{c.insert(options.Lbrace+1, element)}
	}
	return []edit.Edit{c.linesAfter(options.Lbrace+1, element)}
}
