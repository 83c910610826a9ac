// Package release holds today's code to the promises made to users of the release.
package release

import (
	"bytes"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/statuskit/statuskit/test/apiserver"
)

// commit is the release. The test reads it from the history, which a shallow clone lacks.
const commit = "562688f"

// corrected are the release's tests that expect a result which was wrong.
// This one wants a conflict from edits of the metadata.
const corrected = "^TestNoConflictUnlessTheRaceIsLostFiveTimesRunning$"

var must = apiserver.Must

func run(t *testing.T, dir, command string, args ...string) {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), command, args...)
	cmd.Dir = dir
	if output, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%s in %s: %v\n%s", cmd, dir, err, output)
	}
}

// TestRelease generates the output for the release's own examples and suites
// again, and runs them. They use every name of the generated API.
func TestRelease(t *testing.T) {
	root, bin := t.TempDir(), t.TempDir()
	run(t, "../..", "go", "build", "-o", bin, "./cmd/statusgen")
	t.Setenv("PATH", bin+string(filepath.ListSeparator)+os.Getenv("PATH"))
	run(t, "../..", "git", "archive", "--output", filepath.Join(bin, "release.tar"), commit)
	run(t, root, "tar", "-xf", filepath.Join(bin, "release.tar"))

	// testdata/takeover_test.go needs the released writers beside today's.
	writer := filepath.Join(root, "testdata/writer")
	released := filepath.Join(writer, "released")
	must(t, os.CopyFS(released, os.DirFS(filepath.Join(writer, "status"))))
	must(t, filepath.WalkDir(released, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		source, err := os.ReadFile(path)
		must(t, err)
		return os.WriteFile(path, bytes.ReplaceAll(source, []byte("/writer/status/"), []byte("/writer/released/")), 0o666)
	}))
	must(t, os.CopyFS(writer, os.DirFS("testdata")))

	for _, module := range []string{"testdata/writer", "testdata/gen", "examples"} {
		t.Run(module, func(t *testing.T) {
			dir := filepath.Join(root, module)
			run(t, dir, "go", "generate", "-run", "statusgen", "./...")
			run(t, dir, "go", "test", "-vet=off", "-timeout", "30m", "-skip", corrected, "./...")
		})
	}
}
