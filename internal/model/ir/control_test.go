package ir_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/go/ssa"

	"github.com/statuskit/statuskit/internal/model/ir"
	"github.com/statuskit/statuskit/internal/model/irtest"
)

func TestControlFlow(t *testing.T) {
	p := irtest.Build(t, `
func f(a, b, c bool, list []int) {
	mark("start")
	if c {
		println()
	}
	mark("joined")
	if a || b {
		mark("either")
	}
	if !c {
		return
	}
	for range list {
		mark("round")
	}
	mark("end")
}`)
	at := func(name string) ssa.Instruction {
		site, _ := irtest.Mark(t, p, name)
		return site
	}
	flags := func(branches []ir.Branch) string {
		var names []string
		for _, b := range branches {
			if _, ok := b.Cond.(*ssa.Parameter); ok {
				names = append(names, fmt.Sprint(b.Cond.Name(), "=", b.Truth))
			}
		}
		slices.Sort(names)
		return strings.Join(names, " ")
	}
	for name, want := range map[string][2]string{
		"joined": {"", ""},
		"either": {"", "a=false a=true b=true"},
		"end":    {"c=true", "c=true"},
	} {
		if got := [2]string{flags(p.DominatingConds(at(name))), flags(p.ControlDeps(at(name)))}; got != want {
			t.Errorf("%s: dominating conditions and control dependences: got %q, want %q", name, got, want)
		}
	}
	for _, test := range []struct {
		a, b              string
		reaches, together bool
	}{
		{"start", "joined", true, true},
		{"joined", "either", true, false},
		{"round", "round", true, true},
		{"end", "round", false, false},
		{"start", "start", false, true},
	} {
		if reaches, together := p.Reaches(at(test.a), at(test.b)), p.Together(at(test.a), at(test.b)); reaches != test.reaches || together != test.together {
			t.Errorf("got reaches %t and together %t, want %+v", reaches, together, test)
		}
	}
}
