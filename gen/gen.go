// Package gen generates typed status writers for Kubernetes API types. It is the
// statusgen command as a function.
//
// Data goes one way: internal/load reads Go packages into internal/model,
// internal/emit turns that into files, and internal/output puts them in place.
package gen

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/statuskit/statuskit/gen/internal/emit"
	"github.com/statuskit/statuskit/gen/internal/load"
	"github.com/statuskit/statuskit/gen/internal/output"
)

// Config holds statusgen's flags and arguments, which docs/statusgen.md describes.
type Config struct {
	Dir                 string // what relative paths start from; empty for the working directory
	Out                 string
	Packages            []string
	Kinds               []string
	Client              string // "controller-runtime", "client-go", "both", or empty to go by go.mod
	Tags                []string
	HeaderFile          string
	ApplyConfigurations []string
	Check               bool
}

// Run brings cfg.Out up to date, or with cfg.Check fails if it is not. An error
// in the input leaves the output as it was.
func Run(cfg Config) error {
	if cfg.Out == "" || len(cfg.Packages) == 0 {
		return errors.New("an output directory and at least one package are required")
	}
	dir, err := workDir(cfg.Dir)
	if err != nil {
		return err
	}
	cfg.Dir = dir
	out := cfg.abs(cfg.Out)
	files, err := cfg.generate(out)
	if err != nil {
		return err
	}
	changes, err := output.Compare(out, files)
	if err != nil {
		return err
	}
	if cfg.Check {
		return outOfDate(changes)
	}
	return changes.Apply()
}

func (cfg Config) abs(path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(cfg.Dir, path)
}

func (cfg Config) generate(out string) (map[string][]byte, error) {
	dest, err := findDestination(out)
	if err != nil {
		return nil, err
	}
	opts := emit.Options{ImportPath: dest.importPath}
	if opts.ControllerRuntime, opts.ClientGo, err = dest.clients(cfg.Client); err != nil {
		return nil, err
	}
	var licence []byte
	if cfg.HeaderFile != "" {
		if licence, err = os.ReadFile(cfg.abs(cfg.HeaderFile)); err != nil {
			return nil, fmt.Errorf("-header-file: %w", err)
		}
	}

	source := load.Config{
		Dir: cfg.Dir, OutputPath: dest.importPath, Packages: cfg.Packages, Tags: cfg.Tags, Kinds: cfg.Kinds,
		MarkerDirs: []string{cfg.Dir, out}, ApplyConfigurations: cfg.ApplyConfigurations,
	}
	loaded, err := load.Load(source)
	if err != nil {
		return nil, err
	}
	var packages []string
	for _, kind := range loaded.Kinds {
		packages = append(packages, kind.Type.Pkg().Path())
	}
	for _, path := range output.Recorded(out) {
		if !slices.Contains(loaded.Packages, path) && source.Exists(path) {
			return nil, fmt.Errorf("%s:1: this directory holds the writers for %s; list all packages together in one command, "+
				"or choose another -out (to drop that package, delete this file)", filepath.Join(out, output.RecordFile), path)
		}
	}

	files, err := emit.Files(loaded.Kinds, opts)
	if err != nil {
		return nil, err
	}
	slices.Sort(packages)
	files[output.RecordFile] = output.Record(slices.Compact(packages))
	return files, output.AddHeaders(files, licence)
}

func outOfDate(changes *output.Changes) error {
	var lines []string
	for _, path := range slices.Sorted(maps.Keys(changes.Write)) {
		lines = append(lines, path+": missing or out of date")
	}
	for _, path := range changes.Remove {
		lines = append(lines, path+": no longer generated")
	}
	if lines == nil {
		return nil
	}
	return errors.New(strings.Join(lines, "\n") + "\nthe output is out of date; run statusgen without -check")
}
