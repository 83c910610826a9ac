package model

import (
	"flag"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"testing"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/checker"
	"golang.org/x/tools/go/packages"

	"github.com/statuskit/statuskit/internal/fixtures"
	"github.com/statuskit/statuskit/internal/model/effect"
	"github.com/statuskit/statuskit/internal/model/ir"
)

var update = flag.Bool("update", false, "rewrite the golden files")

// TestGolden compares the summaries of some helpers, and the outcomes of their
// effects in a controller, with those in testdata.
func TestGolden(t *testing.T) {
	config := &packages.Config{Mode: packages.LoadSyntax | packages.NeedModule, Dir: fixtures.Module(t, "summaries")}
	pkgs, err := packages.Load(config, "./summaries/...")
	if err != nil || packages.PrintErrors(pkgs) > 0 {
		t.Fatal("the fixtures do not load: ", err)
	}
	for _, pkg := range pkgs {
		maps.DeleteFunc(pkg.Imports, func(_ string, imported *packages.Package) bool { return !slices.Contains(pkgs, imported) })
	}
	graph, err := checker.Analyze([]*analysis.Analyzer{Analyzer}, pkgs, &checker.Options{SanityCheck: true})
	if err != nil {
		t.Fatal(err)
	}
	names := constantNames(t)
	for _, action := range graph.Roots {
		if action.Err != nil {
			t.Fatal(action.Err)
		}
		p, out := action.Result.(*Package), &printer{names: names}
		if action.Package.Name == "store" {
			for _, fn := range p.Flow.Declared() {
				if f := new(fact); fn.Object() != nil && action.ObjectFact(fn.Object(), f) {
					out.block(fn.Name(), 0, reflect.ValueOf(f.Summaries[0]))
				}
			}
		} else {
			printSites(out, p, "write", p.Effects.Writes())
			printSites(out, p, "unsent", p.Effects.Unsent())
			printSites(out, p, "replacement", p.Effects.Replacements())
			printSites(out, p, "mismatch", p.Comparisons.Mismatches())
		}
		expect(t, filepath.Join("testdata", action.Package.Name+".golden"), out.String())
	}
}

func printSites[E any](out *printer, p *Package, title string, sites []*effect.Site[E]) {
	for _, site := range sites {
		if len(site.Outcomes) > 0 {
			out.block(fmt.Sprintf("%s at %s, of %s", title, p.Flow.Where(ir.Pos(site.At)), site.Where), 0, reflect.ValueOf(site.Outcomes))
		}
	}
}

func expect(t *testing.T, file, got string) {
	if *update {
		if err := os.WriteFile(file, []byte(got), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	if want, err := os.ReadFile(file); err != nil || string(want) != got {
		t.Errorf("%s differs (%v); run with -update and review the change. Got:\n%s", file, err, got)
	}
}
