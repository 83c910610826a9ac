package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// TestMigratedExample migrates a copy of the faulty example with the two
// commands alone, and runs the result on a real API server.
func TestMigratedExample(t *testing.T) {
	t.Setenv("KUBEBUILDER_ASSETS", strings.TrimSpace(mustRun(t, ".", "../../.ci/envtest-assets")))
	root := t.TempDir()
	for _, module := range []string{"examples", "test"} {
		check(t, os.CopyFS(filepath.Join(root, module), os.DirFS(filepath.Join("../..", module))))
	}
	dir := filepath.Join(root, "examples/widget/faulty")

	mustRun(t, ".", "go", "build", "-o", root, "../statusgen")
	mustRun(t, dir, filepath.Join(root, "statusgen"), "-out", "./status", "../api/v1")
	if _, stderr, _ := run(t, dir, "statusvet", "-fix", "./..."); !strings.Contains(stderr, "statusvet: fixed") {
		t.Fatalf("nothing was fixed:\n%s", stderr)
	}
	mustRun(t, dir, "statusvet", "-cachedstatus", "-unsafeapply", "-strict", "./...")

	check(t, copyFile(dir, "testdata/migrated_test.go"))
	mustRun(t, dir, "go", "test", "-vet=off", "-run=^TestMigrated$", ".")
}
