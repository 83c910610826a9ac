package load

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"go/types"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/statuskit/statuskit/analyzers"
)

// A listing is what "go list" says about one package.
type listing struct {
	ImportPath      string
	Name            string
	Dir             string
	GoFiles         []string
	CgoFiles        []string
	CompiledGoFiles []string
	Imports         []string
	ImportMap       map[string]string
	DepOnly         bool
	Module          *analysis.Module
	Error           *struct{ Pos, Err string }
}

// list returns the packages that match the patterns and all that they import,
// each after its imports.
func (l *loader) list(patterns []string) ([]*Package, error) {
	const fields = "ImportPath,Name,Dir,GoFiles,CgoFiles,Imports,ImportMap,DepOnly,Module,Error"
	listings, warnings, err := l.goList([]string{"-deps", "-json=" + fields}, patterns)
	if err != nil {
		return nil, err
	}
	if len(listings) == 0 {
		return nil, fmt.Errorf("no packages to analyse: %s", warnings)
	}
	for line := range strings.Lines(warnings) {
		if warning, ok := strings.CutPrefix(line, "go: warning: "); ok && l.Warn != nil {
			l.Warn(strings.TrimSpace(warning))
		}
	}
	var all []*Package
	for _, listed := range listings {
		if l.byPath[listed.ImportPath] != nil {
			continue
		}
		p := l.newPackage(listed)
		l.byPath[p.Path] = p
		all = append(all, p)
	}
	return all, nil
}

func (l *loader) newPackage(listed listing) *Package {
	p := &Package{
		Path:    listed.ImportPath,
		Name:    listed.Name,
		Dir:     listed.Dir,
		Root:    !listed.DepOnly,
		Module:  listed.Module,
		GoFiles: inDir(listed.Dir, append(listed.GoFiles, listed.CgoFiles...)),
		imports: map[string]*Package{},
	}
	if e := listed.Error; e != nil {
		p.Errors = append(p.Errors, Error{Pos: e.Pos, Message: strings.TrimSpace(e.Err)})
	}

	spelling := map[string]string{}
	for spelt, path := range listed.ImportMap {
		spelling[path] = spelt
	}
	if p.cgo = len(listed.CgoFiles) > 0; p.cgo {
		listed.Imports = append(listed.Imports, "runtime/cgo", "syscall") // for the code that cgo writes
	}
	greatest := analyzers.NeedNothing
	for _, path := range listed.Imports {
		imported := l.byPath[path]
		if imported == nil {
			continue // "C", or the import that closes a cycle
		}
		if spelt, ok := spelling[path]; ok {
			path = spelt
		}
		p.imports[path] = imported
		greatest = max(greatest, imported.need)
	}
	p.need = analyzers.NeedOf(p.Path, greatest)
	return p
}

// runCgo returns the files of p as the compiler would get them.
func (l *loader) runCgo(p *Package) ([]string, error) {
	listings, warnings, err := l.goList([]string{"-compiled", "-json=CompiledGoFiles,Error"}, []string{p.Dir})
	if err != nil {
		return nil, err
	}
	if len(listings) == 1 && listings[0].Error != nil {
		warnings = strings.TrimSpace(listings[0].Error.Err)
	} else if len(listings) == 1 && len(listings[0].CompiledGoFiles) > 0 {
		return inDir(p.Dir, listings[0].CompiledGoFiles), nil
	}
	return nil, fmt.Errorf("cgo failed: %s", warnings)
}

func (l *loader) goList(flags, patterns []string) (listings []listing, warnings string, err error) {
	args := slices.Concat([]string{"list", "-e", "-buildvcs=false", "-pgo=off"}, flags, l.buildFlags, []string{"--"}, patterns)
	stdout, warnings, err := l.goCommand(args...)
	if err != nil {
		return nil, "", err
	}
	for decoder := json.NewDecoder(bytes.NewReader(stdout)); decoder.More(); {
		var listed listing
		if err := decoder.Decode(&listed); err != nil {
			return nil, "", fmt.Errorf("reading the output of go list: %w", err)
		}
		listings = append(listings, listed)
	}
	return listings, warnings, nil
}

func (l *loader) targetSizes() (types.Sizes, error) {
	stdout, _, err := l.goCommand("env", "GOARCH")
	if err != nil {
		return nil, err
	}
	return types.SizesFor("gc", string(bytes.TrimSpace(stdout))), nil
}

func (l *loader) goCommand(args ...string) (stdout []byte, stderr string, err error) {
	var messages strings.Builder
	cmd := exec.Command("go", args...)
	cmd.Stderr = &messages
	stdout, err = cmd.Output()
	stderr = strings.TrimSpace(messages.String())
	if err != nil && stderr != "" {
		err = errors.New(stderr)
	}
	if err != nil {
		return nil, "", fmt.Errorf("go %s: %w", args[0], err)
	}
	return stdout, stderr, nil
}

func inDir(dir string, names []string) []string {
	paths := make([]string, len(names))
	for i, name := range names {
		if paths[i] = name; !filepath.IsAbs(name) {
			paths[i] = filepath.Join(dir, name)
		}
	}
	return paths
}
