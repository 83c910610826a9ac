// Package directive reads //statusvet:ignore comments.
package directive

import (
	"errors"
	"fmt"
	"go/ast"
	"go/token"
	"reflect"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/tools/go/analysis"

	"github.com/statuskit/statuskit/internal/model/ir"
)

// Analyzer yields the *Ignores of a package.
var Analyzer = &analysis.Analyzer{
	Name:       "statusignore",
	Doc:        "read statusvet's suppression comments",
	Run:        run,
	ResultType: reflect.TypeFor[*Ignores](),
	FactTypes:  []analysis.Fact{new(accepted)},
}

// Ignores are the suppressions in a package's view.
type Ignores struct {
	Own   []Ignore
	lines accepted
}

// An Ignore is one suppression comment.
type Ignore struct {
	Pos   token.Pos
	Rules []string
	// Err says what is wrong with the comment. It then suppresses nothing.
	Err error

	from, to token.Pos
}

// Covers reports whether the comment suppresses a rule at pos.
func (i Ignore) Covers(rule string, pos token.Pos) bool {
	return i.Err == nil && i.from <= pos && pos < i.to && slices.Contains(i.Rules, rule)
}

const usage = "write //statusvet:ignore RULE[,RULE] reason"

// Parse reads the text of a comment. It reports false if the comment is not
// meant for statusvet.
func Parse(comment string) (Ignore, bool) {
	text, ok := strings.CutPrefix(comment, "//")
	if !ok {
		return Ignore{}, false
	}
	if spaced := strings.TrimLeft(text, " "); len(text)-len(spaced) == 1 && strings.HasPrefix(spaced, "statusvet:ignore") {
		return Ignore{Err: errors.New("a space after // turns the suppression off; " + usage)}, true
	}
	if text, ok = strings.CutPrefix(text, "statusvet:"); !ok {
		return Ignore{}, false
	}
	verb, text := cutWord(text)
	list, reason := cutWord(text)
	ignore := Ignore{Rules: strings.Split(list, ",")}
	switch {
	case verb != "ignore":
		ignore.Err = fmt.Errorf("unknown directive %q; %s", "statusvet:"+verb, usage)
	case list == "":
		ignore.Err = errors.New("the suppression names no rule; " + usage)
	case slices.Contains(ignore.Rules, ""):
		ignore.Err = errors.New("the list of rules has a gap, and takes no spaces; " + usage)
	case reason == "" || strings.HasPrefix(reason, "//"):
		ignore.Err = errors.New("the suppression gives no reason; " + usage)
	}
	return ignore, true
}

func cutWord(text string) (word, rest string) {
	if i := strings.IndexFunc(text, unicode.IsSpace); i >= 0 {
		return text[:i], strings.TrimSpace(text[i:])
	}
	return text, ""
}

func run(pass *analysis.Pass) (any, error) {
	var ignores []Ignore
	for _, file := range pass.Files {
		var source *layout
		for _, group := range file.Comments {
			for _, comment := range group.List {
				ignore, ok := Parse(comment.Text)
				if !ok || !ir.IsEvidence(pass.Fset, file) {
					continue
				}
				if source == nil {
					source = newLayout(pass.Fset.File(file.Package), file)
				}
				ignore.Pos = comment.Pos()
				ignore.from, ignore.to = source.scope(group, comment)
				ignores = append(ignores, ignore)
			}
		}
	}
	return &Ignores{ignores, exportAccepted(pass, ignores)}, nil
}

// A layout knows which lines of a file hold code, and which comments document functions.
type layout struct {
	file      *token.File
	hasCode   map[int]bool
	functions map[*ast.CommentGroup]*ast.FuncDecl
}

func newLayout(file *token.File, syntax *ast.File) *layout {
	l := &layout{file, map[int]bool{}, map[*ast.CommentGroup]*ast.FuncDecl{}}
	ast.Inspect(syntax, func(node ast.Node) bool {
		switch node := node.(type) {
		case nil, *ast.CommentGroup:
			return false
		case *ast.FuncDecl:
			l.functions[node.Doc] = node
		}
		if node.Pos().IsValid() {
			l.hasCode[l.line(node.Pos())], l.hasCode[l.line(node.End())] = true, true
		}
		return true
	})
	return l
}

func (l *layout) line(pos token.Pos) int { return l.file.PositionFor(pos, false).Line }

// scope returns what a comment covers: the function that it documents, the line
// that it ends, or the line below the comments that it stands among.
func (l *layout) scope(group *ast.CommentGroup, comment *ast.Comment) (from, to token.Pos) {
	if fn := l.functions[group]; fn != nil {
		return fn.Pos(), fn.End()
	}
	line := l.line(comment.Pos())
	if !l.hasCode[line] {
		line = l.line(group.End()) + 1
	}
	switch {
	case line > l.file.LineCount():
		return token.NoPos, token.NoPos
	case line == l.file.LineCount():
		return l.file.LineStart(line), l.file.Pos(l.file.Size())
	}
	return l.file.LineStart(line), l.file.LineStart(line + 1)
}
