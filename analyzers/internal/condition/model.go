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
	"reflect"
	"slices"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/ssa"

	"github.com/statuskit/statuskit/analyzers/internal/directive"
	"github.com/statuskit/statuskit/analyzers/internal/flow"
	"github.com/statuskit/statuskit/analyzers/internal/ir"
	"github.com/statuskit/statuskit/analyzers/internal/library"
	"github.com/statuskit/statuskit/analyzers/internal/rule"
)

// Analyzer yields a *Model, which is nil for a package that is not examined.
var Analyzer = &analysis.Analyzer{
	Name:       "statusconditions",
	Doc:        "learn what the functions of a package do with conditions",
	Run:        run,
	Requires:   []*analysis.Analyzer{flow.Analyzer, directive.Analyzer},
	ResultType: reflect.TypeFor[*Model](),
	FactTypes:  []analysis.Fact{new(Summary), new(Limits)},
}

// Rule is rule.New for a rule that works on the model.
func Rule(name, doc string, run func(*rule.Pass, *Model)) *analysis.Analyzer {
	return rule.Needs(rule.New(name, doc, func(pass *rule.Pass) {
		if !pass.SupportsTests() {
			run(pass, pass.ResultOf[Analyzer].(*Model))
		}
	}), Analyzer)
}

// A Model answers questions about the conditions of one package. It is guarded
// by the lock of the flow.Package.
type Model struct {
	pass    *analysis.Pass
	flow    *flow.Package
	ignores []directive.Ignore

	shapes    map[*types.Named]*Shape
	summaries map[*ssa.Function]*Summary
	imported  map[*types.Func]*Summary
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

// AFact makes a Summary an analysis.Fact.
func (*Summary) AFact() {}

func (s *Summary) empty() bool {
	return len(s.Effects)+len(s.Prints)+len(s.Derefs)+len(s.NilTests) == 0 && s.Compares == 0 && s.Finds == 0
}

func run(pass *analysis.Pass) (any, error) {
	p := pass.ResultOf[flow.Analyzer].(*flow.Package)
	if p == nil {
		return (*Model)(nil), nil
	}
	p.Lock()
	defer p.Unlock()
	m := &Model{
		pass:      pass,
		flow:      p,
		ignores:   pass.ResultOf[directive.Analyzer].(*directive.Ignores).Own,
		shapes:    map[*types.Named]*Shape{},
		summaries: map[*ssa.Function]*Summary{},
		imported:  map[*types.Func]*Summary{},
		uses:      map[*ssa.Function][]Use{},
		usesAt:    map[ssa.Instruction][]Use{},
		examined:  map[ssa.Value]Field{},
		guards:    map[*ssa.BasicBlock]Field{},
		states:    map[*ssa.BasicBlock]*state{},
	}
	m.exportMarkers()
	facts := map[*types.Func]*Summary{}
	for _, fn := range p.Functions {
		if fn.Parent() != nil || m.summaryOf(fn).empty() {
			continue
		}
		for _, name := range p.ExportedAs(fn) {
			if fact := m.factOf(fn); facts[name] == nil {
				facts[name] = fact
			} else {
				facts[name].Effects = condense(append(facts[name].Effects, fact.Effects...))
				facts[name].Compares |= fact.Compares
			}
		}
	}
	for name, fact := range facts {
		pass.ExportObjectFact(name, fact)
	}
	return m, nil
}

// factOf returns a copy of a summary that does not keep this package's SSA
// alive. The hazards of a function on a reconcile path are judged here.
func (m *Model) factOf(fn *ssa.Function) *Summary {
	fact := *m.summaries[fn]
	fact.Effects = slices.Clone(fact.Effects)
	for i := range fact.Effects {
		fact.Effects[i].entry = nil
		if m.flow.OnReconcilePath(fn) || fact.Effects[i].stampsAlone() && len(m.flow.Callers(fn)) == 0 {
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
// on a stored list with no guard anywhere on the way. It also counts the rule's
// suppressions of hazards as used, as they have cancelled facts.
func (m *Model) Unguarded(pass *rule.Pass, traits Trait) []Use {
	var found []Use
	for _, fn := range m.flow.Functions {
		for _, use := range m.uses[fn] {
			switch {
			case !use.Is(traits):
			case slices.Contains(use.Ignored, pass.Analyzer.Name):
				pass.Suppressed(ir.Pos(use.entry))
			case m.startsPath(use.At.Parent()), use.stampsAlone() && len(m.flow.Callers(fn)) == 0:
				found = append(found, use)
			}
		}
	}
	return found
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
		if s := m.summaryOfCall(call); !s.empty() {
			return s
		}
	}
	return &Summary{}
}

func (m *Model) summaryOfCall(call ir.Call) *Summary {
	switch {
	case call.Callee == nil:
		return &Summary{} // a closure's uses count where it is written
	case call.Body != nil:
		return m.summaryOf(call.Body)
	}
	s := m.imported[call.Callee]
	if s == nil {
		s = &Summary{}
		if call.Callee.Pkg() != m.pass.Pkg {
			m.pass.ImportObjectFact(call.Callee.Origin(), s)
		}
		m.imported[call.Callee] = s
	}
	return s
}

// summaryOf summarises a declared function. A recursive call sees an empty summary.
func (m *Model) summaryOf(fn *ssa.Function) *Summary {
	if s, ok := m.summaries[fn]; ok {
		return s
	}
	m.summaries[fn] = &Summary{}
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
	m.summaries[fn] = s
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
		key := fmt.Sprint(e.Op, e.Traits, e.Type, e.Status, e.Reason, e.Message, e.Time, e.Generation, e.List, e.Kind)
		if e.Is(hazards) {
			key += string(e.Where)
		}
		if !seen[key] {
			seen[key] = true
			kept = append(kept, e)
		}
	}
	return kept
}
