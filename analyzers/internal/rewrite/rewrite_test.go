package rewrite

import (
	"flag"
	"fmt"
	"hash/crc32"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/packages"

	"github.com/statuskit/statuskit/analyzers"
	"github.com/statuskit/statuskit/analyzers/internal/vettest"
)

var (
	all    = flag.Bool("all", false, "run every rewrite on every fixture, and not a sample")
	seed   = flag.Int("seed", 1, "the seed of the sample")
	update = flag.Bool("update", false, "like -all, and rewrite "+lossFile)
	keep   = flag.String("keep", "", "an absolute `directory` to leave the rewritten files in")
)

// oneIn is the size of the sample.
const oneIn = 4

// TestVerdicts rewrites the fixtures, and compares the verdicts that change with the known losses.
func TestVerdicts(t *testing.T) {
	analyzers.SetStrict(true)
	known := readLosses(t)
	entries, err := os.ReadDir("../../../testdata/vet")
	check(t, err)
	exists, total := map[variant]bool{}, tally{}
	for _, entry := range entries {
		if !entry.IsDir() {
			continue
		}
		var sample []Rewrite
		for _, rewrite := range All() {
			v := variant{entry.Name(), rewrite.Name}
			exists[v] = true
			if *all || *update || crc32.ChecksumIEEE(fmt.Append(nil, *seed, v))>>8%oneIn == 0 {
				sample = append(sample, rewrite)
			}
		}
		t.Run(entry.Name(), func(t *testing.T) {
			f := loadFixture(t, entry.Name())
			for _, rewrite := range sample {
				t.Run(rewrite.Name, func(t *testing.T) {
					v, losses := variant{f.dir, rewrite.Name}, f.try(t, rewrite)
					total.add(rewrite, f.verdicts, losses)
					if !*update {
						known.expect(t, v, losses)
					}
					known.set(v, losses)
				})
			}
		})
	}
	for v := range known {
		if !exists[v] && *update {
			delete(known, v)
		} else if !exists[v] {
			t.Errorf("%s: there is no rewrite %s of %s; run with -update", lossFile, v.rewrite, v.dir)
		}
	}
	if *update && !t.Failed() {
		known.write(t)
	}
	t.Log(total)
}

// A fixture is one directory of testdata/vet.
type fixture struct {
	dir      string
	rules    []*analysis.Analyzer // the one that it is named after, or else all
	pkgs     []*packages.Package  // with the fixtures that it imports
	verdicts []verdict
}

func loadFixture(t *testing.T, dir string) *fixture {
	f := &fixture{dir: dir, rules: analyzers.All(), pkgs: slices.Collect(packages.Postorder(vettest.Load(t, dir)))}
	if i := slices.IndexFunc(f.rules, func(rule *analysis.Analyzer) bool { return rule.Name == dir }); i >= 0 && dir != "suppression" {
		f.rules = f.rules[i : i+1]
	}
	f.verdicts = analyze(t, f.rules, f.pkgs)
	return f
}

// try rewrites the fixture, and returns the verdicts that change.
func (f *fixture) try(t *testing.T, rewrite Rewrite) []loss {
	change := rewrite.Change(f.pkgs)
	if change.Empty() {
		return nil
	}
	dir := filepath.Join(*keep, f.dir, rewrite.Name)
	if *keep == "" {
		dir = t.TempDir()
	}
	result, err := change.Apply(dir)
	check(t, result.Write()) // a rule may read the text
	if err != nil {
		t.Fatalf("the rewritten code does not compile; see it with -keep:\n%v", err)
	}
	after := analyze(t, f.rules, result.Packages)
	for i, v := range after {
		after[i].Span = result.Origin(v.From)
	}
	return f.compare(after)
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
