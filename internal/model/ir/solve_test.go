package ir_test

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/tools/go/ssa"

	"github.com/statuskit/statuskit/internal/model/ir"
	"github.com/statuskit/statuskit/internal/model/irtest"
)

// reach solves for the names of the functions that each function can get to.
func reach(p *ir.Package, functions []*ssa.Function) map[string]string {
	summaries := ir.NewSummaries(irtest.NoImports[[]string])
	summaries.Solve(p, functions, ir.Problem[[]string]{
		Needs: p.DeclaredCallees,
		Summarize: func(fn *ssa.Function) *[]string {
			var names []string
			for _, callee := range p.DeclaredCallees(fn) {
				names = append(append(names, callee.Name()), *summaries.Of(callee)...)
			}
			slices.Sort(names)
			return new(slices.Compact(names))
		},
		Claims: func(names *[]string) []string { return slices.Clone(*names) },
	})
	reached := map[string]string{}
	for _, fn := range functions {
		if names := *summaries.Of(fn); len(names) > 0 {
			reached[fn.Name()] = strings.Join(names, "")
		}
	}
	return reached
}

func TestSolveReachesAFixedPointInAnyOrder(t *testing.T) {
	p := irtest.Build(t, `
func a() { b() }
func b() { c(); e() }
func c() { d() }
func d() { b(); f() }
func e() {}
func f() { f() }`)
	want := map[string]string{"a": "bcdef", "b": "bcdef", "c": "bcdef", "d": "bcdef", "f": "f"}
	functions := p.Declared()
	for first := range functions {
		if got := reach(p, slices.Concat(functions[first:], functions[:first])); !maps.Equal(got, want) {
			t.Errorf("from %s: got %v, want %v", functions[first].Name(), got, want)
		}
	}
	if len(p.Exhausted) > 0 {
		t.Errorf("the solver gave up on %v", p.Exhausted)
	}
}

func TestSolveReportsWhatDoesNotSettle(t *testing.T) {
	for _, test := range []struct {
		name      string
		next      func(int) int
		exhausted int
	}{
		{"grows for ever", func(n int) int { return n + 1 }, 1},
		{"goes to and fro", func(n int) int { return 1 - n }, 0},
	} {
		p := irtest.Build(t, `func f() { f() }`)
		summaries := ir.NewSummaries(irtest.NoImports[int])
		summaries.Solve(p, p.Declared(), ir.Problem[int]{
			Needs:     p.DeclaredCallees,
			Summarize: func(fn *ssa.Function) *int { return new(test.next(*cmp.Or(summaries.Of(fn), new(int)))) },
			Claims:    func(n *int) []string { return []string{strconv.Itoa(*n)} },
		})
		if len(p.Exhausted) != test.exhausted {
			t.Errorf("a summary that %s: the solver gave up on %v", test.name, p.Exhausted)
		}
	}
}

func TestSolveReportsASummaryThatMultiplies(t *testing.T) {
	p := irtest.Build(t, `func f() { f() }`)
	summaries := ir.NewSummaries(irtest.NoImports[int])
	f := slices.DeleteFunc(slices.Clone(p.Declared()), func(fn *ssa.Function) bool { return fn.Name() != "f" })
	summaries.Solve(p, f, ir.Problem[int]{
		Needs:     p.DeclaredCallees,
		Summarize: func(fn *ssa.Function) *int { return new(10**summaries.Of(fn) + 1) },
		Claims: func(n *int) (claims []string) {
			for i := range *n {
				claims = append(claims, strconv.Itoa(i))
			}
			return claims
		},
	})
	if kept := *summaries.Of(f[0]); len(p.Exhausted) != 1 || kept != 0 {
		t.Errorf("the solver gave up on %v, and kept %d claims", p.Exhausted, kept)
	}
}
