package gen

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"os/exec"
	"strings"
)

const controllerRuntime = "sigs.k8s.io/controller-runtime"

func controllerRuntimeVersion(dir string) (string, error) {
	return libraryVersion(dir, controllerRuntime)
}

// libraryVersion returns the version of a module that code in dir is built
// with, or "" if dir's module does not depend on it. dir need not exist.
//
// The go command decides, so replace directives, workspaces and vendoring count.
// A directory or a fork has no version on the library's scale: then it is the
// version that was replaced, or "" for a module of the workspace.
func libraryVersion(dir, library string) (string, error) {
	var listed struct {
		Version string
		Replace struct{ Path, Version string }
	}
	if err := goList(dir, &listed, "-m", library); err != nil {
		return "", err
	}
	if listed.Replace.Path == library {
		return cmp.Or(listed.Replace.Version, listed.Version), nil
	}
	return listed.Version, nil
}

// goList decodes what go list says of one module or package, in dir's module.
func goList[T any](dir string, into *T, args ...string) error {
	root, ok := moduleRoot(dir)
	if !ok {
		return fmt.Errorf("%s is not inside a Go module", dir)
	}
	var stderr bytes.Buffer
	cmd := exec.Command("go", append([]string{"list", "-e", "-json"}, args...)...)
	cmd.Dir, cmd.Stderr = root, &stderr
	stdout, err := cmd.Output()
	if err == nil && len(stdout) > 0 { // it says nothing of an indirect dependency that go.sum lacks
		err = json.Unmarshal(stdout, into)
	}
	if err != nil {
		return fmt.Errorf("%s: go list %s: %s", root, strings.Join(args, " "), cmp.Or(strings.TrimSpace(stderr.String()), err.Error()))
	}
	return nil
}
