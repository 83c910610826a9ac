package ir_test

import (
	"slices"
	"testing"

	"golang.org/x/tools/go/ssa"

	"github.com/statuskit/statuskit/internal/model/irtest"
)

func TestEntries(t *testing.T) {
	p := irtest.Build(t, `
func when(ok bool, step func()) { if ok { step() } }
func relay(step func()) { when(true, step) }
func forward(step func(int) int, n int) int { println("step"); return step(n) }

func one() {}
func two() {}
func double(n int) int { return 2 * n }

func first() { when(true, one) }
func second() { relay(two) }
func third() int { return forward(double, 3) }
func deferring(n int) { defer func() { println(n) }() }

func ping() { pong() }
func pong() { ping() }`)
	var got []string
	for _, fn := range p.Functions {
		for _, entry := range p.EntriesFrom(fn) {
			route := entry.Callee.Name()
			for _, hop := range entry.Hops {
				route += " " + hop.At.Parent().Name()
			}
			got = append(got, route)
		}
	}
	want := []string{
		"when relay",
		"when first", "one when first", // and not two, which has the same wrapper
		"relay second", "two when relay second",
		"double third", // the wrapper only forwards
		"deferring$1 deferring",
		"pong ping", "ping pong",
	}
	slices.Sort(got)
	if slices.Sort(want); !slices.Equal(got, want) {
		t.Errorf("got the entries %q, want %q", got, want)
	}

	var roots []string
	for _, fn := range p.Functions {
		if p.IsRoot(fn) {
			roots = append(roots, fn.Name())
		}
	}
	if want := []string{"mark", "forward", "first", "second", "third", "deferring", "ping", "pong", "init"}; !slices.Equal(roots, want) {
		t.Errorf("got the roots %q, want %q", roots, want)
	}
}

func TestOnPaths(t *testing.T) {
	p := irtest.Build(t, `
func always() { mark("always"); always() }
func middle() { always() }
func sometimes() { mark("sometimes") }
func never() { mark("never") }

func root(ok bool) {
	sometimes()
	never()
	if ok {
		middle()
		sometimes()
	}
}`)
	tested := func(at ssa.Instruction) bool { return len(p.DominatingConds(at)) > 0 }
	for name, want := range map[string][2]bool{"always": {true, true}, "sometimes": {true, false}, "never": {false, false}} {
		at, _ := irtest.Mark(t, p, name)
		if got := [2]bool{p.OnSomePath(at, tested), p.OnEveryPath(at, tested)}; got != want {
			t.Errorf("%s: tested on some and on every path: got %v, want %v", name, got, want)
		}
	}
}

func TestPossibleCalleesGoByType(t *testing.T) {
	p := irtest.Build(t, `
var table = map[string]func(int){"a": fits}
func fits(int) {}
func other(string) {}
func run(name string) { table[name](1) }`)
	run := p.Functions[slices.IndexFunc(p.Functions, func(fn *ssa.Function) bool { return fn.Name() == "run" })]
	if calls := p.PossibleCallees(p.Calls(run)[0]); len(calls) != 1 || calls[0].Body.Name() != "fits" {
		t.Errorf("got %v, want only fits", calls)
	}
}
