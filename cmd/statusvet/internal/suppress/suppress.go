// Package suppress writes ignore comments for present findings.
package suppress

import (
	"bytes"
	"go/ast"
	"go/parser"
	"go/token"
	"slices"
	"strings"

	"github.com/statuskit/statuskit/cmd/statusvet/internal/analyze"
	"github.com/statuskit/statuskit/cmd/statusvet/internal/edit"
)

const (
	directive = "//statusvet:ignore "
	reason    = " predates statusvet"
)

// Offer replaces the fix of each finding by one that silences it. A finding
// about an ignore comment gets none, unless this package wrote the comment.
func Offer(findings []*analyze.Finding) {
	type place struct {
		file *file
		line int
	}
	files := map[string]*file{}
	byLine := map[place][]*analyze.Finding{}
	for _, f := range findings {
		f.Fix = nil
		at := f.Source.Fset.PositionFor(f.Pos, false)
		if f.Source.Text[at.Filename] == nil {
			at = f.Position() // in the output of cgo, which points to the user's file
		}
		if _, parsed := files[at.Filename]; !parsed {
			files[at.Filename] = parse(at.Filename, f.Source.Text[at.Filename])
		}
		switch in := files[at.Filename]; {
		case in == nil || at.Line > in.lines.LineCount():
		case in.commentAt(at) != nil:
			f.Fix = in.withdraw(in.commentAt(at), f.Rule)
		default:
			byLine[place{in, at.Line}] = append(byLine[place{in, at.Line}], f)
		}
	}
	for at, findings := range byLine {
		var rules []string
		for _, f := range findings {
			rules = append(rules, f.Rule)
		}
		slices.Sort(rules)
		fix := at.file.silence(at.line, comment(slices.Compact(rules)))
		for _, f := range findings {
			f.Fix = fix
		}
	}
}

func comment(rules []string) string {
	return directive + strings.Join(rules, ",") + reason
}

type file struct {
	text   []byte
	syntax *ast.File
	lines  *token.File
}

// parse returns nil if text is no Go file.
func parse(name string, text []byte) *file {
	fset := token.NewFileSet()
	syntax, err := parser.ParseFile(fset, name, bytes.NewReader(text), parser.ParseComments|parser.SkipObjectResolution)
	if err != nil {
		return nil
	}
	return &file{text: text, syntax: syntax, lines: fset.File(syntax.Package)}
}

// silence puts comment above line. If the line starts inside a string or a
// comment, it goes above the function instead, and so covers all of that.
func (f *file) silence(line int, comment string) *edit.Fix {
	start := f.lines.LineStart(line)
	if f.insideToken(start) {
		i := slices.IndexFunc(f.syntax.Decls, func(decl ast.Decl) bool {
			_, isFunc := decl.(*ast.FuncDecl)
			return isFunc && decl.Pos() <= start && start < decl.End()
		})
		if i < 0 {
			return nil
		}
		start = f.syntax.Decls[i].Pos()
	}
	offset := f.lines.Offset(start)
	rest := f.text[offset:]
	indent := rest[:len(rest)-len(bytes.TrimLeft(rest, " \t"))]
	return f.replace(offset, offset, string(indent)+comment+"\n")
}

func (f *file) insideToken(pos token.Pos) bool {
	for node := range ast.Preorder(f.syntax) {
		if _, ok := node.(*ast.BasicLit); ok && node.Pos() < pos && pos < node.End() {
			return true
		}
	}
	return slices.ContainsFunc(f.comments(), func(c *ast.Comment) bool { return c.Pos() < pos && pos < c.End() })
}

func (f *file) comments() []*ast.Comment {
	var all []*ast.Comment
	for _, group := range f.syntax.Comments {
		all = append(all, group.List...)
	}
	return all
}

func (f *file) commentAt(at token.Position) *ast.Comment {
	pos := f.lines.LineStart(at.Line) + token.Pos(at.Column-1)
	for _, c := range f.comments() {
		if c.Pos() <= pos && pos < c.End() {
			return c
		}
	}
	return nil
}

// withdraw takes rule out of a comment that this package wrote. Such a comment
// goes stale when its fault is cured, or silenced in a helper.
func (f *file) withdraw(c *ast.Comment, rule string) *edit.Fix {
	rules := strings.Split(strings.TrimSuffix(strings.TrimPrefix(c.Text, directive), reason), ",")
	if c.Text != comment(rules) || !slices.Contains(rules, rule) {
		return nil
	}
	start, end := f.lines.Offset(c.Pos()), f.lines.Offset(c.End())
	if rules = slices.DeleteFunc(rules, func(r string) bool { return r == rule }); len(rules) > 0 {
		return f.replace(start, end, comment(rules))
	}
	if before := bytes.TrimRight(f.text[:start], " \t"); bytes.HasSuffix(before, []byte("\n")) {
		start, end = len(before), end+bytes.IndexByte(f.text[end:], '\n')+1
	}
	return f.replace(start, end, "")
}

func (f *file) replace(start, end int, text string) *edit.Fix {
	return &edit.Fix{Edits: []edit.Edit{{File: f.lines.Name(), Start: start, End: end, Text: text}}}
}
