package gen

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"
)

func TestControllerRuntimeVersion(t *testing.T) {
	const (
		module   = "-- op/go.mod --\nmodule example.com/op\ngo 1.24\n"
		requires = module + "require sigs.k8s.io/controller-runtime v0.21.0\n"
		checkout = "-- checkout/go.mod --\nmodule sigs.k8s.io/controller-runtime\n"
		replace  = "replace sigs.k8s.io/controller-runtime => "
		vendored = "-- op/vendor/modules.txt --\n# sigs.k8s.io/controller-runtime v0.21.0"
	)
	for name, test := range map[string]struct{ files, want, wantErr string }{
		"not required": {files: module},
		"vendored":     {files: requires + vendored + "\n## explicit\n", want: "v0.21.0"},
		"replaced by a version": {want: "v0.19.2", files: requires + replace + "sigs.k8s.io/controller-runtime v0.19.2\n" +
			vendored + " => sigs.k8s.io/controller-runtime v0.19.2\n## explicit\n# sigs.k8s.io/controller-runtime => sigs.k8s.io/controller-runtime v0.19.2\n"},
		"replaced by a fork": {want: "v0.21.0", files: requires + replace + "example.com/fork v0.1.0\n" +
			vendored + " => example.com/fork v0.1.0\n## explicit\n# sigs.k8s.io/controller-runtime => example.com/fork v0.1.0\n"},
		"replaced by a directory": {files: requires + replace + "../checkout\n" + checkout, want: "v0.21.0"},
		"raised by the workspace": {want: "v0.23.1", files: requires + checkout +
			"-- other/go.mod --\nmodule example.com/other\ngo 1.24\nrequire sigs.k8s.io/controller-runtime v0.23.1\n" +
			"-- go.work --\ngo 1.24\nuse ./op\nuse ./other\n" + replace + "./checkout\n"},
		"a broken go.mod": {files: module + "nonsense\n", wantErr: "go.mod:3"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Setenv("GOFLAGS", "")
			t.Setenv("GOPROXY", "off")
			files, err := txtar.FS(txtar.Parse([]byte(test.files)))
			if err != nil {
				t.Fatal(err)
			}
			root := t.TempDir()
			if err := os.CopyFS(root, files); err != nil {
				t.Fatal(err)
			}
			got, err := controllerRuntimeVersion(filepath.Join(root, "op", "not", "yet"))
			if (err != nil) != (test.wantErr != "") || err != nil && !strings.Contains(err.Error(), test.wantErr) {
				t.Fatalf("got the error %v, want %q", err, test.wantErr)
			}
			if got != test.want {
				t.Errorf("got %q, want %q", got, test.want)
			}
		})
	}
}
