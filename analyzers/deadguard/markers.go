package deadguard

import (
	"go/ast"
	"go/types"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/tools/go/analysis"
)

// defaulted is a fact about a field of a custom resource: when it is zero, it
// is left out of the request and the server fills in something else.
type defaulted struct{}

func (*defaulted) AFact()         {}
func (*defaulted) String() string { return "defaulted" }

var defaultMarker = regexp.MustCompile(`^//\s*\+(?:kubebuilder:)?default:?=(.*)$`)

// exportMarkers puts the defaulted fact on this package's fields.
func exportMarkers(pass *analysis.Pass) {
	for _, file := range pass.Files {
		for _, decl := range file.Decls {
			if decl, ok := decl.(*ast.GenDecl); ok {
				for node := range ast.Preorder(decl) {
					if field, ok := node.(*ast.Field); ok && field.Doc != nil && field.Tag != nil && len(field.Names) == 1 {
						exportMarker(pass, field)
					}
				}
			}
		}
	}
}

func exportMarker(pass *analysis.Pass, field *ast.Field) {
	variable, ok := pass.TypesInfo.Defs[field.Names[0]].(*types.Var)
	tag, err := strconv.Unquote(field.Tag.Value)
	if !ok || err != nil {
		return
	}
	for _, comment := range field.Doc.List {
		match := defaultMarker.FindStringSubmatch(comment.Text)
		if match != nil && changesZero(variable.Type(), reflect.StructTag(tag), strings.TrimSpace(match[1])) {
			pass.ExportObjectFact(variable, &defaulted{})
		}
	}
}

// changesZero reports whether a zero field comes back as something else, given its default.
func changesZero(t types.Type, tag reflect.StructTag, value string) bool {
	options := strings.Split(tag.Get("json"), ",")[1:]
	omitZero := slices.Contains(options, "omitzero")
	switch t.Underlying().(type) {
	case *types.Pointer:
		return true // the server treats null as absent
	case *types.Slice, *types.Map:
		return value != "{}" && value != "[]"
	case *types.Struct:
		return omitZero && value != "{}"
	}
	return (omitZero || slices.Contains(options, "omitempty")) && !slices.Contains([]string{"", `""`, "0", "false"}, value)
}
