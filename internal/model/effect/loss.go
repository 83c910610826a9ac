package effect

import (
	"cmp"
	"go/types"
	"slices"
	"strings"
	"sync"

	"github.com/statuskit/statuskit/internal/model/defaults"
	"github.com/statuskit/statuskit/internal/model/flow"
	"github.com/statuskit/statuskit/internal/model/ir"
	"github.com/statuskit/statuskit/internal/model/object"
	"github.com/statuskit/statuskit/internal/model/pathcond"
)

// knownEmpty reports whether the edit is made only if the map is empty or the object is new.
func (p *Package) knownEmpty(edit object.Edit) bool {
	for _, at := range edit.Sites() {
		for _, test := range p.conds.At(at) {
			if test.Pred != pathcond.Empty {
				continue
			}
			if part, ok := object.PartOf(p.flow, test.X.Value, test.X.Path); ok && part.Path == edit.Path || p.flow.PlaceAt(test.X.Value, test.X.Path) == edit.Store.Place {
				return true
			}
		}
	}
	return p.conds.OnCreation(edit)
}

// keepsOld reports whether the old map goes into the new one, or may.
func (p *Package) keepsOld(edit object.Edit, live []flow.Origin) bool {
	deps := p.flow.AssignedDataDeps(edit.Store, "")
	for _, later := range edit.Later(p.flow) {
		deps = slices.Concat(deps, p.flow.AssignedDataDeps(later.Store, ""))
	}
	isOld := func(o flow.Origin) bool { return p.isLive(edit, live, o) && object.Includes(o, edit.Path) }
	if slices.ContainsFunc(deps, isOld) {
		return true
	}
	return slices.ContainsFunc(p.flow.ContinueDataDeps(deps), func(o flow.Origin) bool {
		return isOld(o) || !o.Derived && outOfView(o, edit)
	})
}

// isLive reports whether an origin lies in the edited object as it was stored, or in another read of its kind.
func (p *Package) isLive(edit object.Edit, live []flow.Origin, o flow.Origin) bool {
	if edit.Contains(o) || slices.ContainsFunc(live, func(l flow.Origin) bool { return l.Value != nil && l.Value == o.Value }) {
		return o.Kind != flow.Built
	}
	return o.FromServer() && cmp.Or(object.KindRead(p.flow, o), edit.Kind) == edit.Kind
}

// assignsOptional reports whether an edit copies a field that users may leave nil, with no test of it.
func (p *Package) assignsOptional(edit object.Edit) bool {
	origins := p.flow.Assigned(edit.Store, "")
	return (edit.Store.Direct() && p.defaults.Optional(p.flow, origins, edit.Kind, nil) || p.defaults.Optional(p.flow, p.flow.Continue(origins), edit.Kind, edit.Store.At)) &&
		!p.testsPresence(edit) && len(edit.Later(p.flow)) == 0
}

// outOfView reports whether a map comes from code that may have merged it.
// A caller has had no chance to, unless it also supplies the object.
func outOfView(o flow.Origin, edit object.Edit) bool {
	return o.Kind == flow.Unknown && o.Path == "" || edit.Supplied() && o.Param() != nil && !strings.Contains(string(o.Path), ".")
}

// IsGuarded reports whether an edit is made only to a new object, or after a look at what it replaces.
func (p *Package) IsGuarded(edit object.Edit) bool {
	decides := func(r pathcond.Reading) bool { return r.Compared || r.Path.Overlaps(edit.Path) }
	return p.conds.OnCreation(edit) || slices.ContainsFunc(p.conds.Conditions(edit), decides)
}

// skippedWhenSteady reports whether a comparison of generations or of hash
// annotations decides if the mutate function runs at all.
func (p *Package) skippedWhenSteady(edit object.Edit) bool {
	tellsChange := func(r pathcond.Reading) bool {
		return r.Compared && (r.Path == flow.Metadata+".Generation" || r.Path.Within(flow.Annotations))
	}
	for _, site := range p.flow.RunSites(edit.Sites()[0].Parent()) {
		for _, test := range p.conds.Tests(site) {
			if slices.ContainsFunc(p.conds.Deps(test.Cond).Readings, tellsChange) {
				return true
			}
		}
	}
	return false
}

func (p *Package) takesDefaults(edit object.Edit) bool {
	if edit.Kind == nil || edit.Path == flow.Whole {
		return false
	}
	t := edit.Path.TypeIn(types.NewPointer(edit.Kind))
	return t != nil && p.defaults.Has(edit.Kind, t)
}

// gapsAssigned returns the defaults that an edit leaves out, and that are not assigned later.
func (p *Package) gapsAssigned(edit object.Edit) defaults.Gaps {
	v := defaults.Value{Kind: edit.Kind}
	v.IsLive = func(o flow.Origin) bool {
		return edit.Contains(o) || o.FromServer() && cmp.Or(object.KindRead(p.flow, o), edit.Kind) == edit.Kind
	}
	v.Origins = func(path flow.Path) []flow.Origin {
		origins := p.flow.Assigned(edit.Store, path)
		if slices.ContainsFunc(origins, v.IsLive) {
			return origins
		}
		return p.flow.Continue(origins)
	}
	v.Presumes = !slices.ContainsFunc(p.flow.AssignedDataDeps(edit.Store, ""), func(o flow.Origin) bool { return v.IsLive(o) && o.Derived })
	refinements := sync.OnceValue(func() []object.Refinement { return edit.Later(p.flow) })
	return slices.DeleteFunc(p.defaults.Gaps(v, edit.Path.TypeIn(types.NewPointer(edit.Kind))), func(g defaults.Gap) bool {
		return slices.ContainsFunc(refinements(), func(later object.Refinement) bool {
			return later.Path.Overlaps(g.Path) && (later.Path.Within(g.Path) || !p.isOptional(later.Store, edit))
		})
	})
}

// isOptional reports whether a later store depends on a setting, and not on the edited
// object or on a loop over its parts. Without that setting the edit stands as it is.
func (p *Package) isOptional(later *flow.Store, edit object.Edit) bool {
	if later.At.Parent() != edit.Store.At.Parent() {
		return false
	}
	tests := slices.DeleteFunc(slices.Clone(p.conds.Tests(later.At)), func(test ir.Branch) bool { return slices.Contains(p.conds.Tests(edit.Store.At), test) })
	return len(tests) > 0 && !slices.ContainsFunc(tests, func(test ir.Branch) bool {
		return p.conds.Classify(test).Pred != pathcond.Present ||
			slices.ContainsFunc(p.conds.Deps(test.Cond).Readings, func(r pathcond.Reading) bool { return r.Concerns(object.KindName(edit.Kind)) })
	})
}
