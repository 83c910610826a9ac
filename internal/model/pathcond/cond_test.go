package pathcond_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/statuskit/statuskit/internal/model/flow"
	"github.com/statuskit/statuskit/internal/model/ir"
	"github.com/statuskit/statuskit/internal/model/irtest"
	"github.com/statuskit/statuskit/internal/model/pathcond"
)

func build(t *testing.T, source string) (*ir.Package, *pathcond.Package) {
	pkg := irtest.Build(t, source)
	return pkg, pathcond.New(flow.New(pkg, irtest.NoImports[flow.Summary]), irtest.NoImports[pathcond.Summary])
}

func TestSpellingsOfOnePredicate(t *testing.T) {
	const declarations = `
type meta struct { DeletionTimestamp *int; Labels []string }
var ErrGone error
func failed(err error) bool { return err != nil }
func fine(err error) bool { return err == nil }
func bare(m *meta) bool { return len(m.Labels) == 0 }
func alive(m *meta) bool { return m.DeletionTimestamp == nil }
`
	for want, spellings := range map[pathcond.Pred][]string{
		pathcond.Failed:    {"err != nil", "nil != err", "!(err == nil)", "failed(err)", "!fine(err)"},
		pathcond.NoFailure: {"err == nil", "fine(err)", "err != ErrGone"},
		pathcond.Sentinel:  {"err == ErrGone", "ErrGone == err"},
		pathcond.Panicking: {"recover() != nil"},
		pathcond.Deleting:  {"m.DeletionTimestamp != nil", "!alive(m)"},
		pathcond.Empty:     {"m.Labels == nil", "len(m.Labels) < 1", "0 == len(m.Labels)", "!(len(m.Labels) > 0)", "bare(m)", `a == ""`},
		pathcond.Present:   {"0 < len(m.Labels)", "len(m.Labels) >= 1", "!bare(m)"},
		pathcond.Equal:     {"a == b", "!(a != b)", `"x" == a`},
		pathcond.Differs:   {"a != b"},
		pathcond.Opaque:    {"a < b", "len(a) > 3"},
	} {
		for _, spelling := range spellings {
			pkg, p := build(t, declarations+`func f(err error, m *meta, a, b string) { if `+spelling+` { mark("under") } }`)
			at, _ := irtest.Mark(t, pkg, "under")
			if conds := p.At(at); len(conds) != 1 || conds[0].Pred != want {
				t.Errorf("%s: got %+v, want the predicate %d", spelling, conds, want)
			}
		}
	}
}

func TestTestsLeaveOutFailures(t *testing.T) {
	pkg, p := build(t, `
func step() error
func f(paused, verbose, changed bool) error {
	if paused {
		return nil
	}
	if verbose {
		if err := step(); err != nil {
			return err
		}
	}
	if changed {
		mark("write")
	}
	return nil
}`)
	at, _ := irtest.Mark(t, pkg, "write")
	var got []string
	for _, test := range p.Tests(at) {
		got = append(got, fmt.Sprint(test.Cond.Name(), "=", test.Truth))
	}
	if want := []string{"changed=true", "paused=false"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestMainLineDoesNotDependOnTheOrderOfArms(t *testing.T) {
	for body, want := range map[string]bool{
		`if ok { return }; mark("x"); println()`:                    true,
		`if !ok { mark("x"); println() }`:                           true,
		`if ok { println() } else { mark("x"); println() }`:         true,
		`for range 3 { if ok { continue }; mark("x") }; println()`:  true,
		`if ok { mark("x") }; println()`:                            false,
		`if ok { mark("x"); return }; println(); println()`:         false,
		`if !ok { println(); println(); return }; mark("x")`:        false,
		`if *phase != "Running" { *phase = "Running"; mark("x") }`:  false,
		`if *phase != "Finished" { *phase = "Running"; mark("x") }`: true,
	} {
		pkg, p := build(t, `func f(ok bool, phase *string) { `+body+` }`)
		at, _ := irtest.Mark(t, pkg, "x")
		if got := p.IsMainLine(p.At(at)[0].Branch); got != want {
			t.Errorf("%s: got %t", body, got)
		}
	}
}
