package gen

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/module"
)

// destination is the output directory's place in its module.
type destination struct {
	dir, importPath string
	mod             *modfile.File
}

// findDestination works for a directory that does not exist yet, or does not compile.
func findDestination(out string) (destination, error) {
	root, ok := moduleRoot(out)
	if !ok {
		return destination{}, fmt.Errorf("%s: -out is not inside a Go module", out)
	}
	name := filepath.Join(root, "go.mod")
	data, err := os.ReadFile(name)
	if err != nil {
		return destination{}, err
	}
	mod, err := modfile.ParseLax(name, data, nil)
	if err != nil {
		return destination{}, err
	}
	if mod.Module == nil {
		return destination{}, fmt.Errorf("%s: no module line", name)
	}
	relative, err := filepath.Rel(root, out)
	if err != nil {
		return destination{}, err
	}
	d := destination{dir: out, mod: mod, importPath: path.Join(mod.Module.Mod.Path, filepath.ToSlash(relative))}
	if err := module.CheckImportPath(d.importPath); err != nil {
		return destination{}, fmt.Errorf("%s: Go could not import the output: %w", out, err)
	}
	return d, nil
}

func (d destination) requiresDirectly(library string) bool {
	return slices.ContainsFunc(d.mod.Require, func(r *modfile.Require) bool { return r.Mod.Path == library && !r.Indirect })
}

// placeOf returns the line of go.mod that requires a library, or else the module line.
func (d destination) placeOf(library string) string {
	line := d.mod.Module.Syntax
	if i := slices.IndexFunc(d.mod.Require, func(r *modfile.Require) bool { return r.Mod.Path == library }); i >= 0 {
		line = d.mod.Require[i].Syntax
	}
	return fmt.Sprintf("%s:%d", d.mod.Syntax.Name, line.Start.Line)
}

func moduleRoot(dir string) (string, bool) {
	for ; ; dir = filepath.Dir(dir) {
		if info, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil && !info.IsDir() {
			return dir, true
		}
		if dir == filepath.Dir(dir) {
			return "", false
		}
	}
}

// workDir resolves symbolic links, so that ".." means what it does to the
// operating system, unless only the link is inside a module.
func workDir(dir string) (string, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return "", err
	}
	resolved, err := filepath.EvalSymlinks(dir)
	if err != nil {
		return "", err
	}
	if _, ok := moduleRoot(resolved); ok {
		return resolved, nil
	}
	return dir, nil
}
