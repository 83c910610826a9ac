//go:build unix

package main

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/statuskit/statuskit/internal/findings"
	"github.com/statuskit/statuskit/internal/fixtures"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"vetinject": main})
}

// TestScripts runs each script with the real statusvet, beside a module called operator.
func TestScripts(t *testing.T) {
	tools, module := t.TempDir(), fixtures.Empty(t)
	if output, err := exec.Command("go", "build", "-o", tools, "../../../cmd/statusvet").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	output, err := exec.Command("go", "env", "-json", "GOCACHE", "GOMODCACHE", "GOFLAGS").Output()
	if err != nil {
		t.Fatal(err)
	}
	var goEnv map[string]string
	if err := json.Unmarshal(output, &goEnv); err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{Dir: "testdata", Setup: func(env *testscript.Env) error {
		for name, value := range goEnv {
			env.Setenv(name, value)
		}
		env.Setenv("GOPROXY", "off")
		env.Setenv("PATH", tools+string(os.PathListSeparator)+env.Getenv("PATH"))
		return os.CopyFS(filepath.Join(env.WorkDir, "operator"), os.DirFS(module))
	}})
}

func TestJudge(t *testing.T) {
	byDefault := findings.Finding{Place: findings.Place{Rule: "rule"}}
	risk := findings.Finding{Place: byDefault.Place, Strict: true}
	other := findings.Finding{Place: findings.Place{Rule: "other"}}
	type list = []findings.Finding
	for _, test := range []struct {
		before, after list
		want          verdict
	}{
		{nil, list{byDefault}, found},
		{list{risk}, list{byDefault}, found},
		{list{byDefault}, list{byDefault, risk}, strict},
		{list{byDefault}, list{byDefault}, missed},
		{nil, list{other}, missed},
	} {
		if got := judge("rule", &findings.Report{Findings: test.before}, &findings.Report{Findings: test.after}); got != test.want {
			t.Errorf("%v, then %v: got %s, want %s", test.before, test.after, got, test.want)
		}
	}
}
