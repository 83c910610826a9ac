package emit

import (
	"fmt"
	"go/token"
	"go/types"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/dave/jennifer/jen"

	"github.com/statuskit/statuskit/gen/internal/model"
)

const (
	metaPath   = "k8s.io/apimachinery/pkg/apis/meta/v1"
	schemaPath = "k8s.io/apimachinery/pkg/runtime/schema"
	typesPath  = "k8s.io/apimachinery/pkg/types"
	clientPath = "sigs.k8s.io/controller-runtime/pkg/client"
)

// file is one file of a kind's package.
type file struct {
	*jen.File
	*pkg
	aliases map[string]string // by import path
}

func newFile(p *pkg) *file {
	f := &file{File: jen.NewFilePathName(p.ImportPath+"/"+p.Package, p.Package), pkg: p, aliases: map[string]string{metaPath: "metav1"}}
	f.ImportAlias(metaPath, "metav1")
	for _, lib := range []string{schemaPath, typesPath, clientPath, p.ImportPath + "/internal/engine", p.ImportPath + "/internal/ctrlclient"} {
		f.ImportName(lib, path.Base(lib))
		f.aliases[lib] = path.Base(lib)
	}
	return f
}

func (f *file) engine(name string) *jen.Statement {
	return jen.Qual(f.ImportPath+"/internal/engine", name)
}

// object is the kind's type.
func (f *file) object() *jen.Statement { return f.qual(f.Kind.Type.Pkg(), f.Name()) }

// objParam is obj *v1.Widget.
func (f *file) objParam() *jen.Statement { return jen.Id("obj").Op("*").Add(f.object()) }

// typ writes down a type that the kind CanName.
func (f *file) typ(t types.Type) *jen.Statement {
	switch t := t.(type) {
	case *types.Pointer:
		return jen.Op("*").Add(f.typ(t.Elem()))
	case *types.Slice:
		return jen.Index().Add(f.typ(t.Elem()))
	case *types.Alias:
		if f.CanUse(t.Obj()) && t.TypeArgs().Len() == 0 {
			return f.qual(t.Obj().Pkg(), t.Obj().Name())
		}
		return f.typ(t.Rhs())
	case *types.Named:
		var args []jen.Code
		for arg := range t.TypeArgs().Types() {
			args = append(args, f.typ(arg))
		}
		return f.qual(t.Obj().Pkg(), t.Obj().Name()).Types(args...)
	}
	return jen.Id(t.String())
}

func (f *file) valueType(v model.Value) *jen.Statement {
	if v.Pointer {
		return jen.Op("*").Add(f.typ(v.Type))
	}
	return f.typ(v.Type)
}

var versionName = regexp.MustCompile(`^v\d+((alpha|beta)\d+)?$`)

// locals are the lower-case names in generated code, which no import may take.
var locals = strings.Fields(`c config context ctx d entries entry err found generation hook i kind list message name now obj ok
	opts other parts r reason regexp since slices status time value w`)

// qual names a user's package as Kubernetes code does: apps/v1 is appsv1.
func (f *file) qual(p *types.Package, name string) *jen.Statement {
	if f.aliases[p.Path()] == "" {
		base := strings.ToLower(p.Name()) // unlike all exported names, and locals of several words
		if versionName.MatchString(base) {
			parent := path.Dir(p.Path())
			if ac := f.ApplyConfiguration; ac != nil && ac.Package.Path() == p.Path() {
				parent = "apply"
			}
			group, _, _ := strings.Cut(path.Base(parent), ".")
			base = strings.ToLower(camel(group)) + base
		}
		alias := base
		for n := 2; f.taken(alias); n++ {
			alias = base + strconv.Itoa(n)
		}
		f.aliases[p.Path()] = alias
		if alias == p.Name() && alias == path.Base(p.Path()) {
			f.ImportName(p.Path(), alias)
		} else {
			f.ImportAlias(p.Path(), alias)
		}
	}
	return jen.Qual(p.Path(), name)
}

func (f *file) taken(alias string) bool {
	for _, other := range f.aliases {
		if other == alias {
			return true
		}
	}
	return slices.Contains(locals, alias) || token.IsKeyword(alias) || types.Universe.Lookup(alias) != nil || alias == "init"
}

// A declaration is a name at the top level of a generated package.
type declaration struct {
	pos  token.Position // of the marker or field that it comes from
	what string
}

// declare returns a fixed name.
func (f *file) declare(name string) *jen.Statement {
	return f.declareFor(name, token.Position{}, "a part of every writer")
}

// declareFor returns a name that comes from the user's source.
func (f *file) declareFor(name string, pos token.Position, what string) *jen.Statement {
	first, taken := f.declared[name]
	switch {
	case taken && first.pos.IsValid():
		f.errs = append(f.errs, model.Errorf(pos, "the Go name %s for %s collides with that for %s at %s", name, what, first.what, first.pos))
	case taken:
		f.errs = append(f.errs, model.Errorf(pos, "the Go name %s for %s collides with %s", name, what, first.what))
	default:
		f.declared[name] = declaration{pos, what}
	}
	return jen.Id(name)
}

// camel keeps the letters and digits of text, and starts each word with a capital.
func camel(text string) string {
	var name strings.Builder
	for _, word := range strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		runes := []rune(word)
		runes[0] = unicode.ToUpper(runes[0])
		name.WriteString(string(runes))
	}
	if name.Len() == 0 || !unicode.IsLetter([]rune(name.String())[0]) {
		return "X" + name.String()
	}
	return name.String()
}

// exported makes an exported Go name of any text.
func exported(text string) string {
	if name := camel(text); token.IsExported(name) {
		return name
	}
	return "X" + camel(text)
}

// doc starts a declaration with its comment.
func (f *file) doc(format string, args ...any) {
	f.Line()
	for _, line := range wrap(fmt.Sprintf(format, args...)) {
		f.Comment(line)
	}
}

// comment is doc for a declaration in a group.
func comment(g *jen.Group, format string, args ...any) {
	for _, line := range wrap(fmt.Sprintf(format, args...)) {
		g.Comment(line)
	}
}

// wrap makes // lines of any text. No line starts with +, so none can be a
// marker or a build constraint.
func wrap(text string) []string {
	words := strings.FieldsFunc(strings.ToValidUTF8(text, "\uFFFD"), func(r rune) bool { return unicode.IsSpace(r) || !unicode.IsPrint(r) })
	lines := []string{"//"}
	for _, word := range words {
		last := len(lines) - 1
		if len(lines[last])+len(word) > 79 && lines[last] != "//" && !strings.HasPrefix(word, "+") {
			lines = append(lines, "// "+word)
		} else {
			lines[last] += " " + word
		}
	}
	return lines
}

// lines is a composite literal with one element on each line.
func lines(items ...jen.Code) *jen.Statement {
	return jen.Custom(jen.Options{Open: "{", Close: "}", Separator: ",", Multi: true}, items...)
}

func keyed(key string, value ...jen.Code) *jen.Statement { return jen.Id(key).Op(":").Add(value...) }

func stringList(values []string) *jen.Statement {
	return jen.Index().String().ValuesFunc(func(g *jen.Group) {
		for _, value := range values {
			g.Lit(value)
		}
	})
}
