package inject

import (
	"flag"
	"fmt"
	"go/format"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/diff"

	"github.com/statuskit/statuskit/internal/fixtures"
)

var updateGolden = flag.Bool("update", false, "rewrite testdata/faults.golden")

// TestFaults checks where faults are planted in testdata/operator.go, and what each one changes.
func TestFaults(t *testing.T) {
	source, err := os.ReadFile("testdata/operator.go")
	check(t, err)
	dir := fixtures.Empty(t)
	check(t, os.WriteFile(filepath.Join(dir, "operator.go"), source, 0o666))
	program, err := Load(dir)
	check(t, err)

	var got, want []string
	for i, line := range strings.Split(string(source), "\n") {
		_, kinds, _ := strings.Cut(line, "// plant ")
		for kind := range strings.FieldsSeq(kinds) {
			want = append(want, fmt.Sprint(kind, " at line ", i+1))
		}
	}
	var changes []byte
	for _, kind := range Kinds {
		faults := program.Faults(kind)
		if len(faults) == 0 {
			t.Errorf("the fixture has no place for %s", kind.Name)
		}
		for _, fault := range faults {
			got = append(got, fmt.Sprint(kind.Name, " at line ", fault.Position.Line))
			result, err := fault.Plant()
			check(t, err)
			changes = fmt.Appendf(changes, "== %s\n%s", kind.Name, changedLines(t, source, result.Files["operator.go"]))
		}
	}
	slices.Sort(got)
	if slices.Sort(want); !slices.Equal(got, want) {
		t.Fatalf("got faults\n%s\nwant\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}

	if *updateGolden {
		check(t, os.WriteFile("testdata/faults.golden", changes, 0o666))
	}
	golden, err := os.ReadFile("testdata/faults.golden")
	check(t, err)
	if d := diff.Diff("faults.golden", golden, "planted", changes); d != nil {
		t.Errorf("%s", d)
	}
}

// changedLines returns the lines of a diff that change the code below the imports.
func changedLines(t *testing.T, before, after []byte) (lines string) {
	code := func(text []byte) []byte {
		text, err := format.Source(text)
		check(t, err)
		_, rest, _ := strings.Cut(string(text), "\n)\n")
		return []byte(rest)
	}
	for line := range strings.Lines(string(diff.Diff("", code(before), "", code(after)))) {
		if strings.HasPrefix(line, "-\t") || strings.HasPrefix(line, "+\t") {
			code, _, _ := strings.Cut(line[1:], "// plant")
			lines += line[:1] + " " + strings.TrimSpace(code) + "\n"
		}
	}
	return lines
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
