package codemod

import (
	"go/token"
	"go/types"
	"strings"

	"golang.org/x/tools/go/analysis"
)

// A Span is a stretch of the original source.
type Span struct{ From, To token.Pos }

// SpanOf returns the span of a node.
func SpanOf(node analysis.Range) Span { return Span{node.Pos(), node.End()} }

// Pos and End make a Span usable wherever a node is.
func (s Span) Pos() token.Pos { return s.From }
func (s Span) End() token.Pos { return s.To }

// Contains reports whether pos lies in s.
func (s Span) Contains(pos token.Pos) bool { return s.From <= pos && pos < s.To }

// Text is Go source that is not yet spelt out, as the names of packages depend
// on the file that it ends up in.
type Text []piece

// A piece is a literal, source, a type or a package.
type piece struct {
	literal string
	source  Span
	asIs    bool // with source
	typ     types.Type
	pkgPath string
}

// Literal returns text that stands as it is.
func Literal(text string) Text { return Text{{literal: text}} }

// Source returns a part of the original source, with the edits inside it made.
func Source(node analysis.Range) Text { return Text{{source: SpanOf(node)}} }

// Verbatim returns a part of the original source, whatever edits are made to it.
func Verbatim(node analysis.Range) Text { return Text{{source: SpanOf(node), asIs: true}} }

// Type returns the name of a type, which must be [Nameable] where it is used.
func Type(t types.Type) Text { return Text{{typ: t}} }

// Member returns the qualified name of a package's member.
func Member(pkgPath, name string) Text { return Text{{pkgPath: pkgPath}, {literal: "." + name}} }

// Format puts the arguments in place of each %s.
func Format(format string, args ...Text) Text {
	var text Text
	for i, literal := range strings.Split(format, "%s") {
		if i > 0 {
			text = append(text, args[i-1]...)
		}
		text = append(text, piece{literal: literal})
	}
	return text
}

// List joins texts with commas.
func List(texts []Text) Text {
	var list Text
	for i, text := range texts {
		if i > 0 {
			list = append(list, piece{literal: ", "})
		}
		list = append(list, text...)
	}
	return list
}

// Nameable reports whether a declaration at the top of the package at path can
// spell t. If that package is new, it must not import the one called outside.
func Nameable(t types.Type, path, outside string) bool {
	visible := func(obj types.Object) bool {
		if obj.Pkg() == nil || obj.Pkg().Path() == path {
			return true
		}
		owner, _, internal := strings.Cut(obj.Pkg().Path()+"/", "/internal/")
		return obj.Exported() && obj.Pkg().Path() != outside && (!internal || strings.HasPrefix(path+"/", owner+"/"))
	}
	ok := true
	part := func(t types.Type) { ok = ok && Nameable(t, path, outside) }
	switch t := t.(type) {
	case *types.Basic:
		return t.Info()&types.IsUntyped == 0 && t.Kind() != types.Invalid
	case *types.TypeParam:
		return false
	case interface { // a defined type or an alias
		Obj() *types.TypeName
		TypeArgs() *types.TypeList
	}:
		obj := t.Obj()
		ok = visible(obj) && (obj.Pkg() == nil || obj.Pkg().Scope().Lookup(obj.Name()) == obj)
		for arg := range t.TypeArgs().Types() {
			part(arg)
		}
	case *types.Map:
		part(t.Key())
		part(t.Elem())
	case interface{ Elem() types.Type }:
		part(t.Elem())
	case *types.Signature:
		part(t.Params())
		part(t.Results())
	case *types.Tuple:
		for v := range t.Variables() {
			part(v.Type())
		}
	case *types.Struct:
		for field := range t.Fields() {
			ok = ok && visible(field)
			part(field.Type())
		}
	case *types.Interface:
		for method := range t.Methods() {
			ok = ok && visible(method)
			part(method.Type())
		}
		for embedded := range t.EmbeddedTypes() {
			part(embedded)
		}
	}
	return ok
}
