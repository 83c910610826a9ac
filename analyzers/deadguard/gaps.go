package deadguard

import (
	"cmp"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/statuskit/statuskit/analyzers/internal/flow"
	"github.com/statuskit/statuskit/analyzers/internal/library"
	"github.com/statuskit/statuskit/analyzers/internal/object"
	"github.com/statuskit/statuskit/analyzers/internal/rule"
)

// A gap is a field that a value lacks and that the server fills in.
type gap struct {
	path  flow.Path
	field string
	// presumed means that the code does not show the part that the field is in.
	presumed bool
	// doubtful means that, besides, the part may well be absent or complete.
	doubtful bool
}

// A survey finds the gaps of one value.
type survey struct {
	*checker
	kind    *types.Named
	origins func(flow.Path) []flow.Origin
	isLive  func(flow.Origin) bool
	// presumes means that a part which the code does not show lacks its defaults.
	presumes bool
	ignored  []string
	gaps     []gap
	visits   map[visit]int
}

// A visit is a struct type that a survey enters.
type visit struct {
	t        *types.Struct
	optional bool
}

// maxVisits is at how many places a survey looks into one struct type. The paths
// through a graph of types are countless, and further ones find the same fields.
const maxVisits = 16

// walk surveys the part of the value at path, which has type t.
func (s *survey) walk(t types.Type, path flow.Path, optional bool) {
	if !s.hasDefaults(t) || path.Recursive() || slices.Contains(s.ignored, library.TypeName(t)) {
		return
	}
	switch inner := t.Underlying().(type) {
	case *types.Pointer:
		s.walk(inner.Elem(), path+"*", optional || path != "")
	case *types.Slice:
		s.walk(inner.Elem(), path+"[]", optional || path != "" && !neverEmpty(path))
	case *types.Struct:
		here := visit{inner, optional}
		if s.visits[here] == maxVisits {
			return
		}
		parents := s.origins(path)
		if len(parents) == 0 {
			return
		}
		s.visits[here]++
		for field := range inner.Fields() {
			if slices.Contains(s.ignored, field.Name()) || slices.Contains(s.ignored, library.TypeName(field.Type())) {
				continue
			}
			inside := path + flow.Path("."+field.Name())
			if row, ok := s.defaultOf(t, field, path, parents); ok {
				if lacks, presumed := s.lacks(field.Type(), inside, parents); lacks {
					s.gaps = append(s.gaps, gap{inside, field.Name(), presumed, presumed && (optional || row.Usual || unknown(parents))})
					continue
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
	if library.IsUnstructured(t) || slices.ContainsFunc(s.ignored, leftOut) {
		return
	}
	// What is computed out of view may be a conversion of the live object.
	if lacks, presumed := s.lacks(types.Typ[types.String], metadata+".UID", s.origins(metadata)); lacks {
		s.gaps = append(s.gaps, gap{metadata + ".UID", "the uid", presumed, presumed})
	}
}

func neverEmpty(path flow.Path) bool { return strings.HasSuffix(string(path), ".Containers") }

func unknown(origins []flow.Origin) bool {
	return slices.ContainsFunc(origins, func(o flow.Origin) bool { return o.Kind == flow.Unknown })
}

// defaultOf returns the default that applies to a field of the struct at path.
func (s *survey) defaultOf(owner types.Type, field *types.Var, path flow.Path, parents []flow.Origin) (library.Default, bool) {
	if s.Schema(field.Origin()).Defaulted {
		// What was read from another custom resource has been filled in there, and
		// what was decoded may be the copy of one.
		decoded := slices.ContainsFunc(parents, func(o flow.Origin) bool { return o.Kind == flow.Computed })
		return library.Default{Field: field.Name(), Usual: decoded}, !slices.ContainsFunc(parents, func(o flow.Origin) bool {
			return o.FromServer() || fromCaller(o) && cmp.Or(object.Kind(o.Value.Type()), s.kind) != s.kind
		})
	}
	if named := library.Named(owner); named != nil {
		for _, row := range library.Defaults(s.kind, named) {
			if row.Field == field.Name() && (row.If == "" || s.siblingAllows(row, path+flow.Path("."+row.If), parents)) {
				return row, true
			}
		}
	}
	return library.Default{}, false
}

func (s *survey) siblingAllows(row library.Default, sibling flow.Path, parents []flow.Origin) bool {
	if lacks, _ := s.lacks(types.Typ[types.String], sibling, parents); lacks {
		return row.Applies("")
	}
	origins := s.origins(sibling)
	return len(origins) > 0 && !slices.ContainsFunc(origins, func(o flow.Origin) bool {
		text, constant := o.Text()
		return !constant || !row.Applies(text)
	})
}

// lacks reports whether the field at path is left zero on every way, and
// whether that is only presumed. The struct around it has the origins parents.
func (s *survey) lacks(t types.Type, path flow.Path, parents []flow.Origin) (lacks, presumed bool) {
	origins := s.origins(path)
	for _, o := range origins {
		inherited := slices.ContainsFunc(parents, func(parent flow.Origin) bool {
			return parent.Kind == o.Kind && parent.Value == o.Value && o.Path != parent.Path && o.Path.Within(parent.Path)
		})
		switch {
		case s.isLive(o) || isPlaceholder(o):
			return false, false
		case object.IsZero(o):
		case inherited && s.presumes && o.Kind != flow.Built:
			presumed = true
		default:
			return false, false
		}
	}
	// A struct is assigned field by field.
	if inner, ok := t.Underlying().(*types.Struct); ok && !presumed {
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

// hasDefaults reports whether the server fills in anything inside a value of type t.
func (s *survey) hasDefaults(t types.Type) bool {
	key := defaultingKey{s.kind, t}
	has, known := s.defaulting[key]
	if !known {
		has = s.reachesDefault(t, map[types.Type]bool{})
		s.defaulting[key] = has
	}
	return has
}

func (s *survey) reachesDefault(t types.Type, seen map[types.Type]bool) bool {
	if has, known := s.defaulting[defaultingKey{s.kind, t}]; known || seen[t] {
		return has
	}
	seen[t] = true
	switch inner := t.Underlying().(type) {
	case *types.Pointer:
		return s.reachesDefault(inner.Elem(), seen)
	case *types.Slice:
		return s.reachesDefault(inner.Elem(), seen)
	case *types.Struct:
		if named := library.Named(t); named != nil {
			return len(library.Defaults(s.kind, named)) > 0 || slices.ContainsFunc(slices.Collect(inner.Fields()), func(field *types.Var) bool {
				return s.Schema(field.Origin()).Defaulted || s.reachesDefault(field.Type(), seen)
			})
		}
	}
	return false
}

// describe says what a value lacks, and reports whether all of that is doubtful.
func describe(gaps []gap) (lacks string, doubtful bool) {
	const examples = 3
	doubtful = !slices.ContainsFunc(gaps, func(g gap) bool { return !g.doubtful })
	presumed := !slices.ContainsFunc(gaps, func(g gap) bool { return !g.presumed })
	var names []string
	for _, g := range gaps {
		if g.doubtful == doubtful && g.presumed == presumed && !slices.Contains(names, g.field) {
			names = append(names, g.field)
		}
	}
	if len(names) > examples {
		names = append(names[:examples], "more")
	}
	if presumed {
		return "presumably lacks " + rule.List(names), doubtful
	}
	return "lacks " + rule.List(names), doubtful
}
