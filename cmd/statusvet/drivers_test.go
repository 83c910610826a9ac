package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"go/format"
	"go/token"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/diff"

	"github.com/statuskit/statuskit/analyzers"
	"github.com/statuskit/statuskit/internal/fixtures"
)

// TestDriversAgree runs all rules on all fixtures, and on a second copy of them
// after -suppress, in each of the three drivers.
func TestDriversAgree(t *testing.T) {
	t.Parallel()
	dir := fixtures.Copy(t)
	addSuppressedCopy(t, dir)

	standalone := vetFindings(t, dir, mustRun(t, dir, "statusvet", "-json", "-strict", "./..."))
	for _, rule := range analyzers.All() {
		// That one needs settings, which would change the findings of the others.
		if rule.Name != "managerclient" && !slices.ContainsFunc(standalone, func(f string) bool { return strings.HasSuffix(f, "("+rule.Name+")") }) {
			t.Errorf("the fixtures have no finding of %s", rule.Name)
		}
	}
	for _, finding := range standalone {
		// What is wrong with an ignore comment cannot be ignored.
		if strings.HasPrefix(finding, "suppressed/") && !strings.Contains(finding, "suppression") {
			t.Errorf("left after -suppress: %s", finding)
		}
	}

	t.Run("go vet", func(t *testing.T) {
		tool, err := exec.LookPath("statusvet")
		check(t, err)
		stdout, stderr, _ := run(t, dir, "go", "vet", "-vettool="+tool, "-json", "-strict", "./...")
		findings := vetFindings(t, dir, stdout+stderr)
		for i, finding := range findings { // the message itself must end in the rule
			findings[i] = finding[:strings.LastIndex(finding, " (")]
		}
		sameFindings(t, standalone, findings)
	})
	t.Run("golangci-lint", func(t *testing.T) {
		lint := golangci(t, dir)
		sameFindings(t, standalone, lint("./..."))

		// Its cache, which is full by now, must hide neither new settings nor an edit to them.
		for _, text := range []string{"disable: [unguardedupdate]", "client: direct"} {
			check(t, os.WriteFile(filepath.Join(dir, ".statusvet.yaml"), []byte(text), 0o666))
			sameFindings(t, vetFindings(t, dir, mustRun(t, dir, "statusvet", "-json", "-strict", "./cachedstatus/...")), lint("./cachedstatus/..."))
		}
	})
}

func addSuppressedCopy(t *testing.T, dir string) {
	for file, text := range goFiles(t, dir) {
		file = filepath.Join(dir, "suppressed", file)
		check(t, os.MkdirAll(filepath.Dir(file), 0o777))
		text = bytes.ReplaceAll(text, []byte(`"example.com/vet/`), []byte(`"example.com/vet/suppressed/`))
		check(t, os.WriteFile(file, text, 0o666))
	}
	changeOnce(t, dir, "-strict", "-suppress", "./suppressed/...")
}

// TestFixes applies every fix that the rules offer on their fixtures.
func TestFixes(t *testing.T) {
	t.Parallel()
	dir := fixtures.Copy(t)
	before := goFiles(t, dir)
	changeOnce(t, dir, "-strict", "-fix", "./...")
	mustRun(t, dir, "go", "build", "./...")
	for file, text := range goFiles(t, dir) {
		if formatted, err := format.Source(text); !bytes.Equal(text, before[file]) && (err != nil || !bytes.Equal(formatted, text)) {
			t.Errorf("%s is not formatted", file)
		}
	}
	if report := mustRun(t, dir, "statusvet", "-strict", "-json", "./..."); strings.Contains(report, "suggested_fixes") {
		t.Errorf("fixes are still on offer:\n%s", report)
	}
}

// changeOnce runs a command that must change files, and none when run again.
func changeOnce(t *testing.T, dir string, args ...string) {
	t.Helper()
	if _, stderr, code := run(t, dir, "statusvet", args...); code != 0 && code != 3 || !strings.Contains(stderr, "findings in") {
		t.Fatalf("statusvet %q: exit code %d\n%s", args, code, stderr)
	}
	if again, stderr, _ := run(t, dir, "statusvet", append([]string{"-diff"}, args...)...); again+stderr != "" {
		t.Fatalf("a second statusvet %q has more to do:\n%s%s", args, again, stderr)
	}
}

// goFiles returns the text of the Go files below dir, by relative path.
func goFiles(t *testing.T, dir string) map[string][]byte {
	files := map[string][]byte{}
	err := fs.WalkDir(os.DirFS(dir), ".", func(file string, _ fs.DirEntry, err error) error {
		if err == nil && strings.HasSuffix(file, ".go") {
			files[file], err = os.ReadFile(filepath.Join(dir, file))
		}
		return err
	})
	check(t, err)
	return files
}

// vetFindings reads a stream of go vet's JSON documents.
func vetFindings(t *testing.T, dir, report string) []string {
	var findings []string
	lines := slices.DeleteFunc(strings.Split(report, "\n"), func(line string) bool { return strings.HasPrefix(line, "#") })
	for decoder := json.NewDecoder(strings.NewReader(strings.Join(lines, "\n"))); decoder.More(); {
		var tree map[string]map[string][]struct{ Posn, Message string }
		if err := decoder.Decode(&tree); err != nil {
			t.Fatalf("%v in:\n%s", err, report)
		}
		for _, rules := range tree {
			for rule, diagnostics := range rules {
				for _, d := range diagnostics {
					findings = append(findings, describe(dir, d.Posn, d.Message, rule))
				}
			}
		}
	}
	return findings
}

// golangci returns a function that lints with the config file that users copy, with strict on.
func golangci(t *testing.T, dir string) func(pattern string) []string {
	scratch := t.TempDir()
	program := filepath.Join(scratch, "golangci-lint")
	mustRun(t, "../../testdata/golangci-lint", "go", "build", "-o", program, ".")
	config, err := os.ReadFile("../../analyzers/golangci/config/.golangci.yml")
	check(t, err)
	check(t, os.WriteFile(filepath.Join(dir, ".golangci.yml"), bytes.Replace(config, []byte("# strict: true"), []byte("strict: true"), 1), 0o666))
	return func(pattern string) []string { return golangciFindings(t, dir, program, pattern) }
}

func golangciFindings(t *testing.T, dir, program, pattern string) []string {
	scratch := filepath.Dir(program)
	report := filepath.Join(scratch, "report.json")
	cmd := exec.CommandContext(t.Context(), program, "run", "--enable-only=statusvet", "--allow-parallel-runners",
		"--issues-exit-code=0", "--path-mode=abs", "--output.json.path="+report, pattern)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), "GOLANGCI_LINT_CACHE="+filepath.Join(scratch, "cache"))
	if output, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("golangci-lint: %v\n%s", err, output)
	}

	var parsed struct {
		Issues []struct {
			Text string
			Pos  token.Position
		}
	}
	text, err := os.ReadFile(report)
	check(t, err)
	check(t, json.Unmarshal(text, &parsed))
	var findings []string
	for _, issue := range parsed.Issues {
		rule, message, _ := strings.Cut(issue.Text, ": ")
		findings = append(findings, describe(dir, issue.Pos.String(), message, rule))
	}
	return findings
}

func describe(dir, position, message, rule string) string {
	return fmt.Sprintf("%s: %s (%s)", filepath.ToSlash(strings.TrimPrefix(position, dir+string(filepath.Separator))), message, rule)
}

func sameFindings(t *testing.T, standalone, other []string) {
	t.Helper()
	list := func(findings []string) []byte {
		return []byte(strings.Join(slices.Sorted(slices.Values(findings)), "\n") + "\n")
	}
	if d := diff.Diff("standalone", list(standalone), t.Name(), list(other)); d != nil {
		t.Errorf("the findings differ:\n%s", d)
	}
}
