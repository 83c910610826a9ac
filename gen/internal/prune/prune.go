// Package prune cuts the runtime packages in statusgen's output down to what the
// rest of the output uses, so that users review and commit no more than that.
//
// It cuts in two steps. First go the statements, cases and fields that serve
// shapes which the user's types do not have. In a template, such a node follows
// a line like
//
//	//statusgen:if Condition Since
//
// and stays only if generated code sets a struct field of one of those names.
// Then go the declarations that nothing refers to any more.
package prune

import (
	"bytes"
	"fmt"
	"go/ast"
	"go/format"
	"go/parser"
	"go/token"
	"maps"
	"path"
	"slices"
	"strings"
)

// Internal prunes the files under internal/. The keys of files are slash-separated paths.
func Internal(files map[string][]byte) error {
	var roots, runtime []*source
	for _, name := range slices.Sorted(maps.Keys(files)) {
		s := &source{name: name, text: files[name]}
		if err := s.parse(); err != nil {
			return err
		}
		if strings.HasPrefix(name, "internal/") {
			runtime = append(runtime, s)
		} else {
			roots = append(roots, s)
		}
	}

	set := fieldsSet(roots)
	for _, s := range runtime {
		if err := s.cut(s.unneeded(set)); err != nil {
			return err
		}
	}
	live := reachable(roots, runtime)
	for _, s := range runtime {
		if !slices.ContainsFunc(s.Decls, func(d ast.Decl) bool { return live[d] }) {
			delete(files, s.name)
			continue
		}
		if err := s.cut(s.dead(live)); err != nil {
			return err
		}
		files[s.name] = s.text
	}
	return nil
}

// A source is a Go file, as text and parsed.
type source struct {
	*ast.File
	name  string
	text  []byte
	lines *token.File
}

func (s *source) pkg() string { return path.Base(path.Dir(s.name)) }

func (s *source) parse() (err error) {
	fset := token.NewFileSet()
	if s.File, err = parser.ParseFile(fset, s.name, s.text, parser.ParseComments|parser.SkipObjectResolution); err == nil {
		s.lines = fset.File(s.Pos())
	}
	return err
}

// A span stands for the whole lines that it touches.
type span struct{ from, to token.Pos }

func (s *source) cut(spans []span) (err error) {
	if len(spans) == 0 {
		return nil
	}
	lines := bytes.SplitAfter(s.text, []byte("\n"))
	for _, span := range spans {
		clear(lines[s.lines.Line(span.from)-1 : s.lines.Line(span.to)])
	}
	if s.text, err = format.Source(bytes.Join(lines, nil)); err != nil {
		return fmt.Errorf("pruning %s: %w", s.name, err)
	}
	return s.parse()
}

// fieldsSet returns the keys of all struct literals.
func fieldsSet(sources []*source) map[string]bool {
	set := map[string]bool{}
	for _, s := range sources {
		for node := range ast.Preorder(s.File) {
			if pair, ok := node.(*ast.KeyValueExpr); ok {
				if key, ok := pair.Key.(*ast.Ident); ok {
					set[key.Name] = true
				}
			}
		}
	}
	return set
}

// unneeded returns the directives, and the nodes that they rule out with their comments.
func (s *source) unneeded(set map[string]bool) (spans []span) {
	for _, group := range s.Comments {
		directive := group.List[len(group.List)-1]
		fields, ok := strings.CutPrefix(directive.Text, "//statusgen:if ")
		if !ok {
			continue
		}
		spans = append(spans, span{directive.Pos(), directive.End()})
		if slices.ContainsFunc(strings.Fields(fields), func(name string) bool { return set[name] }) {
			continue
		}
		for node := range ast.Preorder(s.File) {
			if node.Pos() > directive.End() {
				spans = append(spans, span{group.Pos(), node.End()})
				break
			}
		}
	}
	return spans
}

// dead returns the declarations that are not live, and the imports that only they use.
func (s *source) dead(live map[ast.Decl]bool) (spans []span) {
	used := map[string]bool{}
	for _, decl := range s.Decls {
		if live[decl] {
			for ref := range references(decl, s.pkg()) {
				used[ref.pkg] = true
			}
		}
	}
	for _, decl := range s.Decls {
		var doc *ast.CommentGroup
		keep := live[decl]
		switch decl := decl.(type) {
		case *ast.FuncDecl:
			doc = decl.Doc
		case *ast.GenDecl:
			doc = decl.Doc
			for _, spec := range decl.Specs {
				if spec, ok := spec.(*ast.ImportSpec); ok && used[importName(spec)] {
					keep = true
				} else if ok {
					spans = append(spans, span{spec.Pos(), spec.End()})
				}
			}
		}
		if !keep && doc != nil {
			spans = append(spans, span{doc.Pos(), decl.End()})
		} else if !keep {
			spans = append(spans, span{decl.Pos(), decl.End()})
		}
	}
	return spans
}

func importName(spec *ast.ImportSpec) string {
	if spec.Name != nil {
		return spec.Name.Name
	}
	return path.Base(strings.Trim(spec.Path.Value, `"`))
}
