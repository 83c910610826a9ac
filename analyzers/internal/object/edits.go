package object

import (
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/statuskit/statuskit/analyzers/internal/flow"
	"github.com/statuskit/statuskit/analyzers/internal/library"
)

// An Edit is an assignment to a part of an object.
type Edit struct {
	Part
	// Store is in the function that has the assignment or, if that is in
	// another package, the call.
	Store *flow.Store
	// Via has the calls that lead to the store's function, outermost first.
	Via []ssa.Instruction
	// Roots has the object's root in each function on the way.
	Roots []ssa.Value
	// Later has what is assigned inside the part afterwards, by its path from the part.
	Later []Refinement
}

// A Refinement is an assignment inside a part that an Edit assigned whole.
type Refinement struct {
	Path  flow.Path
	Store *flow.Store
}

// A frame is one function's view of the object.
type frame struct {
	place flow.Place // a pointer into the object
	part  Part       // what it points at
	site  ssa.Instruction
}

// Edits returns the assignments that fn and its callees make to the object that
// the pointer at place refers to. If until is not nil, they are those that can
// come before it.
func Edits(f *flow.Package, fn *ssa.Function, place flow.Place, until ssa.Instruction) []Edit {
	s := search{f: f, seen: map[visit]bool{}}
	s.enter(fn, frame{place: place, part: Part{Path: flow.Whole}}, nil, until)
	return s.edits
}

type visit struct {
	fn    *ssa.Function
	place flow.Place
}

type search struct {
	f     *flow.Package
	seen  map[visit]bool
	edits []Edit
}

// locate returns the part of the object that lies at a place of the frame's function.
func (fr frame) locate(place flow.Place, named ssa.Value) (Part, bool) {
	rest, ok := place.Cut(fr.place.Append("*"))
	part := Part{fr.part.Kind, fr.part.Path + rest}
	if part.Kind == nil {
		part.Kind = KindOf(named)
	}
	return part, ok
}

func (s *search) enter(fn *ssa.Function, fr frame, outer []frame, until ssa.Instruction) {
	if s.seen[visit{fn, fr.place}] {
		return
	}
	s.seen[visit{fn, fr.place}] = true
	outer = slices.Clip(outer)
	reads := slices.DeleteFunc(slices.Clone(s.f.Stores(fn)), func(store *flow.Store) bool {
		return store.Cause != flow.Read || store.Place != fr.place.Append(flow.Whole) || store.At != store.Inner
	})
	entered := map[ssa.Instruction]bool{}
	for _, store := range s.f.Stores(fn) {
		part, ok := fr.locate(store.Place, store.Target.Value)
		if !ok || store.Cause != flow.Assigned || store.Overwritten || until != nil && !s.f.Reaches(store.At, until) || s.readOver(store.At, reads, until) {
			continue
		}
		fr.site = store.At
		if _, done := entered[store.At]; !done {
			entered[store.At] = s.enterCallees(store, fr, outer)
		}
		if !entered[store.At] {
			s.add(store, part, append(outer, fr))
		}
	}
	if len(reads) == 0 {
		s.enterMaker(fr, outer)
	}
}

// readOver reports whether the object is read anew after instr, on the way to until.
func (s *search) readOver(instr ssa.Instruction, reads []*flow.Store, until ssa.Instruction) bool {
	return slices.ContainsFunc(reads, func(read *flow.Store) bool {
		return s.f.Reaches(instr, read.At) && !s.f.Dominates(read.At, instr) && (until == nil || s.f.Reaches(read.At, until))
	})
}

// enterCallees goes into the closure or the functions of this package that make
// a store, and reports whether there are any.
func (s *search) enterCallees(store *flow.Store, fr frame, outer []frame) bool {
	if store.At != store.Inner {
		closure := store.Inner.Parent()
		for closure.Parent() != store.At.Parent() {
			closure = closure.Parent()
		}
		s.enter(closure, fr, append(outer, fr), nil)
		return true
	}
	site, ok := store.At.(ssa.CallInstruction)
	if !ok || store.Direct() {
		return false
	}
	found := false
	for _, call := range s.f.Callees(site) {
		for i, arg := range call.Args {
			if part, ok := fr.locate(s.f.PlaceAt(arg, "*"), arg); ok && call.Body != nil && i < len(call.Body.Params) {
				found = true
				s.enter(call.Body, frame{place: flow.Place{Root: call.Body.Params[i]}, part: part}, append(outer, fr), nil)
			}
		}
	}
	return found
}

// enterMaker goes into the function that returned the object.
func (s *search) enterMaker(fr frame, outer []frame) {
	site, index := flow.CallOf(fr.place.Root)
	if site == nil || fr.place.Path != "" {
		return
	}
	fr.site = site
	for _, call := range s.f.Callees(site) {
		if call.Body == nil {
			continue
		}
		for _, ret := range s.f.Exits(call.Body) {
			s.enter(call.Body, frame{place: s.f.PlaceOf(flow.Returned(ret, index)), part: fr.part}, append(outer, fr), ret)
		}
	}
}

func (s *search) add(store *flow.Store, part Part, frames []frame) {
	edit := Edit{Part: part, Store: store}
	for _, fr := range frames {
		edit.Roots = append(edit.Roots, fr.place.Root)
		if fr.site != store.At {
			edit.Via = append(edit.Via, fr.site)
		}
		for _, later := range s.f.Stores(fr.site.Parent()) {
			inner, ok := fr.locate(later.Place, later.Target.Value)
			if !ok || later.Cause != flow.Assigned || later.At == fr.site || !s.f.Reaches(fr.site, later.At) {
				continue
			}
			if rest, ok := inner.Path.Cut(part.Path); ok {
				edit.Later = append(edit.Later, Refinement{rest, later})
			}
		}
	}
	s.edits = append(s.edits, edit)
}

// Mutations returns the edits that the package's mutate functions make to the
// live object: those passed to CreateOrUpdate or CreateOrPatch, and those
// returned as a MutateFn.
func Mutations(f *flow.Package) []Edit {
	var edits []Edit
	done := map[*ssa.Function]bool{}
	add := func(mutate ssa.Value, given ssa.Value) {
		for _, fn := range f.FunctionsIn(mutate) {
			if !done[fn] {
				done[fn] = true
				if place, ok := mutated(f, fn, given); ok {
					edits = append(edits, Edits(f, fn, place, nil)...)
				}
			}
		}
	}
	for _, fn := range f.Functions {
		for _, site := range f.Calls(fn) {
			if call := f.ClientCall(site); call.Mutate != nil {
				add(call.Mutate, call.Object)
			}
		}
		if results := fn.Signature.Results(); results.Len() > 0 && isMutateFn(results.At(0).Type()) {
			for _, ret := range f.Exits(fn) {
				add(flow.Returned(ret, 0), nil)
			}
		}
	}
	return edits
}

func isMutateFn(t types.Type) bool { return library.IsType(t, library.ControllerUtil, "MutateFn") }

// mutated returns where a mutate function has the live object. Away from the
// call that reads it, that is the outside object that the function changes most.
func mutated(f *flow.Package, fn *ssa.Function, given ssa.Value) (live flow.Place, ok bool) {
	changes := map[ssa.Value]int{}
	for _, store := range f.Stores(fn) {
		if given != nil && store.Place.Within(f.PlaceAt(given, flow.Whole)) {
			return f.PlaceOf(given), true
		}
		if root := store.Place.Root; root.Parent() != fn && Is(root.Type()) && store.Cause == flow.Assigned {
			if changes[root]++; changes[root] > changes[live.Root] {
				live.Root = root
			}
		}
	}
	return live, live.Root != nil && (given == nil || given.Parent() != fn.Parent())
}
