// Package findings runs a statusvet program and reads what it reports, for the
// tools that measure it from outside.
package findings

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// A Finding is one diagnostic.
type Finding struct {
	Place
	Strict  bool
	Message string
}

// A Place tells findings apart: a rule reports once at a position.
type Place struct {
	File         string // relative to the analysed directory
	Line, Column int
	Rule         string
}

// Level returns "strict" or "default".
func (f Finding) Level() string {
	if f.Strict {
		return "strict"
	}
	return "default"
}

// Compare orders places by position, then by rule.
func (p Place) Compare(q Place) int {
	return cmp.Or(cmp.Compare(p.File, q.File), cmp.Compare(p.Line, q.Line), cmp.Compare(p.Column, q.Column), cmp.Compare(p.Rule, q.Rule))
}

// A Report is the outcome of one run.
type Report struct {
	Findings []Finding // sorted
	Failures string    // what statusvet says of the packages that it could not analyse
	CPU      time.Duration
}

// Failed reports whether statusvet could not analyse a package.
func (r *Report) Failed(pkgPath string) bool { return strings.Contains(r.Failures, " "+pkgPath+":") }

// Run runs program, with -strict, on all packages at and below dir.
func Run(program, dir string, timeout time.Duration) (*Report, error) {
	program, err := exec.LookPath(program)
	if err != nil {
		return nil, err
	}
	if program, err = filepath.Abs(program); err != nil {
		return nil, err
	}
	if dir, err = filepath.Abs(dir); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(context.Background(), timeout)
	defer cancel()
	var stdout, stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, program, "-json", "-strict", "./...")
	cmd.Dir, cmd.Stdout, cmd.Stderr = dir, &stdout, &stderr
	failure := cmd.Run()
	switch {
	case ctx.Err() != nil:
		return nil, fmt.Errorf("%s did not finish in %v", program, timeout)
	case failure != nil && stdout.Len() == 0:
		return nil, fmt.Errorf("%s: %w\n%s", program, failure, bytes.TrimSpace(stderr.Bytes()))
	}
	report := &Report{CPU: cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()}
	if failure != nil {
		report.Failures = cmp.Or(strings.TrimSpace(stderr.String()), failure.Error())
	}
	if report.Findings, err = parse(stdout.Bytes(), dir); err != nil {
		return nil, fmt.Errorf("reading the output of %s: %w", program, err)
	}
	return report, nil
}

var position = regexp.MustCompile(`^(.+):(\d+):(\d+)$`)

func parse(output []byte, dir string) ([]Finding, error) {
	var packages map[string]map[string][]struct{ Category, Posn, Message string }
	if err := json.Unmarshal(output, &packages); err != nil {
		return nil, err
	}
	var all []Finding
	for _, rules := range packages {
		for rule, diagnostics := range rules {
			for _, d := range diagnostics {
				match := position.FindStringSubmatch(d.Posn)
				if match == nil {
					return nil, fmt.Errorf("%q is no position", d.Posn)
				}
				place := Place{File: strings.TrimPrefix(match[1], dir+string(filepath.Separator)), Rule: rule}
				place.Line, _ = strconv.Atoi(match[2])
				place.Column, _ = strconv.Atoi(match[3])
				all = append(all, Finding{place, d.Category == "strict", d.Message})
			}
		}
	}
	slices.SortFunc(all, func(a, b Finding) int { return a.Compare(b.Place) })
	return all, nil
}
