//go:build unix

package main

import (
	"crypto/rand"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"
)

// These benchmarks run whole programs, each beside its peer, and report CPU
// time, which other work on the machine hardly changes. Use -benchtime=1x.
var (
	benchDir  = flag.String("dir", "../../examples", "the module to benchmark on; it is not changed")
	benchCold = flag.Bool("cold", false, "compare with go vet on an empty build cache, which takes minutes")
	benchRuns = flag.Int("runs", 5, "how many runs each median is taken from")
)

// A cost is what a program used, with its child processes.
type cost struct {
	cpuSeconds float64
	megabytes  float64 // of the largest process
}

func BenchmarkStandalone(b *testing.B) {
	statusvet := build(b, ".", "statusvet")
	emptyCache := func() []string { return []string{"GOCACHE=" + b.TempDir()} }
	var costs []cost
	for range *benchRuns {
		costs = append(costs, measure(b, emptyCache(), statusvet, "-json", "./..."))
	}
	own := median(costs)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(own.cpuSeconds, "cpu-s")
	b.ReportMetric(own.megabytes, "MB")
	if *benchCold {
		compare(b, own, measure(b, emptyCache(), "go", "vet", "-json", "./..."))
	}
}

func BenchmarkVettool(b *testing.B) {
	statusvet := build(b, ".", "statusvet")
	compileAll(b)
	vet := func(flags ...string) cost {
		return measure(b, nil, "go", slices.Concat([]string{"vet", "-json"}, flags, []string{"./..."})...)
	}

	b.Run("compiled", func(b *testing.B) {
		// The go command caches results by tool and flags, so each run varies one.
		inTurns(b,
			func() cost { return vet("-vettool=" + padded(b, statusvet)) },
			func() cost { return vet("-printf.funcs=F" + rand.Text()) })
	})
	b.Run("edited", func(b *testing.B) {
		ownFlag := "-vettool=" + statusvet
		vet(ownFlag)
		vet()
		file := largestFile(b)
		inTurns(b, func() cost { return vet(ownFlag, edited(b, file)) }, func() cost { return vet(edited(b, file)) })
	})
}

func BenchmarkPlugin(b *testing.B) {
	golangci := build(b, "../../testdata/golangci-lint", "golangci-lint")
	config, err := filepath.Abs("../../analyzers/golangci/config/.golangci.yml")
	check(b, err)
	compileAll(b)
	lint := func(flags ...string) cost {
		common := []string{"run", "--config=" + config, "--issues-exit-code=0", "--allow-parallel-runners"}
		return measure(b, []string{"GOLANGCI_LINT_CACHE=" + b.TempDir()}, golangci, append(common, flags...)...)
	}
	inTurns(b, func() cost { return lint() }, func() cost { return lint("--disable=statusvet") })
}

func inTurns(b *testing.B, own, peer func() cost) {
	var owns, peers []cost
	for range *benchRuns {
		owns, peers = append(owns, own()), append(peers, peer())
	}
	compare(b, median(owns), median(peers))
}

func compare(b *testing.B, own, peer cost) {
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(own.cpuSeconds, "cpu-s")
	b.ReportMetric(peer.cpuSeconds, "peer-cpu-s")
	b.ReportMetric(own.cpuSeconds/peer.cpuSeconds, "times-peer")
}

// median returns the median CPU time, and the greatest memory.
func median(costs []cost) cost {
	var times []float64
	var result cost
	for _, c := range costs {
		times, result.megabytes = append(times, c.cpuSeconds), max(result.megabytes, c.megabytes)
	}
	slices.Sort(times)
	result.cpuSeconds = times[len(times)/2]
	return result
}

func measure(b *testing.B, env []string, program string, args ...string) cost {
	cmd := exec.Command(program, args...)
	cmd.Dir = *benchDir
	cmd.Env = append(cmd.Environ(), env...)
	if output, err := cmd.CombinedOutput(); err != nil {
		b.Fatalf("%s: %v\n%s", cmd, err, output)
	}
	state := cmd.ProcessState
	bytes := float64(state.SysUsage().(*syscall.Rusage).Maxrss)
	if runtime.GOOS != "darwin" {
		bytes *= 1024
	}
	return cost{cpuSeconds: (state.UserTime() + state.SystemTime()).Seconds(), megabytes: bytes / 1e6}
}

func build(b *testing.B, dir, name string) string {
	program := filepath.Join(b.TempDir(), name)
	mustRun(b, dir, "go", "build", "-o", program, ".")
	return program
}

func compileAll(b *testing.B) {
	mustRun(b, *benchDir, "go", "list", "-export", "-deps", "-test", "./...")
}

// padded returns a copy of a program with another hash.
func padded(b *testing.B, program string) string {
	text, err := os.ReadFile(program)
	check(b, err)
	program = filepath.Join(b.TempDir(), filepath.Base(program))
	check(b, os.WriteFile(program, append(text, rand.Text()...), 0o777))
	return program
}

// largestFile returns the module's largest Go file that is not generated.
func largestFile(b *testing.B) (largest string) {
	size := 0
	files := mustRun(b, *benchDir, "go", "list", "-f", `{{range .GoFiles}}{{$.Dir}}/{{.}}{{"\n"}}{{end}}`, "./...")
	for file := range strings.Lines(files) {
		text, err := os.ReadFile(strings.TrimSpace(file))
		check(b, err)
		if len(text) > size && !strings.Contains(string(text), "DO NOT EDIT") {
			largest, size = strings.TrimSpace(file), len(text)
		}
	}
	return largest
}

// edited returns a flag that shows the go command a new function in file.
func edited(b *testing.B, file string) string {
	text, err := os.ReadFile(file)
	check(b, err)
	dir := b.TempDir()
	replacement, overlay := filepath.Join(dir, "edited.go"), filepath.Join(dir, "overlay.json")
	check(b, os.WriteFile(replacement, fmt.Appendf(text, "\nfunc edit%s() {}\n", rand.Text()), 0o666))
	index, err := json.Marshal(map[string]map[string]string{"Replace": {file: replacement}})
	check(b, err)
	check(b, os.WriteFile(overlay, index, 0o666))
	return "-overlay=" + overlay
}
