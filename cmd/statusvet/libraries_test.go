package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/statuskit/statuskit/internal/findings"
)

// TestLibraries runs the standalone command, the one driver that compiles nothing.
// A line of the fixtures ends in "// want RULE" or "// strict RULE" for each finding.
func TestLibraries(t *testing.T) {
	const module = "../../testdata/libraries"
	files, err := filepath.Glob(filepath.Join(module, "*", "*.go"))
	check(t, err)
	var want []string
	for _, file := range files {
		text, err := os.ReadFile(file)
		check(t, err)
		name, err := filepath.Rel(module, file)
		check(t, err)
		for i, line := range strings.Split(string(text), "\n") {
			for _, match := range regexp.MustCompile(`// (want|strict) (\w+)`).FindAllStringSubmatch(line, -1) {
				want = append(want, fmt.Sprintf("%s:%d %s strict=%t", name, i+1, match[2], match[1] == "strict"))
			}
		}
	}
	report, err := findings.Run("statusvet", module, time.Hour)
	check(t, err)
	if report.Failures != "" {
		t.Fatal(report.Failures)
	}
	var got []string
	for _, f := range report.Findings {
		got = append(got, fmt.Sprintf("%s:%d %s strict=%t", f.File, f.Line, f.Rule, f.Strict))
	}
	slices.Sort(got)
	slices.Sort(want)
	if len(want) == 0 || !slices.Equal(got, want) {
		t.Errorf("got\n%s\n\nwant\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}
