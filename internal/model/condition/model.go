// Package condition is what the rules on conditions share. It recognises
// conditions by their shape, and describes what each function does with them as
// a list of effects: which type it sets to which status, removes or looks up.
//
// Effects start at assignments, comparisons and the library calls of the tables.
// They are handed up to callers with parameters replaced by arguments, and to
// other packages in facts. That is how a project's own setters, finders and
// constructors are learnt.
package condition

import (
	"fmt"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/statuskit/statuskit/internal/model/directive"
	"github.com/statuskit/statuskit/internal/model/flow"
	"github.com/statuskit/statuskit/internal/model/ir"
	"github.com/statuskit/statuskit/internal/model/library"
	"github.com/statuskit/statuskit/internal/model/pathcond"
	"github.com/statuskit/statuskit/internal/model/schema"
)

// A Model answers questions about the conditions of one package.
type Model struct {
	conds   *pathcond.Package
	schema  schema.Schema
	flow    *flow.Package
	ignores []directive.Ignore

	shapes    map[*types.Named]*Shape
	summaries ir.Summaries[Summary]
	uses      map[*ssa.Function][]Use
	usesAt    map[ssa.Instruction][]Use
	examined  map[ssa.Value]Field
	guards    map[*ssa.BasicBlock]Field
	states    map[*ssa.BasicBlock]*state
}

// A Summary is what a function does with conditions.
type Summary struct {
	Effects []Effect
	// Compares has the fields that the function or a callee compares.
	Compares Field
	// Finds is set if the function returns a pointer to a condition or nil.
	Finds Finder
	// ReturnsList means that the function's work is in the list that it returns.
	ReturnsList bool
	// Derefs and NilTests have the condition parameters that the function
	// follows with no test for nil, and those that it tests.
	Derefs, NilTests []int
	// Prints has the clocks, JSON and times in the text that the function returns.
	Prints Values
}

func (s *Summary) empty() bool {
	return len(s.Effects)+len(s.Prints)+len(s.Derefs)+len(s.NilTests) == 0 && s.Compares == 0 && s.Finds == 0
}

// New sums up the functions of a package, given the summaries of those that it imports.
func New(f *flow.Package, conds *pathcond.Package, markers schema.Schema, ignores []directive.Ignore, imported func(*types.Func) []*Summary) *Model {
	m := &Model{
		flow:      f,
		conds:     conds,
		schema:    markers,
		ignores:   ignores,
		summaries: ir.NewSummaries(imported),
		shapes:    map[*types.Named]*Shape{},
		uses:      map[*ssa.Function][]Use{},
		usesAt:    map[ssa.Instruction][]Use{},
	}
	m.summaries.Solve(f.Package, f.Declared(), ir.Problem[Summary]{Needs: m.needs, Summarize: m.summarize, Claims: (*Summary).claims})
	return m
}

// needs includes predicates that are only passed on, as to slices.IndexFunc.
func (m *Model) needs(fn *ssa.Function) []*ssa.Function {
	var needed []*ssa.Function
	for _, part := range ir.WithClosures(fn) {
		for _, used := range m.flow.Dependencies(part) {
			if used.Parent() == nil {
				needed = append(needed, used)
			}
		}
	}
	return needed
}

func (s *Summary) claims() []string {
	claims := []string{fmt.Sprint(s.Compares, s.Finds, s.ReturnsList, s.Derefs, s.NilTests)}
	for _, e := range s.Effects {
		claims = append(claims, e.key())
	}
	for _, printed := range s.Prints {
		claims = append(claims, fmt.Sprint(printed))
	}
	return claims
}

// Export returns the summary of a function for other packages, or nil if it is
// empty. The hazards of a function on a reconcile path are judged here.
func (m *Model) Export(fn *ssa.Function) *Summary {
	fact := *m.summaries.Of(fn)
	if fact.empty() {
		return nil
	}
	// A patch helper only takes its caller's conditions to the server.
	fact.Effects = slices.DeleteFunc(slices.Clone(fact.Effects), func(e Effect) bool {
		return library.WritesCarefully(m.flow.Types.Path()) && !e.Type.Known() && (!e.Type.Open() || e.Type.Any(flow.Unknown))
	})
	for i := range fact.Effects {
		fact.Effects[i].entry = nil // it would keep the SSA form alive
		if m.flow.OnReconcilePath(fn) || m.needsNoCaller(fn, fact.Effects[i]) {
			fact.Effects[i].Traits &^= hazards
		}
	}
	return &fact
}

// Uses returns the uses in a declared function and its closures.
func (m *Model) Uses(fn *ssa.Function) []Use { return m.uses[ir.Outermost(fn)] }

// UsesAt returns the uses of one instruction.
func (m *Model) UsesAt(instr ssa.Instruction) []Use { return m.usesAt[instr] }

// All returns the package's uses in source order, less the inherited ones.
func (m *Model) All() []Use {
	var all []Use
	for _, fn := range m.flow.Functions {
		for _, use := range m.uses[fn] {
			if !use.Inherited {
				all = append(all, use)
			}
		}
	}
	return all
}

// Unguarded returns the hazards with one of the traits that a controller runs
// on a stored list with no guard anywhere on the way.
func (m *Model) Unguarded(traits Trait) []Use {
	var found []Use
	for _, fn := range m.flow.Functions {
		for _, use := range m.uses[fn] {
			if use.Is(traits) && (m.startsPath(use.At.Parent()) || m.needsNoCaller(fn, use.Effect)) {
				found = append(found, use)
			}
		}
	}
	return found
}

// needsNoCaller reports whether a hazard is a fault whoever calls fn: it is that of a general
// setter, or fn reads the object, appends and writes the status itself.
func (m *Model) needsNoCaller(fn *ssa.Function, e Effect) bool {
	if len(m.flow.Callers(fn)) > 0 {
		return false
	}
	isStatus := func(r flow.Request) bool { return r.Status }
	return e.stampsAlone() || e.Is(Appends) && !e.List.Open() && !m.flow.RunsOnce(fn) && slices.ContainsFunc(m.flow.Requests(fn), isStatus)
}

// startsPath reports whether fn is on a reconcile path that no caller explains.
func (m *Model) startsPath(fn *ssa.Function) bool {
	if m.flow.IsController(fn) {
		return true
	}
	if fn.Parent() != nil {
		return m.flow.OnReconcilePath(fn) && m.startsPath(fn.Parent())
	}
	return m.flow.OnReconcilePath(fn) && len(m.flow.Callers(fn)) == 0
}

// Callee returns the summary of what a call runs, which is empty if there is none.
func (m *Model) Callee(site ssa.CallInstruction) *Summary {
	if helper, ok := library.ConditionHelperOf(library.Callee(site.Common())); ok {
		return helperSummary(helper)
	}
	for _, call := range m.flow.Callees(site) {
		for _, s := range m.summaries.At(call) {
			if !s.empty() {
				return s
			}
		}
	}
	return &Summary{}
}

// summarize sums up a declared function with its closures.
func (m *Model) summarize(fn *ssa.Function) *Summary {
	// What was learnt of its tests rests on earlier summaries.
	m.examined, m.guards, m.states = map[ssa.Value]Field{}, map[*ssa.BasicBlock]Field{}, map[*ssa.BasicBlock]*state{}
	for _, use := range m.uses[fn] {
		delete(m.usesAt, use.At)
	}
	b := &body{Model: m, fn: fn, deletions: map[*ssa.Function]ssa.Instruction{}}
	b.collect(fn)
	m.index(b.uses) // settling asks which calls are look-ups
	b.settle()
	m.index(b.uses)

	s := &Summary{Compares: b.compares}
	m.uses[fn] = b.uses
	for _, use := range b.uses {
		s.Effects = append(s.Effects, handedUp(use.Effect))
	}
	s.Effects = condense(s.Effects)
	b.describeResult(s)
	b.describePointers(s)
	b.describeText(s)
	return s
}

func (m *Model) index(uses []Use) {
	for _, use := range uses {
		delete(m.usesAt, use.At)
	}
	for _, use := range uses {
		m.usesAt[use.At] = append(m.usesAt[use.At], use)
	}
}

// handedUp drops from an effect what callers have no use for.
func handedUp(e Effect) Effect {
	for _, r := range e.readers() {
		var kept Values
		for _, v := range *r.values {
			if v.Kind != flow.Parameter && r.field != 0 {
				v.Callee = true
				if r.field.Has(Reason | Message | Generation) {
					v = Value{Kind: flow.Unknown, Callee: true}
				} else if !e.Is(hazards) {
					v.Where = ""
				}
			}
			kept = kept.with(v)
		}
		*r.values = kept
	}
	if e.Op != Set && e.Op != Replace {
		e.List = nil
	}
	return e
}

// maxEffects is how many effects a summary spells out before it widens them,
// which keeps the work linear in the depth of calls.
const maxEffects = 64

// condense drops repeated effects. Past maxEffects, one that leaves nothing for
// a caller to fill in or guard keeps only its operation.
func condense(effects []Effect) []Effect {
	var kept []Effect
	seen := map[string]bool{}
	for _, e := range effects {
		if len(kept) >= maxEffects && !e.Is(hazards) && !e.Type.Open() && !e.Status.Open() && !e.Reason.Open() {
			e = Effect{Op: e.Op, Type: unknown, Status: unknown, Where: e.Where, entry: e.entry}
		}
		if key := e.key(); !seen[key] {
			seen[key] = true
			kept = append(kept, e)
		}
	}
	return kept
}
