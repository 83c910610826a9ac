package directive

import (
	"cmp"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/tools/go/analysis"
)

// accepted is a fact on a package: the suppressed lines of it and of all that it
// imports, at any depth, as go vet passes on the facts of direct imports only.
type accepted struct{ Spans []span }

func (*accepted) AFact()         {}
func (*accepted) String() string { return "accepted" }

type span struct {
	Rule, File  string
	First, Last int
}

func exportAccepted(pass *analysis.Pass, ignores []Ignore) accepted {
	var all accepted
	for _, ignore := range ignores {
		if ignore.Err == nil && ignore.from.IsValid() {
			first, last := pass.Fset.Position(ignore.from), pass.Fset.Position(ignore.to-1)
			for _, rule := range ignore.Rules {
				all.Spans = append(all.Spans, span{rule, pass.Pkg.Path() + "/" + filepath.Base(first.Filename), first.Line, last.Line})
			}
		}
	}
	for _, imported := range pass.Pkg.Imports() {
		var inherited accepted
		if pass.ImportPackageFact(imported, &inherited) {
			all.Spans = append(all.Spans, inherited.Spans...)
		}
	}
	slices.SortFunc(all.Spans, func(a, b span) int {
		return cmp.Or(cmp.Compare(a.File, b.File), a.First-b.First, a.Last-b.Last, cmp.Compare(a.Rule, b.Rule))
	})
	if all.Spans = slices.Compact(all.Spans); len(all.Spans) > 0 {
		pass.ExportPackageFact(&accepted{all.Spans})
	}
	return all
}

// Accept reports whether a rule is suppressed at "import/path/file.go:line",
// here or in an imported package.
func (i *Ignores) Accept(rule, where string) bool {
	colon := strings.LastIndexByte(where, ':')
	line, err := strconv.Atoi(where[colon+1:])
	return err == nil && colon >= 0 && slices.ContainsFunc(i.lines.Spans, func(s span) bool {
		return s.Rule == rule && s.File == where[:colon] && s.First <= line && line <= s.Last
	})
}
