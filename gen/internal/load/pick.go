package load

import (
	"errors"
	"fmt"
	"go/token"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/mod/module"

	"github.com/statuskit/statuskit/gen/internal/model"
	"github.com/statuskit/statuskit/internal/record"
)

// A pick is an item of -kinds: [QUALIFIER.]KIND[=PACKAGE].
type pick struct {
	text                 string
	qualifier, kind, pkg string
}

var packageName = regexp.MustCompile(`^[a-z][a-z0-9_]*$`)

func parsePick(text string) pick {
	p := pick{text: text}
	p.kind, p.pkg, _ = strings.Cut(text, "=")
	if dot := strings.LastIndex(p.kind, "."); dot >= 0 {
		p.qualifier, p.kind = p.kind[:dot], p.kind[dot+1:]
	}
	return p
}

func parsePicks(items []string) ([]pick, error) {
	var picks []pick
	for _, item := range items {
		p := parsePick(item)
		if !token.IsIdentifier(p.kind) {
			return nil, fmt.Errorf("-kinds: %q is not of the form Widget, v2.Widget or v2.Widget=widgetv2status", item)
		}
		reserved := token.IsKeyword(p.pkg) || slices.Contains([]string{"documentation", "internal", "main", "testdata", "vendor"}, p.pkg) ||
			module.CheckImportPath(p.pkg) != nil
		if strings.Contains(item, "=") && (reserved || !packageName.MatchString(p.pkg)) {
			return nil, fmt.Errorf("-kinds: %q cannot be the name of a package", p.pkg)
		}
		picks = append(picks, p)
	}
	return picks, nil
}

func (p pick) matches(c *candidate) bool {
	q := p.qualifier
	return p.kind == c.Name() &&
		(q == "" || q == c.Version || q == c.Group || q == c.APIVersion() || strings.HasSuffix("/"+c.Type.Pkg().Path(), "/"+q))
}

// choose returns the candidates to generate, with their Package set.
func choose(found []*candidate, picks []pick, earlier record.Record) ([]*candidate, error) {
	var chosen []*candidate
	var errs []error
	add := func(c *candidate, pkg string) {
		if pkg == "" {
			pkg = strings.ToLower(c.Name()) + "status"
		}
		switch rival := slices.IndexFunc(chosen, func(o *candidate) bool { return o.Package == pkg }); {
		case slices.Contains(chosen, c):
			errs = append(errs, fmt.Errorf("-kinds: %s is listed twice", qualified(c, found)))
		case rival >= 0:
			a, b := qualified(chosen[rival], found), qualified(c, found)
			errs = append(errs, model.Errorf(c.Pos, "%s and %s would both be package %s; pick one with -kinds %s, or name them, as in -kinds %s,%s=%s%sstatus",
				a, b, pkg, b, a, b, strings.ToLower(c.Name()), c.Version))
		default:
			c.Package = pkg
			chosen = append(chosen, c)
		}
	}
	if len(picks) == 0 {
		for _, c := range oneVersion(slices.DeleteFunc(slices.Clone(found), func(c *candidate) bool { return !c.marked }), earlier) {
			add(c, "")
		}
	}
	for _, p := range picks {
		matches := slices.DeleteFunc(slices.Clone(found), func(c *candidate) bool { return !p.matches(c) })
		if len(matches) == 0 {
			errs = append(errs, fmt.Errorf("-kinds: the listed packages have no kind %s with a status%s", p.text, available(found)))
		}
		for _, c := range oneVersion(matches, earlier) {
			add(c, p.pkg)
		}
	}
	return chosen, errors.Join(errs...)
}

// oneVersion drops the other versions of a kind if one is to be preferred: that
// which has a writer already, so that a new version renames nothing, or else the storage version.
func oneVersion(all []*candidate, earlier record.Record) []*candidate {
	rank := func(c *candidate) int {
		switch {
		case earlier.Kinds[strings.ToLower(c.Name())+"status"] == KindID(c.Kind),
			len(earlier.Kinds) == 0 && slices.Contains(earlier.Packages, c.Type.Pkg().Path()):
			return 2
		case c.stored:
			return 1
		}
		return 0
	}
	return slices.DeleteFunc(slices.Clone(all), func(c *candidate) bool {
		return slices.ContainsFunc(all, func(o *candidate) bool { return o.Name() == c.Name() && o.Group == c.Group && rank(o) > rank(c) })
	})
}

// qualified returns the shortest item of -kinds with a qualifier that picks only c.
func qualified(c *candidate, all []*candidate) string {
	for _, qualifier := range []string{c.Version, c.APIVersion()} {
		p := pick{qualifier: qualifier, kind: c.Name()}
		if !slices.ContainsFunc(all, func(o *candidate) bool { return o != c && p.matches(o) }) {
			return qualifier + "." + c.Name()
		}
	}
	return c.Type.Pkg().Path() + "." + c.Name()
}

func available(found []*candidate) string {
	if len(found) == 0 {
		return ""
	}
	var names []string
	for _, c := range found {
		names = append(names, qualified(c, found))
	}
	return "; they have " + strings.Join(names, ", ")
}
