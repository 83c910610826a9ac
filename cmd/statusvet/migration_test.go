package main

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// TestMigratedExample migrates a copy of the faulty example with the two
// commands alone, and runs the result on a real API server.
func TestMigratedExample(t *testing.T) {
	dir := filepath.Join(copyExamples(t), "widget/faulty")
	migrate(t, dir)
	check(t, copyFile(dir, "testdata/migrated_test.go"))
	mustRun(t, dir, "go", "test", "-vet=off", "-run=^TestMigrated$", ".")
}

// TestMigrationKeepsWhatIsStored runs reconcilers of awkward shapes on a real API
// server, behind a lagging cache, as they were and as -fix leaves them.
func TestMigrationKeepsWhatIsStored(t *testing.T) {
	widget := filepath.Join(copyExamples(t), "widget")
	dir := filepath.Join(widget, "shapes")
	check(t, os.CopyFS(dir, os.DirFS("testdata/shapes")))
	originals := goFiles(t, dir)
	migrate(t, dir)

	for file, text := range originals {
		file = filepath.Join(widget, "before", file)
		check(t, os.MkdirAll(filepath.Dir(file), 0o777))
		check(t, os.WriteFile(file, bytes.ReplaceAll(text, []byte("/widget/shapes"), []byte("/widget/before")), 0o666))
	}
	compare := filepath.Join(widget, "compare")
	check(t, os.Mkdir(compare, 0o777))
	check(t, copyFile(compare, "testdata/shapes_test.go"))
	mustRun(t, compare, "go", "test", "-vet=off", ".")
}

func copyExamples(t *testing.T) string {
	t.Setenv("KUBEBUILDER_ASSETS", strings.TrimSpace(mustRun(t, ".", "../../.ci/envtest-assets")))
	root := t.TempDir()
	for _, module := range []string{"examples", "test"} {
		check(t, os.CopyFS(filepath.Join(root, module), os.DirFS(filepath.Join("../..", module))))
	}
	return filepath.Join(root, "examples")
}

func migrate(t *testing.T, dir string) {
	t.Helper()
	tools := t.TempDir()
	mustRun(t, ".", "go", "build", "-o", tools, "../statusgen")
	mustRun(t, dir, filepath.Join(tools, "statusgen"), "-out", "./status", "../api/v1")
	if stdout, stderr, _ := run(t, dir, "statusvet", "-cachedstatus", "-fix", "./..."); !strings.Contains(stderr, "statusvet: fixed") || strings.Contains(stderr, "still conflicts") {
		t.Fatalf("not all was fixed:\n%s%s", stdout, stderr)
	}
	mustRun(t, dir, "statusvet", "-cachedstatus", "-unsafeapply", "-strict", "./...")
}
