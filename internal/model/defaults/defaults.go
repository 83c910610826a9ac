// Package defaults finds the fields that a built value lacks and that the API
// server fills in, so that the value never equals what is stored.
package defaults

import (
	"cmp"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/statuskit/statuskit/internal/model/flow"
	"github.com/statuskit/statuskit/internal/model/library"
	"github.com/statuskit/statuskit/internal/model/object"
	"github.com/statuskit/statuskit/internal/model/schema"
)

// A Gap is a field that a value lacks and that the server fills in.
type Gap struct {
	Path  flow.Path
	Field string
	// Number means that the field is one, or holds one, so that DeepDerivative does not skip it.
	Number bool
	// Presumed means that the code does not show the part that the field is in.
	Presumed bool
	// Doubtful means that, besides, the part may well be absent or complete.
	Doubtful bool
	// Optional means that it is given a field of another object, which users may leave nil.
	Optional bool
}

// Gaps are the gaps of one value.
type Gaps []Gap

// Doubtful reports whether all of them are.
func (gaps Gaps) Doubtful() bool {
	return !slices.ContainsFunc(gaps, func(g Gap) bool { return !g.Doubtful })
}

// Presumed reports whether all of them are.
func (gaps Gaps) Presumed() bool {
	return !slices.ContainsFunc(gaps, func(g Gap) bool { return !g.Presumed })
}

// Fields names the most certain of them.
func (gaps Gaps) Fields() []string {
	var names []string
	doubtful, presumed := gaps.Doubtful(), gaps.Presumed()
	for _, g := range gaps {
		if g.Doubtful == doubtful && g.Presumed == presumed && !slices.Contains(names, g.Field) {
			names = append(names, g.Field)
		}
	}
	return names
}

// A Value is something that is to be sent as, or compared with, a part of an object.
type Value struct {
	Kind *types.Named // of the object, or nil
	// Origins returns where a part of the value comes from.
	Origins func(flow.Path) []flow.Origin
	// IsLive reports whether an origin is the object as it is stored.
	IsLive func(flow.Origin) bool
	// IsOptional, if set, reports whether the origins are fields that users may leave nil.
	IsOptional func([]flow.Origin) bool
	// Presumes means that a part which the code does not show lacks its defaults.
	Presumes bool
	// Ignored has the fields and types to leave out, as library.Ignored names them.
	Ignored []string
}

// A Finder finds gaps.
type Finder struct {
	schema     schema.Schema
	defaulting map[defaultingKey]bool
}

// NewFinder returns a Finder for the built-in kinds and those with these markers.
func NewFinder(markers schema.Schema) *Finder { return &Finder{markers, map[defaultingKey]bool{}} }

// Gaps returns the gaps of a value of type t. A whole object also lacks what only a stored one has.
func (f *Finder) Gaps(v Value, t types.Type) Gaps {
	s := &survey{Finder: f, Value: v, visits: map[visit]int{}}
	if object.Is(t) {
		s.walkMetadata(t)
	}
	s.walk(t, "", false)
	if s.gaps.Doubtful() && len(s.optional) > 0 {
		return s.optional
	}
	return s.gaps
}

// A survey finds the gaps of one value.
type survey struct {
	*Finder
	Value
	gaps, optional Gaps
	visits         map[visit]int
}

// A visit is a struct type that a survey enters.
type visit struct {
	t        *types.Struct
	optional bool
}

// maxVisits is at how many places a survey looks into one struct type. The paths
// through a graph of types grow exponentially, and further ones find the same fields.
const maxVisits = 16

// walk surveys the part of the value at path, which has type t.
func (s *survey) walk(t types.Type, path flow.Path, optional bool) {
	if !s.Has(s.Kind, t) || path.Recursive() || slices.Contains(s.Ignored, library.TypeName(t)) {
		return
	}
	switch inner := library.Underlying(t).(type) {
	case *types.Pointer:
		s.walk(inner.Elem(), path+"*", optional || path != "")
	case *types.Slice:
		s.walk(inner.Elem(), path+"[]", optional || path != "" && !neverEmpty(path))
	case *types.Struct:
		here := visit{inner, optional}
		if s.visits[here] == maxVisits {
			return
		}
		parents := s.Origins(path)
		if len(parents) == 0 {
			return
		}
		s.visits[here]++
		for field := range inner.Fields() {
			if slices.Contains(s.Ignored, field.Name()) || slices.Contains(s.Ignored, library.TypeName(field.Type())) {
				continue
			}
			inside := path + flow.Path("."+field.Name())
			if row, ok := s.defaultOf(t, field, path, parents); ok {
				if lacks, presumed := s.lacks(field.Type(), inside, parents); lacks {
					s.gaps = append(s.gaps, Gap{Path: inside, Field: field.Name(), Number: isNumber(field.Type()), Presumed: presumed, Doubtful: presumed && (optional || row.Usual || unknown(parents))})
					continue
				}
				if !optional && isPointer(field) && s.IsOptional != nil && s.IsOptional(slices.DeleteFunc(slices.Clone(s.Origins(inside)), flow.Origin.IsZero)) {
					s.optional = append(s.optional, Gap{Path: inside, Field: field.Name(), Optional: true})
				}
			}
			s.walk(field.Type(), inside, optional)
		}
	}
}

// walkMetadata surveys an object or its metadata for what only a stored one has.
func (s *survey) walkMetadata(t types.Type) {
	metadata := flow.Path(".ObjectMeta")
	if library.IsType(t, library.MetaV1, "ObjectMeta") {
		metadata = ""
	}
	leftOut := func(name string) bool { return name == "UID" || strings.HasSuffix(name, "ObjectMeta") }
	if library.IsUnstructured(t) || slices.ContainsFunc(s.Ignored, leftOut) {
		return
	}
	// What is computed out of view may be a conversion of the live object.
	if lacks, presumed := s.lacks(types.Typ[types.String], metadata+".UID", s.Origins(metadata)); lacks {
		s.gaps = append(s.gaps, Gap{Path: metadata + ".UID", Field: "the uid", Presumed: presumed, Doubtful: presumed})
	}
}

func isNumber(t types.Type) bool {
	basic, ok := t.Underlying().(*types.Basic)
	return ok && basic.Info()&types.IsNumeric != 0 || library.IsType(t, "k8s.io/apimachinery/pkg/util/intstr", "IntOrString") && !flow.IsReference(t)
}

func neverEmpty(path flow.Path) bool { return strings.HasSuffix(string(path), ".Containers") }

func unknown(origins []flow.Origin) bool {
	return slices.ContainsFunc(origins, func(o flow.Origin) bool { return o.Kind == flow.Unknown })
}

// defaultOf returns the default that applies to a field of the struct at path.
func (s *survey) defaultOf(owner types.Type, field *types.Var, path flow.Path, parents []flow.Origin) (library.Default, bool) {
	if s.schema(field.Origin()).Defaulted {
		// What was read from another custom resource has been filled in there, and
		// what was decoded may be the copy of one.
		decoded := slices.ContainsFunc(parents, func(o flow.Origin) bool { return o.Kind == flow.Computed })
		return library.Default{Field: field.Name(), Usual: decoded}, !slices.ContainsFunc(parents, func(o flow.Origin) bool {
			return o.FromServer() || o.Param() != nil && cmp.Or(object.Kind(o.Value.Type()), s.Kind) != s.Kind
		})
	}
	if named := library.Named(owner); named != nil {
		for _, row := range library.Defaults(s.Kind, named) {
			if row.Field == field.Name() && !slices.ContainsFunc(row.If, func(sibling library.Sibling) bool { return !s.allows(sibling, path, parents) }) {
				return row, true
			}
		}
	}
	return library.Default{}, false
}

// allows reports whether the struct at path certainly has a value in a sibling field that a default needs.
func (s *survey) allows(row library.Sibling, path flow.Path, parents []flow.Origin) bool {
	sibling := path + flow.Path("."+row.Field)
	if lacks, _ := s.lacks(types.Typ[types.String], sibling, parents); lacks {
		return row.Applies("")
	}
	origins := s.Origins(sibling)
	return len(origins) > 0 && !slices.ContainsFunc(origins, func(o flow.Origin) bool {
		text, constant := o.Text()
		filled := row.Is == nil && o.Kind == flow.Built && !o.IsZero()
		return !filled && (!constant || !row.Applies(text))
	})
}

// lacks reports whether the field at path is left zero on every way, and
// whether that is only presumed. The struct around it has the origins parents.
func (s *survey) lacks(t types.Type, path flow.Path, parents []flow.Origin) (lacks, presumed bool) {
	origins := s.Origins(path)
	for _, o := range origins {
		inherited := slices.ContainsFunc(parents, func(parent flow.Origin) bool {
			return parent.Kind == o.Kind && parent.Value == o.Value && o.Path != parent.Path && o.Path.Within(parent.Path)
		})
		switch {
		case s.IsLive(o) || isPlaceholder(o):
			return false, false
		case o.IsZero():
		case inherited && s.Presumes && o.Kind != flow.Built:
			presumed = true
		default:
			return false, false
		}
	}
	// One container that is written out is enough, whatever sidecars join it.
	isLiteral := func(o flow.Origin) bool { return o.Kind == flow.Built && o.IsZero() }
	presumed = presumed && (!strings.Contains(string(path), ".Containers[]") || !slices.ContainsFunc(origins, isLiteral))
	// A struct is assigned field by field.
	if inner, ok := library.Underlying(t).(*types.Struct); ok && !presumed {
		for field := range inner.Fields() {
			if lacks, _ := s.lacks(field.Type(), path+flow.Path("."+field.Name()), parents); !lacks {
				return false, false
			}
		}
	}
	return len(origins) > 0, presumed
}

// isPlaceholder reports whether an origin is an object with nothing but metadata
// that is kept in a struct field, where other code may fill it at any time.
func isPlaceholder(o flow.Origin) bool {
	literal, ok := o.Value.(*ssa.Alloc)
	if !ok || object.Kind(literal.Type()) == nil {
		return false
	}
	kept := false
	for _, user := range *literal.Referrers() {
		switch user := user.(type) {
		case *ssa.FieldAddr:
			if !library.FieldOf(literal.Type(), user.Field).Embedded() {
				return false
			}
		case *ssa.Store:
			_, inField := user.Addr.(*ssa.FieldAddr)
			kept = kept || inField
		}
	}
	return kept
}

type defaultingKey struct {
	kind *types.Named
	t    types.Type
}

// Has reports whether the server fills in anything inside a value of type t.
func (f *Finder) Has(kind *types.Named, t types.Type) bool {
	key := defaultingKey{kind, t}
	has, known := f.defaulting[key]
	if !known {
		has = f.reachesDefault(kind, t, map[types.Type]bool{})
		f.defaulting[key] = has
	}
	return has
}

func (f *Finder) reachesDefault(kind *types.Named, t types.Type, seen map[types.Type]bool) bool {
	if has, known := f.defaulting[defaultingKey{kind, t}]; known || seen[t] {
		return has
	}
	seen[t] = true
	switch inner := library.Underlying(t).(type) {
	case *types.Pointer:
		return f.reachesDefault(kind, inner.Elem(), seen)
	case *types.Slice:
		return f.reachesDefault(kind, inner.Elem(), seen)
	case *types.Struct:
		if named := library.Named(t); named != nil {
			return len(library.Defaults(kind, named)) > 0 || slices.ContainsFunc(slices.Collect(inner.Fields()), func(field *types.Var) bool {
				return f.schema(field.Origin()).Defaulted || f.reachesDefault(kind, field.Type(), seen)
			})
		}
	}
	return false
}
