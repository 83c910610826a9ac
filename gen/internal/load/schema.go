package load

import (
	"cmp"
	"encoding/json"
	"go/types"
	"maps"
	"regexp"
	"slices"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/kube-openapi/pkg/validation/spec"
	"k8s.io/kube-openapi/pkg/validation/strfmt"
	"k8s.io/kube-openapi/pkg/validation/validate"
	"sigs.k8s.io/controller-tools/pkg/crd"
	crdmarkers "sigs.k8s.io/controller-tools/pkg/crd/markers"

	"github.com/statuskit/statuskit/gen/internal/model"
)

// A schema is what a CRD says about one value, leaving out its fields and entries.
//
// controller-tools' own markers build it, and its flattener merges the layers.
// Its parser would do both, but fails on generic types, untagged fields and much
// else that encoding/json takes.
type schema apiextensionsv1.JSONSchemaProps

// schemaOf returns the schema that layers give to a value of type t.
func schemaOf(t types.Type, layers []layer) *schema {
	base := unmarked(t)
	var all apiextensionsv1.JSONSchemaProps
	for _, l := range layers {
		if !l.skipped {
			props := l.applyTo(base)
			base.Type, base.XIntOrString = props.Type, props.XIntOrString
			all.AllOf = append(all.AllOf, props)
		}
	}
	flat := crd.FlattenEmbedded(&all, ignoreErrors{})
	flat.Type, flat.XIntOrString = base.Type, base.XIntOrString
	return (*schema)(flat)
}

type ignoreErrors struct{}

func (ignoreErrors) AddError(error) {}

// unmarked returns the JSON type of t, which markers need to know.
func unmarked(t types.Type) (props apiextensionsv1.JSONSchemaProps) {
	basic := model.Value{Type: t}.Basic()
	_, isSlice := t.Underlying().(*types.Slice)
	switch {
	case isNamed(t, "k8s.io/apimachinery/pkg/util/intstr", "IntOrString"):
		props.XIntOrString = true
	case basic&types.IsString != 0, isBytes(t), encodesAsText(t), isStruct(t) && encodesItself(t):
		props.Type = "string"
	case basic&types.IsInteger != 0:
		props.Type = "integer"
	case basic&types.IsFloat != 0:
		props.Type = "number"
	case basic&types.IsBoolean != 0:
		props.Type = "boolean"
	case isSlice:
		props.Type = "array"
	default:
		props.Type = "object"
	}
	return props
}

// applyTo returns props with the layer's markers applied, in controller-gen's order.
func (l layer) applyTo(props apiextensionsv1.JSONSchemaProps) apiextensionsv1.JSONSchemaProps {
	var all []crd.SchemaMarker
	for _, name := range slices.Sorted(maps.Keys(l.values)) {
		for _, value := range l.values[name] {
			if text, ok := value.(unparsed); ok {
				leniently(func() { value = text.parse(l.target) })
			}
			if m, ok := value.(crd.SchemaMarker); ok {
				all = append(all, m)
			}
		}
	}
	slices.SortStableFunc(all, func(a, b crd.SchemaMarker) int { return cmp.Compare(priority(a), priority(b)) })
	for _, m := range all {
		leniently(func() { _ = m.ApplyToSchema(&l.context, &props) })
	}
	if props.Type != "string" {
		props.Format = "" // the server checks no other
	}
	return props
}

// leniently drops a marker that controller-tools panics on, as it does on a
// +k8s:enum whose constants repeat a value implicitly.
func leniently(use func()) {
	defer func() { _ = recover() }()
	use()
}

func priority(m crd.SchemaMarker) crdmarkers.ApplyPriority {
	if m, ok := m.(crdmarkers.ApplyPriorityMarker); ok {
		return m.ApplyPriority()
	}
	return crdmarkers.ApplyPriorityDefault
}

// defaultJSON returns the default, or "" if there is none.
func (s *schema) defaultJSON() string {
	if s.Default == nil || string(s.Default.Raw) == "null" {
		return ""
	}
	return string(s.Default.Raw)
}

// rejectsZero asks the API server's validator about "", 0 or false.
func (s *schema) rejectsZero() bool {
	var zero any
	switch s.Type {
	case "string":
		zero = ""
	case "integer", "number", "":
		zero = int64(0)
	case "boolean":
		zero = false
	default:
		return false
	}
	var converted spec.Schema
	data, err := json.Marshal((*apiextensionsv1.JSONSchemaProps)(s))
	return err == nil && json.Unmarshal(data, &converted) == nil && validate.AgainstSchema(&converted, zero, strfmt.Default) != nil
}

// text returns the limits on a string. Where layers disagree, the flattener has
// left their rules side by side; of several patterns this keeps the outermost.
func (s *schema) text() model.Text {
	var text model.Text
	for _, part := range append(slices.Clone(s.AllOf), apiextensionsv1.JSONSchemaProps(*s)) {
		text.NotEmpty = text.NotEmpty || part.MinLength != nil && *part.MinLength > 0
		if part.MaxLength != nil && (text.MaxLength == 0 || int(*part.MaxLength) < text.MaxLength) {
			text.MaxLength = int(*part.MaxLength)
		}
		if part.Pattern != "" {
			text.Pattern, _ = regexp.Compile(part.Pattern) // the server would refuse a CRD with a bad one
		}
	}
	for _, value := range s.Enum {
		var word string
		if json.Unmarshal(value.Raw, &word) != nil {
			word = string(value.Raw)
		}
		text.Enum = append(text.Enum, word)
	}
	return text
}
