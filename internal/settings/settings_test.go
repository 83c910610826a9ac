package settings

import (
	"path/filepath"
	"reflect"
	"testing"
	"unicode/utf16"
)

func TestErrorsNameTheLineAndTheCause(t *testing.T) {
	Rules = []string{"one", "two"}
	defer func() { Rules = nil }()
	for text, want := range map[string]string{
		"\nstrikt: true":                "f:2: field strikt is unknown; the keys are enable, disable, strict, exclude and client",
		"strict: maybe":                 "f:1: cannot use !!str `maybe` as true or false",
		"disable: one":                  "f:1: cannot use !!str `one` as a list",
		"disable:\n- one\n- three":      `f:3: there is no rule "three"; the rules are one, two`,
		"enable: [one]\ndisable: [two]": "f:2: enable names the only rules to run, so it does not go with disable",
		"client: loud":                  `f:1: client is "loud"; want cached, direct or quiet`,
		"client: [quiet]":               "f:1: cannot use !!seq as a string",
		"exclude: [../up]":              `f:1: cannot exclude "../up"; want a file or directory below the module's top, such as hack or cmd/*/legacy.go`,
		"strict: true\nstrict: false":   `f:2: mapping key "strict" already defined at line 1`,
		"a: 1\nb: 2":                    "f:1: field a is unknown; the keys are enable, disable, strict, exclude and client\nf:2: field b is unknown; the keys are enable, disable, strict, exclude and client",
		"disable:\n\t- one":             "f:2: found character that cannot start any token",
	} {
		if _, err := Parse("f", []byte(text)); err == nil || err.Error() != want {
			t.Errorf("%q:\ngot  %v\nwant %s", text, err, want)
		}
	}
}

func TestAFileAsPeopleSaveIt(t *testing.T) {
	const clean = "strict: true\nclient: quiet\n"
	wide := []byte{0xff, 0xfe}
	for _, unit := range utf16.Encode([]rune(clean)) {
		wide = append(wide, byte(unit), byte(unit>>8))
	}
	want := Settings{File: "f", Strict: true, Manager: Word{"quiet", 2}}
	for _, text := range []string{clean, "\ufeffstrict: true \r\nclient: 'quiet'", string(wide)} {
		got, err := Parse("f", []byte(text))
		if err != nil {
			t.Fatal(err)
		}
		if got.Text = nil; !reflect.DeepEqual(*got, want) {
			t.Errorf("%q: got %+v", text, got)
		}
	}
}

func TestExcludes(t *testing.T) {
	top := t.TempDir()
	s, err := Parse(filepath.Join(top, FileName), []byte("exclude: [hack/, cmd/*/old.go]"))
	if err != nil {
		t.Fatal(err)
	}
	for file, want := range map[string]bool{
		"hack/a/b.go": true, "hacker/b.go": false, "pkg/hack/b.go": false, "cmd/x/old.go": true, "cmd/x/new.go": false, "../hack/b.go": false,
	} {
		if got := s.Excludes(filepath.Join(top, file)); got != want {
			t.Errorf("%s: got %t", file, got)
		}
	}
}

func TestWithClient(t *testing.T) {
	for text, want := range map[string]string{
		"":                          "client: quiet\n",
		"strict: true":              "strict: true\nclient: quiet\n",
		"client: direct # why\n":    "client: quiet # why\n",
		"{strict: true}":            "",
		"---\n{}\n---\n# the end\n": "",
	} {
		s, err := Parse("f", []byte(text))
		if err != nil {
			t.Fatal(err)
		}
		if got, err := s.WithClient(Quiet); got != want || (err != nil) != (want == "") {
			t.Errorf("%q: got %q, %v", text, got, err)
		}
	}
}
