// Package gen generates typed status writers for Kubernetes API types, the quiet
// client and the child writer. It is the statusgen command as a function.
//
// Data goes one way: internal/load reads Go packages into internal/model,
// internal/emit turns that into files, internal/prune cuts what they do not use,
// and internal/output puts them in place.
package gen

import (
	"cmp"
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
	"github.com/statuskit/statuskit/gen/internal/prune"
	"github.com/statuskit/statuskit/internal/record"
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
	Quiet               bool
	Children            bool
}

// Run brings cfg.Out up to date, or with cfg.Check fails if it is not. An error
// in the input leaves the output as it was.
func Run(cfg Config) error {
	if cfg.Out == "" || len(cfg.Packages) == 0 && len(cfg.runtimes()) == 0 {
		return errors.New("an output directory and at least one package are required, or Quiet or Children in place of packages")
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

	files, r, err := cfg.writers(out, dest, opts)
	if err != nil {
		return nil, err
	}
	r.Flags, err = cfg.addRuntimes(files, out, opts)
	if err != nil {
		return nil, err
	}
	if err := prune.Internal(files); err != nil {
		return nil, err
	}
	r.Command = cfg.command(out, r)
	if cfg.Check {
		r.Command = cmp.Or(record.Read(out).Command, r.Command) // other flags may give the same code
	}
	files[record.File] = r.Source()
	if cfg.Check {
		output.AllowVacant(out, files)
	} else if underGoGenerate := os.Getenv("GOFILE") != ""; underGoGenerate {
		output.Vacate(out, files)
	}
	return files, output.AddHeaders(files, licence)
}

// writers returns the files of the status writers, and what they are for.
func (cfg Config) writers(out string, dest destination, opts emit.Options) (files map[string][]byte, r record.Record, err error) {
	source := load.Config{
		Dir: cfg.Dir, OutputPath: dest.importPath, Packages: cfg.Packages, Tags: cfg.Tags, Kinds: cfg.Kinds,
		MarkerDirs: []string{cfg.Dir, out}, ApplyConfigurations: cfg.ApplyConfigurations, Earlier: record.Read(out),
	}
	loaded := &load.Result{}
	if len(cfg.Packages) > 0 {
		if loaded, err = load.Load(source); err != nil {
			return nil, r, err
		}
	} else if len(cfg.Kinds) > 0 || len(cfg.ApplyConfigurations) > 0 {
		return nil, r, errors.New("-kinds and -apply-configurations are about status writers, and need at least one package")
	}
	if err := checkKeeps(out, source, loaded); err != nil || len(loaded.Kinds) == 0 {
		return map[string][]byte{}, r, err
	}
	files, err = emit.Files(loaded.Kinds, opts)
	return files, kindsRecord(loaded), err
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
