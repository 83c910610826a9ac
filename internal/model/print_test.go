package model

import (
	"cmp"
	"fmt"
	"go/types"
	"reflect"
	"strings"
	"testing"

	"golang.org/x/tools/go/packages"
)

// A printer writes the exported fields of a value that are not zero.
type printer struct {
	strings.Builder
	names map[string]string
}

// constantNames returns the names of the analysis's typed constants, by "package.Type(value)".
func constantNames(t *testing.T) map[string]string {
	pkgs, err := packages.Load(&packages.Config{Mode: packages.NeedName | packages.NeedTypes}, "./...")
	if err != nil {
		t.Fatal(err)
	}
	names := map[string]string{}
	for _, pkg := range pkgs {
		for _, name := range pkg.Types.Scope().Names() {
			if c, ok := pkg.Types.Scope().Lookup(name).(*types.Const); ok && c.Exported() {
				names[fmt.Sprintf("%s(%s)", types.TypeString(c.Type(), (*types.Package).Name), c.Val())] = name
			}
		}
	}
	return names
}

// block writes a value on one line if it fits, and otherwise each part of it below.
func (p *printer) block(label string, depth int, v reflect.Value) {
	const width = 120
	if line := p.line(v); len(line) <= width || len(parts(v)) == 0 {
		fmt.Fprintf(&p.Builder, "%s%s %s\n", strings.Repeat("\t", depth), label, line)
		return
	}
	fmt.Fprintf(&p.Builder, "%s%s\n", strings.Repeat("\t", depth), label)
	for _, part := range parts(v) {
		p.block(cmp.Or(part.label, "-"), depth+1, part.value)
	}
}

func (p *printer) line(v reflect.Value) string {
	if named, ok := v.Interface().(*types.Named); ok {
		return named.Obj().Name()
	}
	switch v = reflect.Indirect(v); v.Kind() {
	case reflect.Struct, reflect.Slice, reflect.Array:
		var words []string
		for _, part := range parts(v) {
			words = append(words, strings.TrimSpace(part.label+" "+p.line(part.value)))
		}
		return "{" + strings.Join(words, ", ") + "}"
	case reflect.Uint8, reflect.Uint16:
		return cmp.Or(p.names[fmt.Sprintf("%s(%d)", v.Type(), v.Uint())], fmt.Sprint(v.Uint()))
	}
	return fmt.Sprint(v)
}

type part struct {
	label string
	value reflect.Value
}

func parts(v reflect.Value) (all []part) {
	switch v = reflect.Indirect(v); v.Kind() {
	case reflect.Struct:
		for field, value := range v.Fields() {
			if field.IsExported() && !value.IsZero() && (value.Kind() != reflect.Slice || value.Len() > 0) && field.Name != "Shape" {
				all = append(all, part{field.Name + ":", value})
			}
		}
	case reflect.Slice, reflect.Array:
		for _, value := range v.Seq2() {
			all = append(all, part{value: value})
		}
	}
	return all
}
