package load

import (
	"go/types"
	"slices"

	"sigs.k8s.io/controller-tools/pkg/loader"

	"github.com/statuskit/statuskit/gen/internal/model"
)

// A candidate is a type with object metadata and a status.
type candidate struct {
	*model.Kind
	marked     bool // as having a status subresource
	stored     bool // marked as the storage version
	groupKnown bool
	status     jsonField
}

func (s *source) candidates(pkg *loader.Package) []*candidate {
	s.index(pkg)
	if s.packageMarkers(pkg.Types).Get("kubebuilder:skip") != nil {
		return nil
	}
	group, version, groupKnown := s.groupVersion(pkg)
	var found []*candidate
	scope := pkg.Types.Scope()
	for _, name := range scope.Names() {
		typ, ok := scope.Lookup(name).(*types.TypeName)
		if !ok {
			continue
		}
		values, ours := s.markersOf(typ)
		subresource := values.Get("kubebuilder:subresource:status") != nil
		c := &candidate{
			Kind:       &model.Kind{Pos: s.fset.Position(typ.Pos()), Type: typ, Group: group, Version: version},
			marked:     subresource || values.Get("genclient") != nil && values.Get("genclient:noStatus") == nil,
			stored:     values.Get("kubebuilder:storageversion") != nil,
			groupKnown: groupKnown,
		}
		fields := jsonFields(typ.Type())
		meta := slices.IndexFunc(fields, func(f jsonField) bool { return f.name == "metadata" && isMeta(f.Type(), "ObjectMeta") })
		status := slices.IndexFunc(fields, func(f jsonField) bool { return f.name == "status" })
		switch {
		case meta >= 0 && status >= 0 && typ.Exported() && (c.marked || !typ.IsAlias()):
			c.Meta, c.status = fields[meta].access, fields[status]
			found = append(found, c)
		case len(ours) > 0:
			s.errorf(ours[0].pos, "this marker belongs above the type of a kind with a status, and %s is not one", name)
		case subresource && status >= 0 && typ.Exported():
			s.errorf(c.Pos, "%s has no metadata of type metav1.ObjectMeta; are the module's dependencies downloaded?", name)
		}
	}
	return found
}

// kind completes a chosen candidate. It returns nil after an error.
func (s *source) kind(c *candidate, external []placed) *model.Kind {
	if !c.groupKnown {
		s.errorf(c.Pos, "cannot tell the API group of %s; add // +groupName=example.com above the package clause", c.Name())
	}
	if !s.needKind(c) {
		return nil
	}
	b := &shapes{source: s, structs: map[string]*model.Struct{}, names: map[string]bool{}, open: map[string]bool{}, stated: map[*model.Field][]layer{}}
	c.Status = b.field(c.status)
	if c.Status.Struct == nil || !c.CanName(c.Status.Type) || len(c.Status.Pointers)+len(c.Meta.Pointers) > 0 {
		s.errorf(c.Status.Pos, "unsupported type %s: the status must be an exported struct that the output can import, with no JSON encoding of its own, or a pointer to one",
			typeString(c.status.Type()))
		return nil
	}
	s.needObservedGeneration(c.Kind)
	_, own := s.markersOf(c.Type)
	b.finish(c.Kind, external)
	b.declare(c.Kind, slices.Concat(own, external))
	return c.Kind
}

func typeString(t types.Type) string {
	return types.TypeString(t, (*types.Package).Name)
}
