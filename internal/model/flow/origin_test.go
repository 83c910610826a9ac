package flow_test

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/statuskit/statuskit/internal/model/flow"
	"github.com/statuskit/statuskit/internal/model/irtest"
)

// literals returns the constants that the first value of a mark may be, and a
// question mark for any other origin.
func literals(t *testing.T, p *flow.Package, mark string) string {
	at, values := irtest.Mark(t, p.Package, mark)
	var found []string
	for _, o := range p.Origins(values[0], "", at) {
		found = append(found, cmp.Or(o.Literal, "?"))
	}
	slices.Sort(found)
	return strings.Join(slices.Compact(found), " ")
}

func build(t *testing.T, source string) *flow.Package {
	return flow.New(irtest.Build(t, source), irtest.NoImports[flow.Summary])
}

func TestRecursionDoesNotDependOnOrder(t *testing.T) {
	functions := []string{
		`func a(n int) int { if n == 0 { return 1 }; return b(n - 1) }`,
		`func b(n int) int { if n == 0 { return 2 }; return c(n - 1) }`,
		`func c(n int) int { if n == 0 { return 3 }; return a(n - 1) }`,
		`func use() { mark("a", a(9)); mark("b", b(9)); mark("c", c(9)) }`,
	}
	for first := range functions {
		p := build(t, strings.Join(slices.Concat(functions[first:], functions[:first]), "\n"))
		for _, mark := range []string{"a", "b", "c"} {
			if got := literals(t, p, mark); got != "1 2 3" {
				t.Errorf("with function %d first, %s returns %s", first, mark, got)
			}
		}
	}
}

func TestOriginsThroughIndirection(t *testing.T) {
	p := build(t, `
type box struct{ n int }
type scope struct{ box *box }
type cursor struct{ box *box }

func set(b *box) { b.n = 2 }
func newScope(b *box) *scope { return &scope{b} }
func (s *scope) set() { s.box.n = 2 }
func (c *cursor) move() { c.box = &box{3} }
func timed(step func(*box), b *box) { println("step"); step(b) }

func helper() { b := &box{1}; set(b); mark("helper", b.n) }
func closure() { b := &box{1}; func() { b.n = 2 }(); mark("closure", b.n) }
func wrapper() { b := &box{1}; timed(set, b); mark("wrapper", b.n) }
func literal() { b := &box{1}; (&scope{b}).set(); mark("literal", b.n) }
func constructor() { b := &box{1}; newScope(b).set(); mark("constructor", b.n) }
func reassigned() { b := &box{1}; c := &cursor{b}; c.move(); c.box.n = 2; mark("reassigned", b.n) }
func sometimes(ok bool) { b := &box{1}; if ok { set(b) }; mark("sometimes", b.n) }`)
	for mark, want := range map[string]string{
		"helper": "2", "closure": "2", "wrapper": "2", "literal": "2", "constructor": "2", "reassigned": "1", "sometimes": "1 2",
	} {
		if got := literals(t, p, mark); got != want {
			t.Errorf("%s: got %s, want %s", mark, got, want)
		}
	}
}

// A union that implements the interface of its own members calls itself, as far as types can tell.
func TestRecursionThroughAnInterfaceMakesUpNoPaths(t *testing.T) {
	members := []string{"A", "B", "C", "D"}
	source := "type named interface{ rename(string) }\ntype union struct {\n"
	pick := "func (u *union) pick() named {\n"
	var methods string
	for _, m := range members {
		source += fmt.Sprintf("%[1]s *%[1]s `json:\"%[1]s\"`\n", m)
		pick += fmt.Sprintf("if u.%[1]s != nil { return u.%[1]s }\n", m)
		methods += fmt.Sprintf("type %[1]s struct{ Name string }\nfunc (m *%[1]s) rename(name string) { m.Name = name }\n", m)
	}
	p := build(t, source+"}\n"+pick+"return nil\n}\n"+methods+"func (u *union) rename(name string) { u.pick().rename(name) }")
	var got []flow.Path
	for _, store := range p.Export(p.Functions[len(p.Declared())-2]).Stores {
		got = append(got, store.Path)
	}
	if want := []flow.Path{"*.A*.Name", "*.B*.Name", "*.C*.Name", "*.D*.Name"}; !slices.Equal(got, want) {
		t.Errorf("it stores to %d paths, such as %v; want %v", len(got), got[:min(len(got), 8)], want)
	}
}

// Decoded JSON nests without end, and with no field on the way.
func TestRewritingDecodedJSONEnds(t *testing.T) {
	p := build(t, `
func expand(words map[string]any, value any) any {
	switch value := value.(type) {
	case string:
		return words[value]
	case []any:
		for i := range value {
			value[i] = expand(words, value[i])
		}
		return value
	case map[string]any:
		for key, item := range value {
			value[key] = expand(words, item)
		}
		return value
	}
	return value
}`)
	p.Export(p.Functions[0])
	if len(p.Exhausted) > 0 {
		t.Errorf("the budget ran out in %v", p.Exhausted)
	}
}
