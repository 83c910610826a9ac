package edit

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

const source = "package p\n\nimport (\n\t\"fmt\"\n\t\"os\"\n)\n\nvar a, b = fmt.Sprint(1), os.Args\n"

func replace(file, old, text string) Edit {
	start := strings.Index(source, old)
	return Edit{File: file, Start: start, End: start + len(old), Text: text}
}

func changed(t *testing.T, files []string, fixes ...*Fix) (Changes, int) {
	t.Helper()
	base := Base{Text: map[string][]byte{}, PackageNames: map[string]string{"fmt": "fmt", "os": "os"}}
	for _, file := range files {
		base.Text[file] = []byte(source)
	}
	changes, taken, err := Changes{}.With(fixes, base)
	if err != nil {
		t.Fatal(err)
	}
	return changes, len(taken)
}

func TestFixesAreWholeOrAbsent(t *testing.T) {
	shared := replace("a", "a, b", "x, y")
	changes, taken := changed(t, []string{"a", "b"},
		&Fix{Edits: []Edit{shared, replace("a", "fmt.Sprint(1)", "strconv.Itoa( 1 )")}, Imports: []Import{{File: "a", Path: "strconv"}}},
		&Fix{Edits: []Edit{replace("b", "1", "2"), replace("a", "1", "2")}}, // overlaps the first
		&Fix{Edits: []Edit{shared}},
	)
	want := "package p\n\nimport (\n\t\"os\"\n\t\"strconv\"\n)\n\nvar x, y = strconv.Itoa(1), os.Args\n"
	if got := changes.Overlay(); taken != 2 || len(got) != 1 || string(got["a"]) != want {
		t.Errorf("took %d fixes, and got %q", taken, got)
	}
}

func TestFixThatDoesNotParse(t *testing.T) {
	_, _, err := Changes{}.With([]*Fix{{Edits: []Edit{replace("a", "1", "(")}}}, Base{Text: map[string][]byte{"a": []byte(source)}})
	if fault, ok := errors.AsType[*FileError](err); !ok || fault.File != "a" {
		t.Errorf("got %v, want an error about the file", err)
	}
}

func filesIn(dir string, n int) []string {
	var files []string
	for i := range n {
		files = append(files, filepath.Join(dir, fmt.Sprintf("%03d.go", i)))
	}
	return files
}

func writeAll(t *testing.T, files []string) {
	for _, file := range files {
		if err := os.WriteFile(file, []byte(source), 0o666); err != nil {
			t.Fatal(err)
		}
	}
}

func changeAll(t *testing.T, files []string) Changes {
	fix := &Fix{}
	for _, file := range files {
		fix.Edits = append(fix.Edits, replace(file, "1", "2"))
	}
	changes, _ := changed(t, files, fix)
	return changes
}

// countChanged fails if a file is neither as it was nor as changeAll makes it.
func countChanged(t *testing.T, files []string) (n int) {
	for _, file := range files {
		switch text, err := os.ReadFile(file); string(text) {
		case source:
		case strings.Replace(source, "1", "2", 1):
			n++
		default:
			t.Fatalf("%s holds %q (%v)", file, text, err)
		}
	}
	return n
}

func TestWriteSparesAFileThatTheUserEdited(t *testing.T) {
	files := filesIn(t.TempDir(), 2)
	writeAll(t, files)
	if err := os.WriteFile(files[1], []byte("package edited\n"), 0o666); err != nil {
		t.Fatal(err)
	}
	err := changeAll(t, files).Write()
	if err == nil || !strings.Contains(err.Error(), "changed while") || countChanged(t, files[:1]) > 0 {
		t.Errorf("got %v, want a refusal and no change", err)
	}
}

// TestInterruption signals a copy of itself as soon as that has begun to write.
func TestInterruption(t *testing.T) {
	const count = 100
	if dir := os.Getenv("EDIT_TEST_DIR"); dir != "" {
		if err := changeAll(t, filesIn(dir, count)).Write(); err != nil {
			t.Fatal(err)
		}
		return
	}
	for _, signal := range []os.Signal{os.Interrupt, os.Kill} {
		dir := t.TempDir()
		files := filesIn(dir, count)
		writeAll(t, files)
		child := exec.Command(os.Args[0], "-test.run=^TestInterruption$")
		child.Env = append(os.Environ(), "EDIT_TEST_DIR="+dir)
		if err := child.Start(); err != nil {
			t.Fatal(err)
		}
		drafts := func() []string {
			names, _ := filepath.Glob(filepath.Join(dir, ".statusvet-*")) // the pattern is well formed
			return names
		}
		for deadline := time.Now().Add(time.Minute); len(drafts()) == 0 && countChanged(t, files[:1]) == 0; {
			if time.Now().After(deadline) {
				t.Fatal("the child never began to write")
			}
		}
		_ = child.Process.Signal(signal) // it may have finished
		_ = child.Wait()                 // how it ended does not matter, but what it left

		if n := countChanged(t, files); signal == os.Interrupt && (n != count || len(drafts()) > 0) {
			t.Errorf("an interrupt left %d of %d files changed, and the drafts %q", n, count, drafts())
		}
	}
}
