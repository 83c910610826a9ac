// Package traps has code whose meaning a careless rewrite would change.
package traps

import (
	"errors"
	"fmt"
	"strings"
)

// init runs all of it, and prints one line that says what happened.
func init() {
	t := &tracer{Writer: &strings.Builder{}, limit: 2}
	for _, n := range []int{0, 1, 2, 3} {
		t.note(t.aliases(n), t.closures(n), t.shadows(n), t.loops(n), t.recovers(n), t.kinds(Object{Count: n}), t.receiver(n))
		t.note(t.results(n))
		t.ends(n)
	}
	fmt.Println(t.String())
}

type Writer interface {
	WriteString(string) (int, error)
	String() string
}

type tracer struct {
	Writer
	limit int
}

const separator = "; "

var calls int

func (t *tracer) note(values ...any) {
	calls++
	_, _ = t.WriteString(fmt.Sprint(calls, values) + separator)
}

type Object struct {
	Count int
	Array [2]int
}

func (o *Object) GetResourceVersion() string { return fmt.Sprint(o.Count) }
func (o *Object) String() string             { return o.GetResourceVersion() }
func (o *Object) bump() int                  { o.Count++; return o.Count }

func (t *tracer) aliases(n int) string {
	var o Object
	p := &o
	o.Count = n
	o.bump()
	o.Array[1] = p.bump()
	copied := o
	t.note(copied.bump())
	copied.Count = 9
	part := o.Array[:]
	part[0] = len(fmt.Sprint(&o))
	return fmt.Sprint(o, *p, copied)
}

func (t *tracer) closures(n int) int {
	o := &Object{Count: n}
	swap := func() {
		t.note("swap")
		o = &Object{Count: o.Count + 10}
		n++
	}
	read := func() int { return o.Count + n }
	swap()
	n = n * 2
	o.Count = read()
	swap()
	return read() + n
}

func fail(n int) (*Object, error) {
	if n%2 == 0 {
		return nil, errors.New("even")
	}
	return &Object{Count: n}, nil
}

func (t *tracer) shadows(n int) error {
	first, err := fail(n)
	func() {
		t.note(err)
		_, err := fail(n + 1)
		t.note(err)
	}()
	second, err := fail(n + 1)
	defer func() { t.note(first == nil, second == nil, err) }()
	if _, err := fail(n); err != nil {
		t.note(err)
	}
	return err
}

func (t *tracer) loops(n int) (sum int) {
	for _, o := range []Object{{Count: 1}, {Count: 2}, {Count: 3}} {
		defer func() { sum += o.Count }()
		if o.bump() == n {
			break
		} else if o.Count > t.limit && n != 0 {
			sum += 100
		} else {
			continue
		}
	}
	return sum
}

func (t *tracer) recovers(n int) error {
	defer func() {
		t.note("deferred")
		problem := recover()
		t.note(problem)
	}()
	if n == 1 {
		panic("one")
	}
	defer t.note("inner", n)
	o, err := fail(n)
	if err == nil && o.bump() > 0 {
		return nil
	}
	return fmt.Errorf("wrapped: %w", err)
}

func (t *tracer) results(n int) (o *Object, err error) {
	defer func() { t.note(o == nil, err) }()
	o = &Object{}
	if n > t.limit {
		return fail(n)
	}
	return
}

func (t *tracer) kinds(o Object) string {
	var value any
	if o.Count > 0 {
		value = &o
	}
	kind := fmt.Sprint(value == nil)
	switch v := value.(type) {
	case *Object:
		kind += v.GetResourceVersion()
		v.bump()
	case nil:
		t.note(value)
	}
	return kind + describe(&o)
}

func describe(o interface{ GetResourceVersion() string }) string { return o.GetResourceVersion() }

func (t *tracer) receiver(n int) int {
	limit := t.limit + 1
	t.limit = n
	_, _ = t.WriteString(strings.Repeat(separator, t.limit))
	return limit + t.limit
}

func (t *tracer) ends(n int) {
	for i := range n {
		if i != 1 {
			t.note("loop", i)
		}
	}
	t.note(func() int {
		if n > 1 {
			n--
		}
		return n
	}())
	if m := n * 2; !(m > 2) {
		t.note("small", m)
	} else {
		t.note("large", m)
	}
}
