package object

import (
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/statuskit/statuskit/internal/model/flow"
	"github.com/statuskit/statuskit/internal/model/ir"
	"github.com/statuskit/statuskit/internal/model/library"
)

// Mutations returns the edits that the package's mutate functions make to the
// live object: those passed to CreateOrUpdate or CreateOrPatch, and those that
// are made a MutateFn.
func Mutations(f *flow.Package) []Edit {
	var edits []Edit
	done := map[*ssa.Function]bool{}
	add := func(mutate, given ssa.Value) {
		for _, fn := range f.FunctionsIn(mutate) {
			if place, ok := mutated(f, fn, given); ok && !done[fn] {
				done[fn] = true
				ownGuard := given == nil && goesToImitation(f, mutate)
				for _, edit := range Edits(f, fn, place, nil) {
					edit.OwnGuard = ownGuard
					edits = append(edits, edit)
				}
			}
		}
	}
	var converted []ssa.Value
	for _, fn := range f.Functions {
		for _, block := range fn.Blocks {
			for _, instr := range block.Instrs {
				if site, ok := instr.(ssa.CallInstruction); ok && f.ClientCall(site).Mutate != nil {
					add(f.ClientCall(site).Mutate, f.ClientCall(site).Object)
				} else if conversion, ok := instr.(*ssa.ChangeType); ok && library.IsType(conversion.Type(), library.ControllerUtil, "MutateFn") {
					converted = append(converted, conversion)
				}
			}
		}
	}
	for _, mutate := range converted {
		add(mutate, nil)
	}
	return edits
}

// goesToImitation reports whether a mutate function is passed to a helper that
// sends the Update itself.
func goesToImitation(f *flow.Package, mutate ssa.Value) bool {
	return slices.ContainsFunc(f.Requests(mutate.Parent()), func(r flow.Request) bool {
		return r.Verb == library.Update && slices.Contains(*mutate.Referrers(), r.At)
	})
}

// mutated returns where a mutate function has the live object. Away from the
// call that reads it, that is the outside object that the function changes most.
func mutated(f *flow.Package, fn *ssa.Function, given ssa.Value) (live flow.Place, ok bool) {
	if given != nil && given.Parent() != nil && fn.Parent() != nil && ir.Outermost(given.Parent()) == ir.Outermost(fn) {
		return f.PlaceOf(given), true
	}
	changes := map[flow.Place]int{}
	for _, store := range f.Stores(fn) {
		part, inObject := PartOf(f, store.Target.Value, store.Target.Path)
		path, cut := store.Place.Path.CutSuffix(part.Path)
		if !inObject || !cut || store.Cause != flow.Assigned || part.Path.Within(flow.Status) || store.Place.Root.Parent() == fn && fn.Parent() != nil {
			continue
		}
		place := flow.Place{Root: store.Place.Root, Path: path}
		if changes[place]++; changes[place] > changes[live] {
			live = place
		}
	}
	return live, live.Root != nil
}

// Offered returns the edits that an exported function makes to the objects that it
// is given. A mutate function in another package may call it.
func Offered(f *flow.Package, fn *ssa.Function) []Edit {
	s := search{f: f, seen: map[visit]bool{}, shallow: true}
	for _, param := range fn.Params {
		if isOffered(f, param) {
			s.enter(fn, frame{place: flow.Place{Root: param}, part: Part{Path: flow.Whole}}, nil, nil)
		}
	}
	return s.edits
}

func isOffered(f *flow.Package, param *ssa.Parameter) bool {
	return len(f.ExportedAs(param.Parent())) > 0 && Is(param.Type()) && !library.IsType(param.Type(), library.MetaV1, "ObjectMeta")
}

// Dispatched reports whether an edit may be made by just some implementations of an interface.
func (e Edit) Dispatched() bool {
	site, ok := e.Store.At.(ssa.CallInstruction)
	return ok && site.Common().IsInvoke() && !e.Store.Certain
}

// Speculative reports whether the implementation that makes an edit may be
// another than the one called. In a list of them, each has its turn.
func (e Edit) Speculative(f *flow.Package) bool {
	return e.Dispatched() && !strings.Contains(string(f.PlaceOf(e.Store.At.(ssa.CallInstruction).Common().Value).Path), "[]")
}
