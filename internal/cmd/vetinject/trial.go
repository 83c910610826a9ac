package main

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/diff"

	"github.com/statuskit/statuskit/internal/codemod"
	"github.com/statuskit/statuskit/internal/findings"
	"github.com/statuskit/statuskit/internal/inject"
)

// A trial is the work on one operator.
type trial struct {
	options
	original, copy string
	baseline       *findings.Report // empty with -list
}

func (o options) measure(dir string, total scores) error {
	if _, err := os.Stat(filepath.Join(dir, "go.mod")); err != nil {
		return fmt.Errorf("want the root of a module: %w", err)
	}
	scratch, err := os.MkdirTemp("", "vetinject-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	t := &trial{options: o, original: dir}
	if t.copy, err = filepath.EvalSymlinks(scratch); err != nil {
		return err
	}
	if err := os.CopyFS(t.copy, sources{os.DirFS(dir)}); err != nil {
		return err
	}
	program, err := inject.Load(t.copy)
	if err != nil {
		return err
	}
	if t.baseline = new(findings.Report); !o.list {
		if t.baseline, err = findings.Run(o.statusvet, t.copy, o.timeout); err != nil {
			return err
		}
	}
	for _, kind := range inject.Kinds {
		if o.kinds.MatchString(kind.Name) || o.kinds.MatchString(kind.Rule) {
			if err := t.plantSome(kind, program.Faults(kind), total); err != nil {
				return err
			}
		}
	}
	return nil
}

// sources is a module without its history, and without links, which could lead a write out of the copy.
type sources struct{ fs.FS }

func (s sources) ReadDir(name string) ([]fs.DirEntry, error) {
	entries, err := fs.ReadDir(s.FS, name)
	return slices.DeleteFunc(entries, func(e fs.DirEntry) bool { return e.Name() == ".git" || !e.IsDir() && !e.Type().IsRegular() }), err
}

func (t *trial) plantSome(kind inject.Kind, faults []inject.Fault, total scores) error {
	rand.New(rand.NewPCG(t.seed, 0)).Shuffle(len(faults), func(i, j int) { faults[i], faults[j] = faults[j], faults[i] })
	planted := 0
	for _, fault := range faults {
		if planted == t.most {
			break
		}
		place := fmt.Sprintf("%s:%d", filepath.Join(t.original, strings.TrimPrefix(fault.Position.Filename, t.copy)), fault.Position.Line)
		if t.baseline.Failed(fault.Package()) {
			fmt.Fprintf(os.Stderr, "vetinject: %s: %s is left out, as statusvet cannot load its package\n", place, kind.Name)
			continue
		}
		faulty, err := fault.Plant()
		if err != nil {
			cause, _, _ := strings.Cut(strings.ReplaceAll(err.Error(), t.copy, t.original), "\n")
			fmt.Fprintf(os.Stderr, "vetinject: %s: %s is left out, as it does not compile: %s\n", place, kind.Name, cause)
			continue
		}
		planted++
		verdict, err := t.try(kind.Rule, faulty)
		if err != nil {
			return fmt.Errorf("%s at %s: %w", kind.Name, place, err)
		}
		total.add(kind.Rule, verdict)
		fmt.Printf("%-7s %-16s %-19s %s\n", verdict, kind.Rule, kind.Name, place)
	}
	return nil
}

// try runs statusvet with the faulty files in place, and puts the old ones back.
func (t *trial) try(rule string, faulty *codemod.Result) (_ verdict, err error) {
	for _, name := range slices.Sorted(maps.Keys(faulty.Files)) {
		text, readErr := os.ReadFile(filepath.Join(t.copy, name))
		if readErr != nil {
			return "", readErr
		}
		defer func() { err = errors.Join(err, os.WriteFile(filepath.Join(t.copy, name), text, 0o666)) }()
		if t.show {
			fmt.Printf("\n%s", diff.Diff(name, text, name, faulty.Files[name]))
		}
	}
	if t.list {
		return listed, nil
	}
	if err := faulty.Write(); err != nil {
		return "", err
	}
	report, err := findings.Run(t.statusvet, t.copy, t.timeout)
	if err != nil {
		return "", err
	}
	if report.Failures != t.baseline.Failures {
		return "", fmt.Errorf("statusvet fails: %s", report.Failures)
	}
	return judge(rule, t.baseline, report), nil
}
