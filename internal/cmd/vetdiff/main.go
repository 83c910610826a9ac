// Vetdiff prints the difference in findings between two statusvet programs.
//
//	vetdiff -old PROGRAM -new PROGRAM [-messages] DIR...
//
// A line starts with - for a finding that only the old program has, and with +
// for one that only the new has. A change of strictness is one of each. A table
// by rule follows. As with diff, the exit code is 1 if there is a difference,
// and 2 if a directory could not be compared.
package main

import (
	"flag"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/statuskit/statuskit/internal/findings"
)

var (
	oldProgram = flag.String("old", "", "the statusvet `program` to compare with")
	newProgram = flag.String("new", "", "the changed statusvet `program`")
	messages   = flag.Bool("messages", false, "count a reworded message as a difference")
	timeout    = flag.Duration("timeout", 5*time.Minute, "the limit for one run of statusvet")
)

func main() {
	flag.Parse()
	if *oldProgram == "" || *newProgram == "" || flag.NArg() == 0 {
		fmt.Fprintln(os.Stderr, "usage: vetdiff -old PROGRAM -new PROGRAM [flags] DIR...")
		flag.PrintDefaults()
		os.Exit(2)
	}
	total := summary{rules: map[string]*counts{}}
	code := 0
	for _, dir := range flag.Args() {
		if err := total.compare(dir); err != nil {
			fmt.Fprintf(os.Stderr, "vetdiff: %s: %v\n", dir, err)
			code = 2
		}
	}
	total.print()
	if total.differs {
		code = max(code, 1)
	}
	os.Exit(code)
}

type summary struct {
	rules          map[string]*counts
	oldCPU, newCPU time.Duration
	differs        bool
}

type counts struct{ same, removed, added, changed int }

func (s *summary) compare(dir string) error {
	before, err := findings.Run(*oldProgram, dir, *timeout)
	if err != nil {
		return err
	}
	after, err := findings.Run(*newProgram, dir, *timeout)
	if err != nil {
		return err
	}
	if before.Failures != after.Failures {
		return fmt.Errorf("the programs fail on different packages\nold: %s\nnew: %s", before.Failures, after.Failures)
	}
	if after.Failures != "" {
		fmt.Fprintf(os.Stderr, "vetdiff: %s: compared only in part: %s\n", dir, after.Failures)
	}
	s.oldCPU += before.CPU
	s.newCPU += after.CPU
	for _, p := range pairUp(before.Findings, after.Findings) {
		s.add(dir, p)
	}
	return nil
}

// A pair holds what each program reports at one place. Either may be nil.
type pair struct {
	findings.Place
	before, after *findings.Finding
}

func pairUp(before, after []findings.Finding) []pair {
	pairs := map[findings.Place]pair{}
	for _, f := range before {
		pairs[f.Place] = pair{f.Place, &f, nil}
	}
	for _, f := range after {
		pairs[f.Place] = pair{f.Place, pairs[f.Place].before, &f}
	}
	return slices.SortedFunc(maps.Values(pairs), func(a, b pair) int { return a.Compare(b.Place) })
}

func (s *summary) add(dir string, p pair) {
	if s.rules[p.Rule] == nil {
		s.rules[p.Rule] = &counts{}
	}
	switch c := s.rules[p.Rule]; {
	case p.after == nil:
		c.removed++
	case p.before == nil:
		c.added++
	case p.before.Strict != p.after.Strict, *messages && p.before.Message != p.after.Message:
		c.changed++
	default:
		c.same++
		return
	}
	s.differs = true
	show("-", dir, p.before)
	show("+", dir, p.after)
}

func show(sign, dir string, f *findings.Finding) {
	if f != nil {
		fmt.Printf("%s %s:%d:%d: %s (%s): %s\n", sign, filepath.Join(dir, f.File), f.Line, f.Column, f.Rule, f.Level(), f.Message)
	}
}

func (s *summary) print() {
	fmt.Printf("\n%-18s %7s %7s %7s %7s\n", "rule", "same", "removed", "added", "changed")
	for _, rule := range slices.Sorted(maps.Keys(s.rules)) {
		c := s.rules[rule]
		fmt.Printf("%-18s %7d %7d %7d %7d\n", rule, c.same, c.removed, c.added, c.changed)
	}
	fmt.Printf("CPU seconds: old %.1f, new %.1f\n", s.oldCPU.Seconds(), s.newCPU.Seconds())
}
