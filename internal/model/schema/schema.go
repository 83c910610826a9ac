// Package schema reads the markers of API types: which kinds have the status
// subresource, which fields get a default, and what a string may hold.
package schema

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/statuskit/statuskit/internal/model/library"
)

// Markers is what the markers say of one type or field.
type Markers struct {
	// CRD means that controller-gen makes the kind's CRD, so that Subresource
	// tells whether it has the status subresource.
	CRD, Subresource bool
	// Defaulted means that the field, when zero, comes back as something else.
	Defaulted bool
	// Assigned means that the package of a pointer field sets it, as a defaulting webhook does.
	Assigned bool
	Limits   *Limits
}

// A Schema returns the markers of a type or a field, in whichever package.
type Schema func(types.Object) Markers

// A marker is a comment such as "+kubebuilder:default=3".
type marker struct{ name, value string }

func markersIn(groups ...*ast.CommentGroup) []marker {
	var markers []marker
	for _, group := range groups {
		if group == nil {
			continue
		}
		for _, comment := range group.List {
			if text, ok := strings.CutPrefix(strings.TrimSpace(strings.TrimPrefix(comment.Text, "//")), "+"); ok {
				name, value, _ := strings.Cut(text, "=")
				markers = append(markers, marker{strings.TrimSuffix(name, ":"), strings.TrimSpace(value)})
			}
		}
	}
	return markers
}

// Read returns the types and fields of a package that have markers.
func Read(files []*ast.File, info *types.Info) map[types.Object]Markers {
	marked := map[types.Object]Markers{}
	add := func(object types.Object, markers Markers) {
		if markers != (Markers{}) {
			marked[object] = markers
		}
	}
	for _, file := range files {
		comments := file.Comments
		for _, decl := range file.Decls {
			// As in controller-tools, a kind's markers may stand apart, above its doc comment.
			var above []*ast.CommentGroup
			for ; len(comments) > 0 && comments[0].Pos() < decl.End(); comments = comments[1:] {
				if comments[0].Pos() < decl.Pos() {
					above = append(above, comments[0])
				}
			}
			decl, ok := decl.(*ast.GenDecl)
			if !ok || decl.Tok != token.TYPE {
				continue
			}
			for node := range ast.Preorder(decl) {
				switch node := node.(type) {
				case *ast.TypeSpec:
					if object := info.Defs[node.Name]; object != nil && library.IsString(object.Type()) {
						add(object, Markers{Limits: parseLimits(markersIn(cmp.Or(node.Doc, decl.Doc)))})
					} else if object != nil && len(decl.Specs) == 1 {
						add(object, kindMarkers(markersIn(above...)))
					} else if object != nil && node.Doc != nil {
						add(object, kindMarkers(markersIn(node.Doc)))
					}
				case *ast.Field:
					for _, name := range node.Names {
						if field := info.Defs[name]; field != nil && node.Doc != nil {
							add(field, fieldMarkers(field, node))
						}
					}
				}
			}
		}
	}
	return marked
}

// crdMarker matches the markers which show that controller-gen makes a type's CRD.
var crdMarker = regexp.MustCompile(`^kubebuilder:(object:root|resource|printcolumn|storageversion|subresource)`)

func kindMarkers(markers []marker) (kind Markers) {
	for _, m := range markers {
		kind.CRD = kind.CRD || crdMarker.MatchString(m.name)
		kind.Subresource = kind.Subresource || strings.HasPrefix(m.name, "kubebuilder:subresource:status")
	}
	return kind
}

// validated has the fields whose limits a rule checks: those of a condition.
var validated = []string{"Type", "Status", "Reason"}

func fieldMarkers(field types.Object, syntax *ast.Field) (found Markers) {
	markers := markersIn(syntax.Doc)
	if slices.Contains(validated, field.Name()) && library.IsString(field.Type()) {
		found.Limits = parseLimits(markers)
	}
	found.Defaulted = syntax.Tag != nil && slices.ContainsFunc(markers, func(m marker) bool {
		return isDefault(m) && changesZero(field.Type(), reflect.StructTag(unquote(syntax.Tag.Value)), m.value)
	})
	return found
}

// isDefault reports whether a marker puts a default in the CRD. controller-gen skips a reference to a constant.
func isDefault(m marker) bool {
	return m.name == "kubebuilder:default" || m.name == "default" && !strings.HasPrefix(m.value, "ref(")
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
