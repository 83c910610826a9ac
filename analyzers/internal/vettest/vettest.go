// Package vettest checks a rule against its fixtures in testdata/vet.
//
// A line that must be reported ends in
//
//	// want "regexp"
//
// and one that must be reported under -strict alone in
//
//	// strict "regexp"
//
// Unlike analysistest, it takes the Kubernetes libraries from the build cache
// and does not type-check them again for each rule.
package vettest

import (
	"fmt"
	"go/token"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/checker"
	"golang.org/x/tools/go/packages"

	"github.com/statuskit/statuskit/analyzers/internal/rule"
	"github.com/statuskit/statuskit/internal/fixtures"
	"github.com/statuskit/statuskit/internal/settings"
)

// Run checks an analyzer, with and without -strict, on the fixture packages at
// and below the directory of its name.
func Run(t *testing.T, analyzer *analysis.Analyzer) {
	t.Helper()
	RunAll(t, analyzer.Name, analyzer)
}

// RunAll checks several analyzers together on one directory of fixtures.
func RunAll(t *testing.T, dir string, analyzers ...*analysis.Analyzer) {
	t.Helper()
	roots := Load(t, dir)
	defer settings.ForceStrict(false)
	for _, strict := range []bool{false, true} {
		settings.ForceStrict(strict)
		graph, err := checker.Analyze(analyzers, roots, &checker.Options{SanityCheck: true})
		if err != nil {
			t.Fatal(err)
		}
		wanted := expectations(t, roots, strict)
		for _, action := range graph.Roots {
			if action.Err != nil {
				t.Errorf("%v: %v", action, action.Err)
			}
			for _, diagnostic := range action.Diagnostics {
				at := lineOf(action.Package, diagnostic.Pos)
				i := slices.IndexFunc(wanted, func(e expectation) bool { return e.at == at && e.matches(diagnostic) })
				if i >= 0 {
					wanted = slices.Delete(wanted, i, i+1)
				} else if strict == (diagnostic.Category == rule.StrictCategory) {
					t.Errorf("%s: unexpected (strict: %t): %s", at, strict, diagnostic.Message)
				}
			}
		}
		for _, e := range wanted {
			t.Errorf("%s: no finding (strict: %t) matches %q", e.at, strict, e.pattern)
		}
		if t.Failed() {
			return
		}
	}
}

// Load returns the fixture packages at and below a directory of testdata/vet.
// Their imports are cut down to other fixtures, the only ones that have facts.
func Load(t testing.TB, dir string) []*packages.Package {
	t.Helper()
	module := fixtures.Module(t, dir)
	config := &packages.Config{Mode: packages.LoadSyntax | packages.NeedModule, Dir: module}
	listed, err := packages.Load(&packages.Config{Mode: packages.NeedName | packages.NeedImports | packages.NeedDeps, Dir: module}, "./"+dir+"/...")
	if err != nil || len(listed) == 0 {
		t.Fatalf("no fixtures in %s: %v", dir, err)
	}
	var patterns []string
	for pkg := range packages.Postorder(listed) {
		if isFixture(pkg.PkgPath) {
			patterns = append(patterns, pkg.PkgPath)
		}
	}
	loaded, err := packages.Load(config, patterns...)
	if err != nil {
		t.Fatal(err)
	}
	if packages.PrintErrors(loaded) > 0 {
		t.Fatal("the fixtures do not compile")
	}
	for _, pkg := range loaded {
		for path := range pkg.Imports {
			if !isFixture(path) {
				delete(pkg.Imports, path)
			}
		}
	}
	return slices.DeleteFunc(loaded, func(pkg *packages.Package) bool {
		return !slices.ContainsFunc(listed, func(root *packages.Package) bool { return root.ID == pkg.ID })
	})
}

func isFixture(path string) bool { return strings.HasPrefix(path, "example.com/vet/") }

type expectation struct {
	at      string
	pattern *regexp.Regexp
	strict  bool
}

func (e expectation) matches(diagnostic analysis.Diagnostic) bool {
	return e.strict == (diagnostic.Category == rule.StrictCategory) && e.pattern.MatchString(diagnostic.Message)
}

var expectationComment = regexp.MustCompile("// (want|strict) (\"(?:[^\"\\\\]|\\\\.)*\"|`[^`]*`)")

func expectations(t *testing.T, pkgs []*packages.Package, strict bool) []expectation {
	var all []expectation
	for _, pkg := range pkgs {
		for _, file := range pkg.Syntax {
			for _, group := range file.Comments {
				for _, comment := range group.List {
					for _, match := range expectationComment.FindAllStringSubmatch(comment.Text, -1) {
						at := lineOf(pkg, comment.Pos())
						text, err := strconv.Unquote(match[2])
						if err != nil {
							t.Fatalf("%s: %v", at, err)
						}
						if match[1] == "want" || strict {
							all = append(all, expectation{at, regexp.MustCompile(text), match[1] == "strict"})
						}
					}
				}
			}
		}
	}
	return all
}

func lineOf(pkg *packages.Package, pos token.Pos) string {
	position := pkg.Fset.Position(pos)
	return fmt.Sprintf("%s:%d", strings.TrimPrefix(position.Filename, pkg.Module.Dir+string(filepath.Separator)), position.Line)
}
