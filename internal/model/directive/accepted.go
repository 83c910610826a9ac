package directive

import (
	"cmp"
	"go/ast"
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
			lines := append([][2]int{{first.Line, last.Line}}, continuedCalls(pass, ignore)...)
			for _, rule := range ignore.Rules {
				for _, l := range lines {
					all.Spans = append(all.Spans, span{rule, pass.Pkg.Path() + "/" + filepath.Base(first.Filename), l[0], l[1]})
				}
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

// continuedCalls returns the lines at which SSA places the calls that start under
// a comment and go on below it:
//
//	_, err := c.CoreV1(). //statusvet:ignore …
//		Pods(namespace).Update(ctx, pod, options)
func continuedCalls(pass *analysis.Pass, ignore Ignore) (lines [][2]int) {
	for _, file := range pass.Files {
		ast.Inspect(file, func(node ast.Node) bool {
			if call, ok := node.(*ast.CallExpr); ok && ignore.from <= call.Pos() && call.Pos() < ignore.to && ignore.to <= call.Lparen {
				line := pass.Fset.Position(call.Lparen).Line
				lines = append(lines, [2]int{line, line})
			}
			return node != nil && node.Pos() < ignore.to && ignore.from < node.End()
		})
	}
	return lines
}
