package main

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"statusgen": main})
}

// TestScripts runs testdata/*.txtar. Each starts in the module example.com/op,
// which has this module's dependencies and testdata/widget.go as api/v1/widget.go.
func TestScripts(t *testing.T) {
	output, err := exec.Command("go", "env", "-json", "GOCACHE", "GOMODCACHE", "GOFLAGS", "GOPROXY", "GONOSUMDB", "GOSUMDB", "GOTOOLCHAIN").Output()
	if err != nil {
		t.Fatal(err)
	}
	var goEnv map[string]string
	if err := json.Unmarshal(output, &goEnv); err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Dir:                 "testdata",
		RequireExplicitExec: true,
		Cmds:                map[string]func(*testscript.TestScript, bool, []string){"replace": replace, "windows": windows, "status": status},
		Setup: func(env *testscript.Env) error {
			for name, value := range goEnv {
				env.Setenv(name, value)
			}
			for from, to := range map[string]string{"../../go.mod": "go.mod", "../../go.sum": "go.sum", "testdata/widget.go": "api/v1/widget.go"} {
				data, err := os.ReadFile(from)
				if err != nil {
					return err
				}
				data = bytes.Replace(data, []byte("module github.com/statuskit/statuskit"), []byte("module example.com/op"), 1)
				to = filepath.Join(env.WorkDir, "op", to)
				if err := os.MkdirAll(filepath.Dir(to), 0o777); err != nil {
					return err
				}
				if err := os.WriteFile(to, data, 0o666); err != nil {
					return err
				}
			}
			env.Cd = filepath.Join(env.WorkDir, "op")
			return nil
		},
	})
}

// replace FILE OLD NEW changes the first OLD in FILE. Both may hold \n.
func replace(ts *testscript.TestScript, _ bool, args []string) {
	unescape := strings.NewReplacer(`\n`, "\n").Replace
	before, after, found := strings.Cut(ts.ReadFile(args[0]), unescape(args[1]))
	if !found {
		ts.Fatalf("%s does not hold %q", args[0], args[1])
	}
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(before+unescape(args[2])+after), 0o666))
}

// windows FILE... gives files a byte-order mark and CRLF line ends.
func windows(ts *testscript.TestScript, _ bool, args []string) {
	for _, name := range args {
		ts.Check(os.WriteFile(ts.MkAbs(name), []byte("\uFEFF"+strings.ReplaceAll(ts.ReadFile(name), "\n", "\r\n")), 0o666))
	}
}

// status CODE ARGS... runs statusgen and expects that exit code.
func status(ts *testscript.TestScript, _ bool, args []string) {
	if err := ts.Exec("statusgen", args[1:]...); err == nil || err.Error() != "exit status "+args[0] {
		ts.Fatalf("got %v, want exit status %s", err, args[0])
	}
}
