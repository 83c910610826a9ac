//go:build unix

package bench

import (
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

var api = flag.String("api", "../api/shapes/v1", "the `directory` of the API package for BenchmarkCommand")

// BenchmarkCommand runs statusgen and controller-gen crd in turns on one package.
func BenchmarkCommand(b *testing.B) {
	bin := b.TempDir()
	run(b, "../../..", "go", "build", "-o", bin, "./cmd/statusgen")
	run(b, "..", "go", "build", "-o", bin, "sigs.k8s.io/controller-tools/cmd/controller-gen")
	dir, err := filepath.Abs(*api)
	if err != nil {
		b.Fatal(err)
	}
	// The output must be in a module, and one that may import the package.
	out := b.TempDir()
	path, _ := run(b, dir, "go", "list", ".")
	if err := os.WriteFile(filepath.Join(out, "go.mod"), []byte("module "+strings.TrimSpace(path)+"/bench\n"), 0o666); err != nil {
		b.Fatal(err)
	}

	var ours, peer time.Duration
	for b.Loop() {
		_, cpu := run(b, dir, filepath.Join(bin, "statusgen"), "-client", "both", "-out", out, ".")
		ours += cpu
		_, cpu = run(b, dir, filepath.Join(bin, "controller-gen"), "crd:allowDangerousTypes=true", "paths=.", "output:dir="+filepath.Join(bin, "crd"))
		peer += cpu
	}
	b.ReportMetric(ours.Seconds()/float64(b.N), "statusgen-cpu-s")
	b.ReportMetric(peer.Seconds()/float64(b.N), "controller-gen-cpu-s")
	b.ReportMetric(ours.Seconds()/peer.Seconds(), "ratio")
}

func run(b *testing.B, dir, name string, args ...string) (stdout string, cpu time.Duration) {
	b.Helper()
	cmd := exec.Command(name, args...)
	cmd.Dir, cmd.Stderr = dir, os.Stderr
	output, err := cmd.Output()
	if err != nil {
		b.Fatalf("%s: %v", cmd, err)
	}
	return string(output), cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
}
