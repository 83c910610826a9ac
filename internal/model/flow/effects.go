package flow

import (
	"cmp"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/statuskit/statuskit/internal/model/ir"
	"github.com/statuskit/statuskit/internal/model/library"
)

// A Cause is what makes a store.
type Cause uint8

// The causes.
const (
	Assigned  Cause = iota // an assignment, a setter or a delete
	Read                   // controller-runtime decodes a read into the object
	Responded              // ...or the response to a write
	Escaped                // the object goes to a call that cannot be followed
)

// A Store is a change to memory that a function makes, itself or through a
// callee or a closure.
type Store struct {
	At     ssa.Instruction // where it happens in the function
	Inner  ssa.Instruction // the same as At, or the instruction inside a closure
	Target Ref             // as named at Inner
	Place  Place
	Value  ssa.Value // nil if a callee assigns it: see Package.Assigned
	Cause  Cause
	// Key is the constant key into a map, if there is just one.
	Key string
	// Certain means that it always happens when At succeeds.
	Certain bool
	// Overwritten means that the callee replaces it again before it returns.
	Overwritten bool

	// within is the end of Target.Path that leads into the assigned value, where
	// the store only describes a part of what a callee assigned.
	within  Path
	where   ir.Line // empty if it is Inner's position
	sources []source
	callee  *Summary
	args    []ssa.Value
	order   int // its index in effects.stores
}

// Direct reports whether the function makes the store itself or through a
// library call, and not through a callee or closure with a body of its own.
func (s *Store) Direct() bool { return s.where == "" && s.At == s.Inner }

// Nested reports whether the store only describes a part of a value that a
// callee assigned whole, for which there is a store too.
func (s *Store) Nested() bool { return s.within != "" }

// hasParts reports whether the store assigns a value with parts that are no stores of their own.
func (s *Store) hasParts() bool {
	if s.Value == nil {
		return s.callee == nil
	}
	_, basic := s.Value.Type().Underlying().(*types.Basic)
	return !basic
}

// A Request is a write to the API server that a function sends, itself or
// through a callee that it passes the object to.
type Request struct {
	Verb    library.Verb
	Status  bool
	DryRun  bool
	InPlace bool
	// Copied means that a callee sends a deep copy of the object.
	Copied bool
	// Refreshed means that a callee may read its resourceVersion anew first.
	Refreshed bool
	// OwnBase means that a callee patches from a copy that it takes, so what was changed before is on both sides.
	OwnBase bool
	// Direct means that At is the client call itself.
	Direct bool
	At     ssa.Instruction
	Inner  ssa.Instruction // the same as At, or the instruction inside a closure
	Object Ref             // as named at Inner; no Value for a request by name
	Base   Ref             // what a patch is the difference from; no Value if that is out of view
	Where  ir.Line         // the line of the client call
}

type effects struct {
	stores     []*Store               // by position, then shorter paths first
	byRoot     map[ssa.Value][]*Store // by path
	scans      map[scope]*scan
	requests   []Request
	requestsAt map[ssa.Instruction][]Request
	writes     Writes
}

// Stores returns the stores of a function, in the order of its blocks.
func (p *Package) Stores(fn *ssa.Function) []*Store { return p.effectsOf(fn).stores }

// Requests returns the writes of a function, in the order of its blocks.
func (p *Package) Requests(fn *ssa.Function) []Request { return p.effectsOf(fn).requests }

// RequestsAt returns the writes of one instruction.
func (p *Package) RequestsAt(instr ssa.Instruction) []Request {
	return p.effectsOf(instr.Parent()).requestsAt[instr]
}

// IsCreation reports whether an origin is the response to a Create.
func (p *Package) IsCreation(o Origin) bool {
	call, ok := o.Value.(*ssa.Call)
	if !ok || o.Kind != Response {
		return false
	}
	requests := p.RequestsAt(call)
	return len(requests) > 0 && !slices.ContainsFunc(requests, func(r Request) bool { return r.Verb != library.Create })
}

// WhereStored returns the line of the assignment behind a store.
func (p *Package) WhereStored(s *Store) ir.Line {
	if s.where != "" {
		return s.where
	}
	return p.Where(ir.Pos(s.Inner))
}

func (p *Package) effectsOf(fn *ssa.Function) *effects {
	if e, ok := p.effects[fn]; ok {
		return e
	}
	e := &effects{byRoot: map[ssa.Value][]*Store{}, scans: map[scope]*scan{}}
	p.effects[fn] = e
	for _, block := range fn.Blocks {
		for _, instr := range block.Instrs {
			first := len(e.stores)
			p.addOwnEffects(e, instr)
			e.writes |= p.Sent(instr)
			for _, closure := range p.ClosuresRun(instr) {
				p.addClosureEffects(e, instr, closure)
			}
			slices.SortStableFunc(e.stores[first:], func(a, b *Store) int { return cmp.Compare(len(a.Place.Path), len(b.Place.Path)) })
		}
	}
	e.requestsAt = map[ssa.Instruction][]Request{}
	for _, request := range e.requests {
		e.requestsAt[request.At] = append(e.requestsAt[request.At], request)
	}
	for i, store := range e.stores {
		store.order = i
		e.byRoot[store.Place.Root] = append(e.byRoot[store.Place.Root], store)
		p.stored[store.Place.Root] = true
	}
	for _, stores := range e.byRoot {
		slices.SortStableFunc(stores, func(a, b *Store) int { return cmp.Compare(a.Place.Path, b.Place.Path) })
	}
	return e
}

func (p *Package) addStore(e *effects, at ssa.Instruction, store Store) {
	store.At, store.Inner = at, at
	store.Place = p.PlaceAt(store.Target.Value, store.Target.Path)
	if _, field := store.Target.Value.(*ssa.FieldAddr); field && store.Value != nil {
		store.Place = p.holderPlace(store.Target.Value, store.Target.Path) // it may be what fills a final field
	}
	e.stores = append(e.stores, &store)
}

func (p *Package) addOwnEffects(e *effects, instr ssa.Instruction) {
	switch instr := instr.(type) {
	case *ssa.Store:
		if variable, ok := instr.Addr.(*ssa.Alloc); !ok || p.SoleStore(variable) == nil {
			p.addStore(e, instr, Store{Target: Ref{instr.Addr, "*"}, Value: instr.Val, Certain: true})
		}
	case *ssa.MapUpdate:
		p.addStore(e, instr, Store{Target: Ref{instr.Map, "[]"}, Value: instr.Value, Key: constantKey(instr.Key)})
	case ssa.CallInstruction:
		p.addCallEffects(e, instr)
	}
}

func (p *Package) addCallEffects(e *effects, site ssa.CallInstruction) {
	args := library.Args(site.Common())
	if builtin, ok := site.Common().Value.(*ssa.Builtin); ok {
		switch builtin.Name() {
		case "delete":
			p.addStore(e, site, Store{Target: Ref{args[0], "[]"}, Key: constantKey(args[1])})
		case "clear":
			p.addStore(e, site, Store{Target: Ref{args[0], "[]"}})
		case "append":
			if shortened := shortenedSlice(args[0]); shortened != nil {
				p.addStore(e, site, Store{Target: Ref{shortened, "[]"}})
			}
		case "copy":
			p.addStore(e, site, Store{Target: Ref{args[0], "[]"}, args: args, sources: []source{{Kind: Parameter, Param: 1, Path: "[]"}}})
		}
		return
	}
	if call := p.ClientCall(site); call.Verb != library.None && !call.Verb.Reads() {
		e.requests = append(e.requests, Request{
			Verb: call.Verb, Status: call.Status, DryRun: call.DryRun, InPlace: call.InPlace, Direct: true,
			At: site, Inner: site, Object: Ref{Value: call.Object}, Base: Ref{call.Patch, library.PatchBase}, Where: p.Where(site.Pos()),
		})
	}
	_, immediate := site.(*ssa.Call)
	uses := p.summariesAt(site)
	for _, use := range uses {
		for _, s := range use.Stores {
			if s.Param < len(use.args) {
				p.addStore(e, site, Store{
					Target: Ref{use.args[s.Param], s.Path}, Cause: s.Cause, Key: s.Key, Overwritten: s.Overwritten,
					Certain: s.Certain && immediate && len(uses) == 1, within: s.Within, where: s.Where, sources: s.Sources, callee: use.Summary, args: use.args,
				})
			}
		}
		for _, r := range use.Requests {
			if r.Param < len(use.args) {
				object := Ref{use.args[r.Param], r.Path}
				if held, ok := p.held(p.resolve(object)); ok {
					object = held
				}
				var base Ref
				if 0 <= r.BaseParam && r.BaseParam < len(use.args) {
					base = Ref{use.args[r.BaseParam], r.BasePath}
				}
				e.requests = append(e.requests, Request{
					Verb: r.Verb, Status: r.Status, DryRun: r.DryRun, InPlace: r.InPlace, Copied: r.Copied, Refreshed: r.Refreshed, OwnBase: r.OwnBase,
					At: site, Inner: site, Object: object, Base: base, Where: r.Where,
				})
			}
		}
	}
	if p.unresolved(site) {
		for _, arg := range args {
			if IsReference(arg.Type()) && p.isObject(library.Unwrap(arg).Type()) {
				p.addStore(e, site, Store{Target: Ref{arg, Whole}, Cause: Escaped, sources: []source{{Kind: Unknown}}})
			}
		}
	}
}

func constantKey(key ssa.Value) string {
	text, _ := library.StringConstant(key)
	return text
}

// shortenedSlice returns the s[:n] that is appended to, at once or in a loop,
// which overwrites the elements of s beyond n.
func shortenedSlice(v ssa.Value) ssa.Value {
	candidates := []ssa.Value{v}
	if loop, ok := v.(*ssa.Phi); ok {
		candidates = loop.Edges
	}
	for _, candidate := range candidates {
		if slice, ok := candidate.(*ssa.Slice); ok && slice.High != nil && slice.Max == nil {
			if _, made := slice.X.(*ssa.Alloc); !made {
				return slice
			}
		}
	}
	return nil
}

// addClosureEffects repeats, where a closure runs, what it does to the world
// outside it.
func (p *Package) addClosureEffects(e *effects, site ssa.Instruction, closure *ssa.Function) {
	inner := p.effectsOf(closure)
	fates := p.fatesOf(closure)
	for _, store := range inner.stores {
		switch store.Place.Root.(type) {
		case *ssa.Alloc, *ssa.MakeMap, *ssa.MakeSlice:
			if store.Place.Root.Parent() == closure {
				continue
			}
		}
		lifted := *store
		lifted.At, lifted.Certain, lifted.Overwritten = site, fates[store].certain && p.alwaysRuns(site), !fates[store].lasts
		e.stores = append(e.stores, &lifted)
	}
	for _, request := range inner.requests {
		request.At, request.Direct = site, false
		e.requests = append(e.requests, request)
	}
}

// alwaysRuns reports whether a closure has run at least once after site.
func (p *Package) alwaysRuns(site ssa.Instruction) bool {
	call, ok := site.(*ssa.Call)
	if !ok {
		return false
	}
	_, called := p.Invoked(call).(*ssa.MakeClosure)
	_, retried := library.RetryOf(&call.Call)
	return called || retried || library.Polls(&call.Call)
}

// A fate says what has become of a store when its function returns.
type fate struct {
	lasts   bool // its value may still be there
	certain bool // and nothing older is
}

func (p *Package) fatesOf(fn *ssa.Function) map[*Store]fate {
	var exits []ssa.Instruction
	for _, ret := range p.Exits(fn) {
		exits = append(exits, ret)
	}
	e := p.effectsOf(fn)
	byPlace := map[Place][]*Store{}
	for _, store := range e.stores {
		if !store.Overwritten {
			byPlace[store.Place] = append(byPlace[store.Place], store)
		}
	}
	fates := map[*Store]fate{}
	for place, own := range byPlace {
		if variable, ok := place.Root.(*ssa.Alloc); ok && variable.Parent() == fn {
			for _, store := range own {
				fates[store] = fate{lasts: true}
			}
			continue
		}
		lasting, open := p.scanOf(fn, scope{place: place}).back(nil, exits...)
		certain := !open && !slices.ContainsFunc(lasting, func(s *Store) bool { return s.Place != place })
		for _, store := range lasting {
			if store.Place == place {
				fates[store] = fate{lasts: true, certain: certain}
			}
		}
	}
	return fates
}
