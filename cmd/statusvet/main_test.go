package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

var update = flag.Bool("update", false, "rewrite the expected files in the scripts")

// fixtureModule is the module with the fixtures of all rules.
const fixtureModule = "../../testdata/vet"

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"statusvet": main})
}

// TestScripts runs each script in a module that has the fixtures' go.mod and
// their package api, and the files of testdata/shared.
func TestScripts(t *testing.T) {
	tools := t.TempDir()
	mustRun(t, ".", "go", "build", "-o", tools, "../statusgen")
	var goEnv map[string]string
	if err := json.Unmarshal([]byte(mustRun(t, ".", "go", "env", "-json", "GOCACHE", "GOMODCACHE", "GOFLAGS")), &goEnv); err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Dir:           "testdata/script",
		UpdateScripts: *update,
		Setup: func(env *testscript.Env) error {
			for name, value := range goEnv {
				env.Setenv(name, value)
			}
			env.Setenv("GOPROXY", "off")
			env.Setenv("PATH", tools+string(os.PathListSeparator)+env.Getenv("PATH"))
			return errors.Join(
				os.CopyFS(env.WorkDir, os.DirFS("testdata/shared")),
				os.CopyFS(filepath.Join(env.WorkDir, "api"), os.DirFS(filepath.Join(fixtureModule, "api"))),
				copyFile(env.WorkDir, filepath.Join(fixtureModule, "go.mod")),
				copyFile(env.WorkDir, filepath.Join(fixtureModule, "go.sum")),
			)
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"exits":   exits,
			"windows": windows,
			"mode":    mode,
			"vet":     vet,
		},
	})
}

// exits CODE PROGRAM ARGS... runs a program, which must exit with that code.
func exits(ts *testscript.TestScript, _ bool, args []string) {
	err := ts.Exec(args[1], args[2:]...)
	code := 0
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		code = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(code) != args[0] {
		ts.Fatalf("exit code %d, want %s", code, args[0])
	}
}

// vet ARGS... runs go vet with statusvet as its tool.
func vet(ts *testscript.TestScript, fails bool, args []string) {
	tool, err := exec.LookPath("statusvet")
	ts.Check(err)
	if err := ts.Exec("go", append([]string{"vet", "-vettool=" + tool}, args...)...); (err != nil) != fails {
		ts.Fatalf("go vet: %v", err)
	}
}

// windows FILES... gives files a byte-order mark and CRLF line ends.
func windows(ts *testscript.TestScript, _ bool, files []string) {
	for _, file := range files {
		text := "\ufeff" + strings.ReplaceAll(ts.ReadFile(file), "\n", "\r\n")
		ts.Check(os.WriteFile(ts.MkAbs(file), []byte(text), 0o666))
	}
}

// mode FILE MODE checks a file's type and permissions, as ls prints them.
func mode(ts *testscript.TestScript, _ bool, args []string) {
	info, err := os.Lstat(ts.MkAbs(args[0]))
	ts.Check(err)
	if got := info.Mode().String(); !strings.HasPrefix(got, args[1]) {
		ts.Fatalf("%s has mode %s, want %s", args[0], got, args[1])
	}
}

func copyFile(dir, file string) error {
	text, err := os.ReadFile(file)
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(dir, filepath.Base(file)), text, 0o666)
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func run(t testing.TB, dir, program string, args ...string) (stdout, stderr string, code int) {
	t.Helper()
	var out, errs bytes.Buffer
	cmd := exec.CommandContext(t.Context(), program, args...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = dir, &out, &errs
	if err := cmd.Run(); err != nil && cmd.ProcessState == nil {
		t.Fatal(err)
	}
	return out.String(), errs.String(), cmd.ProcessState.ExitCode()
}

func mustRun(t testing.TB, dir, program string, args ...string) (stdout string) {
	t.Helper()
	stdout, stderr, code := run(t, dir, program, args...)
	if code != 0 {
		t.Fatalf("%s %q: exit code %d\n%s%s", program, args, code, stdout, stderr)
	}
	return stdout
}
