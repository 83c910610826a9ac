package main

import (
	"fmt"
	"maps"
	"slices"

	"github.com/statuskit/statuskit/internal/findings"
)

// A verdict is what became of a planted fault.
type verdict string

const (
	found  verdict = "found"
	strict verdict = "strict" // found only with -strict
	missed verdict = "missed"
	listed verdict = "listed" // not tried
)

// judge goes by numbers of findings, as a rule may report far from the edit.
func judge(rule string, before, after *findings.Report) verdict {
	count := func(report *findings.Report, withStrict bool) (n int) {
		for _, f := range report.Findings {
			if f.Rule == rule && (withStrict || !f.Strict) {
				n++
			}
		}
		return n
	}
	switch {
	case count(after, false) > count(before, false):
		return found
	case count(after, true) > count(before, true):
		return strict
	}
	return missed
}

// scores holds the verdicts by rule.
type scores map[string][]verdict

func (s scores) add(rule string, v verdict) { s[rule] = append(s[rule], v) }

func (s scores) print() {
	var all []verdict
	fmt.Printf("\n%-16s %7s %12s %14s\n", "rule", "planted", "found", "with -strict")
	for _, rule := range slices.Sorted(maps.Keys(s)) {
		printRow(rule, s[rule])
		all = append(all, s[rule]...)
	}
	printRow("all", all)
}

func printRow(name string, verdicts []verdict) {
	counts := map[verdict]int{}
	for _, v := range verdicts {
		counts[v]++
	}
	share := func(n int) string { return fmt.Sprintf("%d (%d%%)", n, 100*n/max(len(verdicts), 1)) }
	fmt.Printf("%-16s %7d %12s %14s\n", name, len(verdicts), share(counts[found]), share(counts[found]+counts[strict]))
}
