package directive

import (
	"slices"
	"strings"
	"testing"
	"unicode"
)

func TestParse(t *testing.T) {
	tests := []struct {
		comment, fault string
		rules          []string
	}{
		{"//statusvet:ignore a because", "", []string{"a"}},
		{"//statusvet:ignore\ta,b\tparce que é\r", "", []string{"a", "b"}},
		{"//statusvet:ignore", "names no rule", nil},
		{"//statusvet:ignore a \r", "gives no reason", nil},
		{"//statusvet:ignore a,,b because", "has a gap", nil},
		{"//statusvet:ignored a because", "unknown directive", nil},
		{"// statusvet:ignore a because", "a space after", nil},
	}
	for _, test := range tests {
		ignore, ok := Parse(test.comment)
		switch {
		case !ok:
			t.Errorf("%q is not recognised", test.comment)
		case test.fault == "" && (ignore.Err != nil || !slices.Equal(ignore.Rules, test.rules)):
			t.Errorf("%q gives %v, %v; want %v", test.comment, ignore.Rules, ignore.Err, test.rules)
		case test.fault != "" && (ignore.Err == nil || !strings.Contains(ignore.Err.Error(), test.fault)):
			t.Errorf("%q gives the error %v; want one with %q", test.comment, ignore.Err, test.fault)
		}
	}
	// Prose, and examples indented in a doc comment, are not directives.
	for _, comment := range []string{"// see statusvet:ignore", "//\t//statusvet:ignore a b", "/*statusvet:ignore a b*/"} {
		if _, ok := Parse(comment); ok {
			t.Errorf("%q is taken for a directive", comment)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{"//statusvet:ignore a,b why", "// statusvet:ignore", "//statusvet:\u00a0x"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, comment string) {
		ignore, ok := Parse(comment)
		if ignore.Err != nil && strings.ContainsAny(ignore.Err.Error(), "\r\n") {
			t.Fatalf("the error for %q has several lines", comment)
		}
		if !ok || ignore.Err != nil {
			return
		}
		for _, rule := range ignore.Rules {
			if rule == "" || strings.ContainsFunc(rule, unicode.IsSpace) {
				t.Fatalf("%q names the rule %q", comment, rule)
			}
		}
		again, _ := Parse("//statusvet:ignore " + strings.Join(ignore.Rules, ",") + " reason")
		if again.Err != nil || !slices.Equal(again.Rules, ignore.Rules) {
			t.Fatalf("%q reads as %q, which reads back as %q, %v", comment, ignore.Rules, again.Rules, again.Err)
		}
	})
}
