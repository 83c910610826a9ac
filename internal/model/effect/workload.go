package effect

import (
	"cmp"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/statuskit/statuskit/internal/model/flow"
	"github.com/statuskit/statuskit/internal/model/ir"
	"github.com/statuskit/statuskit/internal/model/library"
	"github.com/statuskit/statuskit/internal/model/object"
	"github.com/statuskit/statuskit/internal/model/pathcond"
)

// An Action is something that others do to a workload, and that a Replacement can undo.
type Action uint8

// The actions.
const (
	NoAction Action = iota
	Restart         // kubectl rollout restart, which annotates the pod template
	Scaling         // an autoscaler's choice of replicas
)

const (
	templateAnnotations = flow.Spec + ".Template.ObjectMeta.Annotations"
	replicas            = flow.Spec + ".Replicas"
)

// mayLose reports whether an assignment at a path can erase what others wrote.
func mayLose(kind string, path flow.Path) bool {
	return SharedMaps[path] != "" || library.IsWorkload(kind) && path != flow.Whole && (templateAnnotations.Within(path) || replicas.Within(path))
}

// undoneBy returns what an edit of a stored workload undoes.
func (p *Package) undoneBy(edit object.Edit, live []flow.Origin) Action {
	if kind := object.KindName(edit.Kind); !library.IsWorkload(kind) || !mayLose(kind, edit.Path) || SharedMaps[edit.Path] != "" || p.conds.OnCreation(edit) {
		return NoAction
	}
	if rest, ok := replicas.Cut(edit.Path); ok && replicas.TypeIn(types.NewPointer(edit.Kind)) != nil && p.clearsReplicas(edit, rest, live) {
		return Scaling
	}
	rest, ok := templateAnnotations.Cut(edit.Path)
	if !ok || slices.ContainsFunc(edit.Later(p.flow), func(later object.Refinement) bool { return later.Path.Overlaps(rest) }) {
		return NoAction
	}
	deps := p.flow.AssignedDataDeps(edit.Store, rest)
	isOld := func(o flow.Origin) bool {
		// The part may be merged in as a whole spec or template, or behind a parameter of that type.
		holds := slices.ContainsFunc([]string{".Spec", ".Template"}, func(holder string) bool { return strings.HasSuffix(strings.TrimRight(string(o.Path), "*&"), holder) })
		return p.isLive(edit, live, o) && (holds || object.Includes(o, templateAnnotations) || edit.Contains(o) && !strings.Contains(string(o.Path), "."))
	}
	if slices.ContainsFunc(deps, isOld) || slices.ContainsFunc(p.flow.ContinueDataDeps(deps), func(o flow.Origin) bool { return isOld(o) || o.Kind == flow.Unknown && !o.Derived }) {
		return NoAction
	}
	return Restart
}

// clearsReplicas reports whether an edit chooses to leave the count nil. A whole
// spec that never has one is not known to be for a workload that is scaled.
func (p *Package) clearsReplicas(edit object.Edit, rest flow.Path, live []flow.Origin) bool {
	assigned := p.flow.Assigned(edit.Store, rest)
	origins := p.flow.Continue(assigned)
	isLive := func(o flow.Origin) bool { return p.isLive(edit, live, o) }
	isSetAgain := func(later object.Refinement) bool {
		return later.Path.Overlaps(rest) && (rest != "" || later.Store.At.Parent() != edit.Store.At.Parent() || p.flow.Together(later.Store.At, edit.Store.At) ||
			slices.ContainsFunc(p.flow.AssignedDataDeps(later.Store, ""), isLive))
	}
	return slices.ContainsFunc(origins, flow.Origin.IsZero) && (rest == "" || slices.ContainsFunc(origins, isSet)) &&
		!slices.ContainsFunc(slices.Concat(assigned, origins), isLive) && !slices.ContainsFunc(edit.Later(p.flow), isSetAgain) && !p.testsPresence(edit)
}

// testsPresence reports whether an edit depends on a test for nil of what it assigns, or of such a part.
func (p *Package) testsPresence(edit object.Edit) bool {
	value := edit.Store.Value
	return slices.ContainsFunc(edit.Sites(), func(at ssa.Instruction) bool {
		return slices.ContainsFunc(p.flow.ControlDeps(at), func(test ir.Branch) bool {
			tested, _ := test.NilTest()
			if tested == nil {
				return false
			}
			return strings.HasSuffix(string(p.flow.PlaceOf(tested).Path), ".Replicas") || value != nil && p.flow.PlaceOf(tested) == p.flow.PlaceOf(value)
		})
	})
}

// answersRestart reports whether an edit is made and sent when nothing but the pod
// template's annotations differ. Along with a real change, their loss does no harm.
func (p *Package) answersRestart(edit object.Edit, update *flow.Request) bool {
	readings := p.conds.Conditions(edit)
	if update != nil {
		for _, test := range p.conds.Tests(update.At) {
			readings = append(readings, p.conds.Deps(test.Cond).Readings...)
		}
	}
	isHash := func(r pathcond.Reading) bool { return r.Key != "" || r.Path.Within(flow.Annotations+"[]") }
	if slices.ContainsFunc(readings, func(r pathcond.Reading) bool {
		return r.Compared && r.Kind == object.KindName(edit.Kind) && r.Path != flow.Whole && templateAnnotations.Within(r.Path)
	}) {
		return !slices.ContainsFunc(readings, isHash)
	}
	if p.IsGuarded(edit) {
		return false
	}
	if update == nil {
		return !edit.OwnGuard && !p.skippedWhenSteady(edit)
	}
	return slices.ContainsFunc(p.writes.sites, func(site *Site[Write]) bool {
		return site.Where == update.Where && slices.ContainsFunc(site.Outcomes, func(w Write) bool {
			return w.Recurrence == EveryPass && cmp.Or(w.Kind, object.KindName(edit.Kind)) == object.KindName(edit.Kind)
		})
	})
}
