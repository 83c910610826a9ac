package condition

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/types"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/statuskit/statuskit/analyzers/internal/library"
)

// Limits is what validation markers demand of a string. As a fact it belongs to
// a named string type or to a field of a condition.
type Limits struct {
	Enum                 []string
	Pattern              string
	MinLength, MaxLength int
	Required             bool
	OmitEmpty            bool
}

// AFact makes Limits an analysis.Fact.
func (*Limits) AFact() {}

// A Shape is what the rules need to know of a condition type, in any package.
type Shape struct {
	Name                 string // as library.TypeName gives it
	Fields               Field
	Type, Status, Reason Limits
}

// standard describes metav1.Condition, whose source is never read.
var standard = &Shape{
	Name:   library.MetaV1 + ".Condition",
	Fields: Type | Status | Reason | Message | Time | Generation,
	Type: Limits{
		Pattern:   `^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?(([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9])$`,
		MaxLength: 316,
	},
	Status: Limits{Enum: []string{True, False, Unknown}},
	Reason: Limits{Pattern: `^[A-Za-z]([A-Za-z0-9_,:]*[A-Za-z0-9_])?$`, MinLength: 1, MaxLength: 1024},
}

// Violation says why the server rejects the text, or returns "".
func (l Limits) Violation(text string) string {
	length := utf8.RuneCountInString(text)
	switch {
	case l.OmitEmpty && text == "" && l.Required:
		return "is required"
	case l.OmitEmpty && text == "":
		return ""
	case length < l.MinLength:
		return fmt.Sprintf("must have a length of at least %d", l.MinLength)
	case l.MaxLength > 0 && length > l.MaxLength:
		return fmt.Sprintf("must have a length of at most %d", l.MaxLength)
	case len(l.Enum) > 0 && !slices.Contains(l.Enum, text):
		return "must be one of " + strings.Join(l.Enum, ", ")
	}
	if pattern := compiled(l.Pattern); pattern != nil && !pattern.MatchString(text) {
		return "must match " + l.Pattern
	}
	return ""
}

var patterns sync.Map

// compiled returns nil for a pattern that Go cannot read.
func compiled(pattern string) *regexp.Regexp {
	cached, ok := patterns.Load(pattern)
	if !ok {
		cached, _ = regexp.Compile(pattern)
		patterns.Store(pattern, cached)
	}
	return cached.(*regexp.Regexp)
}

// parse adds the markers of a comment to l and reports whether there were any.
func (l *Limits) parse(doc *ast.CommentGroup) (found bool) {
	if doc == nil {
		return false
	}
	for _, comment := range doc.List {
		line := strings.TrimSpace(strings.TrimPrefix(comment.Text, "//"))
		if line == "+required" {
			line = "+kubebuilder:validation:Required"
		}
		marker, ok := strings.CutPrefix(line, "+kubebuilder:validation:")
		if !ok {
			continue
		}
		name, value, _ := strings.Cut(marker, "=")
		switch strings.TrimSuffix(name, ":") {
		case "Enum":
			l.Enum = nil
			for _, item := range strings.FieldsFunc(strings.Trim(value, "{}"), func(r rune) bool { return r == ';' || r == ',' }) {
				l.Enum = append(l.Enum, unquote(item))
			}
		case "Pattern":
			l.Pattern = unquote(value)
		case "MinLength":
			l.MinLength, _ = strconv.Atoi(value)
		case "MaxLength":
			l.MaxLength, _ = strconv.Atoi(value)
		case "Required":
			l.Required = true
		default:
			continue
		}
		found = true
	}
	return found
}

func unquote(text string) string {
	text = strings.TrimSpace(text)
	if unquoted, err := strconv.Unquote(text); err == nil {
		return unquoted
	}
	return text
}

// exportMarkers puts the markers of the package's string types, and of the
// fields of its condition types, into facts.
func (m *Model) exportMarkers() {
	for _, file := range m.pass.Files {
		for _, decl := range file.Decls {
			decl, ok := decl.(*ast.GenDecl)
			if !ok {
				continue
			}
			for _, spec := range decl.Specs {
				if spec, ok := spec.(*ast.TypeSpec); ok {
					m.exportTypeMarkers(spec, cmp.Or(spec.Doc, decl.Doc))
				}
			}
		}
	}
}

func (m *Model) exportTypeMarkers(spec *ast.TypeSpec, doc *ast.CommentGroup) {
	export := func(name *ast.Ident, doc *ast.CommentGroup) {
		if object, limits := m.pass.TypesInfo.Defs[name], new(Limits); object != nil && library.IsString(object.Type()) && limits.parse(doc) {
			m.pass.ExportObjectFact(object, limits)
		}
	}
	export(spec.Name, doc)
	if fields, ok := spec.Type.(*ast.StructType); ok && m.pass.TypesInfo.Defs[spec.Name] != nil && Of(m.pass.TypesInfo.Defs[spec.Name].Type()) != nil {
		for _, field := range fields.Fields.List {
			for _, name := range field.Names {
				export(name, field.Doc)
			}
		}
	}
}

func (m *Model) shapeOf(named *types.Named) *Shape {
	if named == nil {
		return nil
	}
	if library.TypeName(named) == standard.Name {
		return standard
	}
	shape := m.shapes[named]
	if shape == nil {
		shape = &Shape{Name: library.TypeName(named), Type: m.limitsOf(named, Type), Status: m.limitsOf(named, Status), Reason: m.limitsOf(named, Reason)}
		for f := Type; f <= Generation; f <<= 1 {
			if Lookup(named, f) != nil {
				shape.Fields |= f
			}
		}
		m.shapes[named] = shape
	}
	return shape
}

// limitsOf returns the markers of a field, or else those of its type.
func (m *Model) limitsOf(named *types.Named, f Field) (limits Limits) {
	fields := named.Underlying().(*types.Struct)
	for i := range fields.NumFields() {
		field := fields.Field(i)
		if field.Name() != f.String() {
			continue
		}
		var own Limits
		m.pass.ImportObjectFact(field.Origin(), &own)
		if t, ok := types.Unalias(field.Type()).(*types.Named); ok {
			m.pass.ImportObjectFact(t.Obj(), &limits)
		}
		if own.Enum != nil {
			limits.Enum = own.Enum
		}
		limits.Pattern = cmp.Or(own.Pattern, limits.Pattern)
		limits.MinLength, limits.MaxLength = cmp.Or(own.MinLength, limits.MinLength), cmp.Or(own.MaxLength, limits.MaxLength)
		limits.Required = own.Required
		limits.OmitEmpty = strings.Contains(reflect.StructTag(fields.Tag(i)).Get("json"), ",omit")
	}
	return limits
}
