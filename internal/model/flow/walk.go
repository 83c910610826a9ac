package flow

import (
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/statuskit/statuskit/internal/model/ir"
	"github.com/statuskit/statuskit/internal/model/library"
)

// A mode says how far a walk goes.
type mode uint8

const (
	exact   mode = 0
	inside  mode = 1 // also into the parts of the value
	through mode = 2 // also into the operands of a computation
	operand mode = 4 // the value itself is such an operand
)

// MaxSteps bounds one walk. Reaching it is reported: see Package.Exhausted.
var MaxSteps = 200_000

// stepsPerSummary bounds all the walks of one summary, as a multiple of MaxSteps.
const stepsPerSummary = 10

// maxNesting is how often a trail may come back to one value by another path.
// Only a recursive data structure does so without end.
const maxNesting = 3

// A trail is what happened to a value between its origin and the question.
type trail struct {
	address Path // appended to the origin, when the question is about an interior pointer
	part    Path // where in the value asked about the walk now is
	copied  bool
	derived bool
	private bool // asserted to a type of the project's own, which no informer holds
}

type step struct {
	Ref
	at ssa.Instruction
	trail
}

// A walk follows one value backwards, to its origins.
type walk struct {
	answer
	p       *Package
	mode    mode
	seen    map[step]bool
	nesting map[ssa.Value]int
	found   map[Origin]bool
	noted   map[Path]bool
	// keeps, if set, picks the parts that are worth entering.
	keeps func(Path) bool
}

func (p *Package) newWalk(mode mode) *walk {
	if last := len(p.idleWalks) - 1; last >= 0 {
		w := p.idleWalks[last]
		p.idleWalks, w.mode = p.idleWalks[:last], mode
		return w
	}
	return &walk{p: p, mode: mode, seen: map[step]bool{}, nesting: map[ssa.Value]int{}, found: map[Origin]bool{}, noted: map[Path]bool{}}
}

// maxReused is how many steps a walk may have taken to be used again. Clearing a map costs its greatest size.
const maxReused = 128

// finish returns the answer of a walk, and keeps its maps for the next one.
func (w *walk) finish() answer {
	result := w.answer
	if len(w.seen) <= maxReused {
		clear(w.seen)
		clear(w.nesting)
		clear(w.found)
		clear(w.noted)
		w.answer, w.keeps = answer{}, nil
		w.p.idleWalks = append(w.p.idleWalks, w)
	}
	return result
}

func (w *walk) entersParts(t trail) bool { return w.mode&inside != 0 || t.derived }

func (w *walk) firstVisit(s step) bool {
	if w.seen[s] || w.keeps != nil && s.part != "" && !w.keeps(s.part) {
		return false
	}
	if !w.spend(1, s.Value) {
		return false
	}
	w.seen[s] = true
	return true
}

// spend takes steps from the budget for work on v, and reports whether there were enough.
func (w *walk) spend(steps int, v ssa.Value) bool {
	if w.p.allowance -= steps; len(w.seen) < MaxSteps && w.p.allowance >= 0 {
		return true
	}
	if w.exhausted == nil && v.Parent() != nil {
		w.exhausted = ir.Outermost(v.Parent())
		w.p.NoteExhausted(w.exhausted)
	}
	return false
}

// follow finds the origins of v.path before at: first in the stores that reach
// at, then, if some way leads past them, in the definition of v.
func (w *walk) follow(v ssa.Value, path Path, at ssa.Instruction, t trail) {
	if contents, pointer := path.CutSuffix("&"); pointer && w.entersParts(t) {
		path, t.part = contents, t.part.Append("*")
		if w.mode != inside {
			t.part = ""
		}
	} else if pointer {
		reference, rest := path.SplitReference()
		path, t.address = reference, rest.Append(t.address)
	}
	ref := w.p.resolve(Ref{v, path})
	for held, ok := w.p.held(ref); ok; held, ok = w.p.held(ref) {
		ref = w.p.resolve(held)
	}
	if ref.Path.Recursive() || strings.Count(string(ref.Path), ".") >= maxNesting && ref.Path.ExceedsDepth(ref.Value.Type()) {
		w.emit(Origin{Kind: Unknown, Value: ref.Value}, t)
		return
	}
	if at != nil && (ref.Path.Indirect() || w.entersParts(t)) && w.p.stored[w.p.PlaceOf(ref.Value).Root] {
		if !w.firstVisit(step{ref, at, t}) || !w.followStores(ref, at, t) {
			return
		}
	}
	if w.nesting[ref.Value] < maxNesting && w.firstVisit(step{ref, nil, t}) {
		w.nesting[ref.Value]++
		w.followDefinition(ref.Value, ref.Path, t)
		w.nesting[ref.Value]--
	}
}

// followStores follows the stores that reach at, and reports whether the value
// can also be what it was when ref.Value was defined.
func (w *walk) followStores(ref Ref, at ssa.Instruction, t trail) bool {
	place := w.p.PlaceOf(ref.Value).Append(ref.Path)
	stores, open := w.p.reaching(ref, at, w.entersParts(t))
	for _, store := range stores {
		if rest, ok := place.Cut(store.Place); ok {
			w.intoStore(store, rest, at, t)
		} else {
			contents, pointer := place.Path.CutSuffix("&")
			part, _ := store.Place.Path.Cut(contents)
			if pointer {
				part = "*" + part
			}
			w.intoStore(store, "", store.Inner, w.enterPart(t, part))
		}
	}
	if fn := at.Parent(); open && fn != ref.Value.Parent() && len(w.p.RunSites(fn)) > 0 {
		for _, site := range w.p.RunSites(fn) {
			w.followAtClosure(ref, site, t)
		}
		return false
	}
	return open
}

// followAtClosure goes on where a closure runs. A call that both reads an
// object and takes a closure, as CreateOrUpdate does, reads first.
func (w *walk) followAtClosure(ref Ref, site ssa.Instruction, t trail) {
	place := w.p.PlaceOf(ref.Value).Append(ref.Path)
	for _, store := range w.p.effectsOf(site.Parent()).byRoot[place.Root] {
		if rest, ok := place.Cut(store.Place); ok && store.Inner == site && store.Cause == Read {
			w.intoStore(store, rest, site, t)
			return
		}
	}
	w.follow(ref.Value, ref.Path, site, t)
}

func (w *walk) intoStore(store *Store, rest Path, at ssa.Instruction, t trail) {
	if store.Value == nil {
		w.intoSources(store.sources, store.args, store.Inner, rest, t)
		return
	}
	// What is stored may be changed afterwards under its own name.
	if at.Parent() != store.Inner.Parent() || !store.Inner.Block().Dominates(at.Block()) || w.entersParts(t) && !IsReference(store.Value.Type()) {
		at = store.Inner
	}
	w.follow(store.Value, rest, at, t)
}

// IsReference reports whether a value of type t refers to memory outside itself.
func IsReference(t types.Type) bool {
	switch library.Underlying(t).(type) {
	case *types.Pointer, *types.Map, *types.Slice, *types.Interface:
		return true
	}
	return false
}

// enterPart notes that the walk goes on inside the value.
func (w *walk) enterPart(t trail, part Path) trail {
	if w.mode != inside {
		return t
	}
	for step := range part.Steps() {
		if t.part += step; step == "[]" {
			w.note(t.part)
		}
	}
	w.note(t.part)
	return t
}

func (w *walk) note(part Path) {
	if !w.noted[part] && (w.keeps == nil || w.keeps(part)) {
		w.noted[part] = true
		w.parts = append(w.parts, part)
	}
}

func (w *walk) followDefinition(v ssa.Value, path Path, t trail) {
	definition, _ := v.(ssa.Instruction)
	if assertion, ok := v.(*ssa.TypeAssert); ok {
		asserted := assertion.AssertedType
		t.private = !library.IsInterface(asserted) && !w.p.isObject(asserted) && !library.IsType(asserted, library.ToolsCache, "DeletedFinalStateUnknown")
	}
	if from, ok := w.p.selection(v); ok {
		w.follow(from.Value, from.Path.Append(path), definition, t)
		return
	}
	if call, index := ir.CallOf(v); call != nil {
		w.followCall(call, index, path, t)
		return
	}
	origin := Origin{Value: v, Path: path}
	switch v := v.(type) {
	case *ssa.Phi:
		for i, edge := range v.Edges {
			w.follow(edge, path, ir.Last(v.Block().Preds[i]), t)
		}
		return
	case *ssa.Parameter:
		if w.followClosureParameter(v, path, t) {
			return
		}
		origin.Kind = Parameter
	case *ssa.Global:
		origin.Kind = Global
	case *ssa.Const:
		origin.Kind, origin.Literal = Constant, "nil"
		if v.Value != nil {
			origin.Literal = v.Value.ExactString()
		}
	case *ssa.Alloc:
		origin.Kind = Built
		if rest, ok := path.Cut("[]"); ok {
			if backsEmptySlice(v) {
				return
			}
			origin.Path = "*" + rest
		}
		if w.p.isObject(v.Type()) {
			origin.Where = w.p.Where(v.Pos())
		}
	case *ssa.MakeClosure:
		origin.Kind = Built
		if isIterator(v.Fn.(*ssa.Function).Signature) {
			for _, captured := range v.Bindings {
				w.intoOperand(captured, "*", v, t)
			}
		}
	case *ssa.MakeMap, *ssa.MakeSlice, *ssa.MakeChan, *ssa.Function:
		origin.Kind = Built
	case *ssa.Convert:
		if types.Identical(v.Type().Underlying(), v.X.Type().Underlying()) {
			w.follow(v.X, path, v, t)
			return
		}
		origin.Kind = Computed
	case *ssa.UnOp:
		if v.Op != token.ARROW {
			origin.Kind = Computed
		}
	case *ssa.BinOp, *ssa.Index, *ssa.Extract, *ssa.Next, *ssa.Range:
		origin.Kind = Computed
	}
	w.emit(origin, t)
	if origin.Kind == Computed {
		for _, operand := range definition.Operands(nil) {
			w.intoOperand(*operand, "", definition, t)
		}
	}
}

// backsEmptySlice reports whether an array is that of "[]T{}" or of "make([]T, 0, 4)".
func backsEmptySlice(array *ssa.Alloc) bool {
	if t, ok := array.Type().(*types.Pointer).Elem().(*types.Array); ok && t.Len() == 0 {
		return true
	}
	users := *array.Referrers()
	if len(users) != 1 {
		return false
	}
	slice, ok := users[0].(*ssa.Slice)
	if !ok {
		return false
	}
	length, ok := slice.High.(*ssa.Const)
	return ok && length.Int64() == 0
}

// intoOperand goes on with something that the value was computed from.
func (w *walk) intoOperand(v ssa.Value, path Path, at ssa.Instruction, t trail) {
	if w.mode&through == 0 {
		return
	}
	// An error among the operands is being formatted.
	if call, ok := at.(*ssa.Call); ok && library.IsError(library.Unwrap(v).Type()) && library.IsString(call.Type()) {
		w.emit(Origin{Kind: ErrorText, Value: call, Where: w.p.Where(call.Pos())}, trail{derived: true})
	}
	switch {
	case !w.p.holdsData(library.Unwrap(v).Type()):
	case t.derived:
		w.follow(v, path, at, trail{derived: true})
	default:
		// Many parts of one value tend to be computed from the same operands.
		if origins := w.p.ask(question{Ref{v, path}, at, through | operand}).origins; w.spend(len(origins), v) {
			for _, origin := range origins {
				w.emit(origin, trail{})
			}
		}
	}
}

// followClosureParameter goes on at the calls of a closure in its own function.
func (w *walk) followClosureParameter(param *ssa.Parameter, path Path, t trail) bool {
	closure := param.Parent()
	calls := w.p.Callers(closure)
	if len(calls) == 0 || slices.ContainsFunc(calls, func(c ir.Call) bool { return !c.Local() }) {
		return false
	}
	if one, ok := w.p.during[closure]; ok {
		calls = []ir.Call{one}
	}
	for _, call := range calls {
		if arg := call.Arg(param); arg != nil {
			w.follow(arg, path, call.Site, t)
		}
	}
	return true
}

func (w *walk) emit(origin Origin, t trail) {
	// What is left zero has nothing to follow a pointer or an index to.
	if origin.Kind == Constant && origin.Path.Indirect() || origin.Kind == Built && origin.Path.leavesLiteral() {
		return
	}
	// Nor has a number or a text any parts. It is asked for them when it is in a list of mixed types.
	if origin.Kind == Constant && origin.Path != "" && origin.Literal != "nil" {
		return
	}
	if t.private && origin.Kind == Cache {
		origin.Kind = Unknown
	}
	origin.Path = origin.Path.Append(t.address)
	origin.Copied = origin.Copied || t.copied
	origin.Derived = origin.Derived || t.derived
	if !w.found[origin] {
		w.found[origin] = true
		w.origins = append(w.origins, origin)
	}
}
