package object

import (
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/statuskit/statuskit/internal/model/flow"
	"github.com/statuskit/statuskit/internal/model/ir"
)

// An Edit is an assignment to a part of an object.
type Edit struct {
	Part
	// Store is in the function that has the assignment or, if that is in
	// another package, the call.
	Store *flow.Store
	// OwnGuard marks a mutation that goes to a project's own imitation of
	// CreateOrUpdate, which may compare in its own way.
	OwnGuard bool

	frames []frame // of the functions on the way to the store, outermost first
}

// Contains reports whether an origin is a part of the edited object, as a function on the way is given it.
func (e Edit) Contains(o flow.Origin) bool {
	return slices.ContainsFunc(e.frames, func(fr frame) bool { return flow.Place{Root: o.Value, Path: o.Path}.Within(fr.place) })
}

// Supplied reports whether the object is a parameter of the outermost function.
func (e Edit) Supplied() bool {
	_, ok := e.frames[0].place.Root.(*ssa.Parameter)
	return ok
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
	// shallow keeps the search out of the functions that have Offered edits of their own.
	shallow bool
}

// locate returns the part of the object that lies at a place of the frame's function.
func (fr frame) locate(place flow.Place, named ssa.Value) (Part, bool) {
	rest, ok := place.Cut(fr.place.Append("*"))
	part := Part{fr.part.Kind, fr.part.Path + rest}
	if ok && part.Kind == nil {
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
			s.edits = append(s.edits, Edit{Part: part, Store: store, frames: append(outer, fr)})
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
			if call.Body == nil || i >= len(call.Body.Params) {
				break
			}
			// The argument points into the object, or at something that holds it.
			inner := frame{place: flow.Place{Root: call.Body.Params[i]}}
			if inner.part, ok = fr.locate(s.f.PlaceAt(arg, "*"), arg); !ok {
				inner.part = fr.part
				inner.place.Path, ok = fr.place.Cut(s.f.PlaceOf(arg))
			}
			if s.shallow && inner.place.Path == "" && isOffered(s.f, call.Body.Params[i]) {
				continue
			}
			if ok && !inner.place.Path.ExceedsDepth(inner.place.Root.Type()) {
				found = true
				s.enter(call.Body, inner, append(outer, fr), nil)
			}
		}
	}
	return found
}

// enterMaker goes into the function that returned the object.
func (s *search) enterMaker(fr frame, outer []frame) {
	site, index := ir.CallOf(fr.place.Root)
	if site == nil || fr.place.Path != "" {
		return
	}
	fr.site = site
	for _, call := range s.f.Callees(site) {
		if call.Body == nil {
			continue
		}
		for _, ret := range s.f.Exits(call.Body) {
			s.enter(call.Body, frame{place: s.f.PlaceOf(ir.Returned(ret, index)), part: fr.part}, append(outer, fr), ret)
		}
	}
}

// Later returns what is assigned inside the part afterwards, by its path from the part.
func (e Edit) Later(f *flow.Package) []Refinement {
	var refinements []Refinement
	for _, fr := range e.frames {
		for _, later := range f.Stores(fr.site.Parent()) {
			if later.Place.Root != fr.place.Root || later.Cause != flow.Assigned || later.At == fr.site {
				continue
			}
			inner, inObject := fr.locate(later.Place, later.Target.Value)
			if rest, ok := inner.Path.Cut(e.Path); ok && inObject && f.Reaches(fr.site, later.At) {
				refinements = append(refinements, Refinement{rest, later})
			}
		}
	}
	return refinements
}

// Sites returns the calls that lead to the edit, and then its own instruction.
func (e Edit) Sites() []ssa.Instruction {
	sites := make([]ssa.Instruction, len(e.frames))
	for i, fr := range e.frames {
		sites[i] = fr.site
	}
	return sites
}

// Via returns the calls that lead to the store's function.
func (e Edit) Via() []ssa.Instruction { return e.Sites()[:len(e.frames)-1] }
