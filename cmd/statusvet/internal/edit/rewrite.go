package edit

import (
	"bytes"
	"go/ast"
	"go/format"
	"go/parser"
	"go/scanner"
	"go/token"
	"path/filepath"
	"slices"
	"strconv"

	"golang.org/x/tools/go/ast/astutil"
)

const byteOrderMark = "\ufeff"

// rewrite applies edits to the text of a file, adjusts its imports and formats
// it. The file keeps its kind of line end and its byte-order mark. One that was
// not formatted is left so if only comments change, as is a new one or YAML.
func rewrite(name string, before []byte, edits []Edit, imports []Import, packageNames map[string]string) ([]byte, error) {
	newline := "\n"
	if 2*bytes.Count(before, []byte("\r\n")) > bytes.Count(before, []byte("\n")) {
		newline = "\r\n"
	}
	edited, err := splice(before, edits, newline)
	if err != nil {
		return nil, err
	}
	if before == nil || filepath.Ext(name) == ".yaml" || !isFormatted(before) && sameCode(before, edited) {
		return edited, nil
	}

	fset := token.NewFileSet()
	old, err := parser.ParseFile(fset, "", before, 0)
	if err != nil {
		return nil, err
	}
	file, err := parser.ParseFile(fset, "", plain(edited), parser.ParseComments)
	if err != nil {
		return nil, err
	}
	for _, i := range imports {
		astutil.AddNamedImport(fset, file, i.Name, i.Path)
	}
	dropOrphanedImports(fset, old, file, packageNames)

	var printed bytes.Buffer
	if err := format.Node(&printed, fset, file); err != nil {
		return nil, err
	}
	after, err := format.Source(printed.Bytes()) // a changed tree does not always print in its final form
	if bytes.HasPrefix(before, []byte(byteOrderMark)) {
		after = append([]byte(byteOrderMark), after...)
	}
	return withNewlines(after, newline), err
}

// dropOrphanedImports removes the imports that old used and file does not.
func dropOrphanedImports(fset *token.FileSet, old, file *ast.File, packageNames map[string]string) {
	was, is := qualifiers(old), qualifiers(file)
	for _, spec := range slices.Clone(file.Imports) {
		path, _ := strconv.Unquote(spec.Path.Value) // the parser has checked it
		name, alias := packageNames[path], ""
		if spec.Name != nil {
			name, alias = spec.Name.Name, spec.Name.Name
		}
		if was[name] && !is[name] {
			astutil.DeleteNamedImport(fset, file, alias, path)
		}
	}
}

// qualifiers returns each x in an x.y that the file does not declare itself.
func qualifiers(file *ast.File) map[string]bool {
	names := map[string]bool{}
	for node := range ast.Preorder(file) {
		if selector, ok := node.(*ast.SelectorExpr); ok {
			if x, ok := selector.X.(*ast.Ident); ok && x.Obj == nil {
				names[x.Name] = true
			}
		}
	}
	return names
}

func isFormatted(text []byte) bool {
	formatted, err := format.Source(plain(text))
	return err == nil && bytes.Equal(formatted, plain(text))
}

// plain returns text as gofmt writes it: no byte-order mark, no carriage returns.
func plain(text []byte) []byte {
	return withNewlines(bytes.TrimPrefix(text, []byte(byteOrderMark)), "\n")
}

func withNewlines(text []byte, newline string) []byte {
	text = bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n"))
	return bytes.ReplaceAll(text, []byte("\n"), []byte(newline))
}

// sameCode reports whether two texts differ only in comments and spacing.
func sameCode(a, b []byte) bool {
	return slices.Equal(tokens(a), tokens(b))
}

func tokens(text []byte) []string {
	var s scanner.Scanner
	s.Init(token.NewFileSet().AddFile("", -1, len(text)), text, nil, 0)
	var all []string
	for {
		_, kind, literal := s.Scan()
		if kind == token.EOF {
			return all
		}
		all = append(all, kind.String()+literal)
	}
}
