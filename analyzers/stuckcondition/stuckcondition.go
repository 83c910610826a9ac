// Package stuckcondition reports a failure condition that is raised and never cleared.
package stuckcondition

import (
	_ "embed"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"golang.org/x/tools/go/ssa"

	"github.com/statuskit/statuskit/analyzers/internal/rule"
	"github.com/statuskit/statuskit/internal/model/condition"
	"github.com/statuskit/statuskit/internal/model/flow"
	"github.com/statuskit/statuskit/internal/model/ir"
	"github.com/statuskit/statuskit/internal/model/library"
	"github.com/statuskit/statuskit/internal/model/pathcond"
)

//go:embed doc.md
var doc string

// Analyzer is the stuckcondition rule.
var Analyzer = rule.New("stuckcondition", doc, run)

var failure = regexp.MustCompile(`(Degraded|Failing|Failed|Stalled|Error)$|(?i)(^|[^a-z])(degraded|failing|failed|stalled|error)$`)

var opposite = map[string]string{condition.True: condition.False, condition.False: condition.True}

func run(pass *rule.Pass) {
	if pass.SupportsTests {
		return
	}
	m := pass.Conditions
	uses := m.All()
	changes := slices.DeleteFunc(slices.Clone(uses), func(use condition.Use) bool { return !mayChange(pass, use) })
	ends, listed := sync.OnceValue(func() *terminals { return findTerminals(pass, m) }), sync.OnceValue(func() map[string]bool { return listedNames(pass) })
	judged := map[string]bool{}
	for _, raise := range uses {
		if raise.Op != condition.Set || raise.List.Fresh() || !pass.Flow.OnReconcilePath(raise.At.Parent()) {
			continue
		}
		for _, name := range raise.Type.Texts() {
			key, status := fmt.Sprint(name, raise.Kind.Texts()), badStatus(pass, raise, name)
			if status == "" || judged[key] {
				continue
			}
			judged[key] = true
			clears := func(use condition.Use) bool {
				// A type that is also False when all is well tells of no failure.
				return use.Type.May(name) && use.SameKind(raise.Effect) && (!use.Status.Only(status) || status == condition.False && !followsError(pass, use))
			}
			if !slices.ContainsFunc(changes, clears) && !ends().include(pass, raise, name) {
				report(pass, raise, name, status, listed()[name])
			}
		}
	}
}

// badStatus returns the status by which a Set says that something has gone wrong, or "".
func badStatus(pass *rule.Pass, raise condition.Use, name string) string {
	switch {
	// A name such as ToleratesZoneFailure tells of no fault, so that ending needs an error too.
	case (failure.MatchString(name) || strings.HasSuffix(strings.ToLower(name), "failure") && followsError(pass, raise)) && raise.Status.Has(condition.True):
		return condition.True
	case !failure.MatchString(name) && raise.Status.Only(condition.False) && followsError(pass, raise):
		return condition.False
	}
	return ""
}

func followsError(pass *rule.Pass, use condition.Use) bool {
	return use.Is(condition.Failing) || pass.Flow.OnEveryPath(use.At, pass.Conds.AfterError)
}

// listedNames returns the strings that the package has in lists. A helper that
// the rule cannot follow may go through such a list to clear conditions.
func listedNames(pass *rule.Pass) map[string]bool {
	listed := map[string]bool{}
	for _, fn := range pass.Flow.Functions {
		for _, store := range pass.Flow.Stores(fn) {
			// The operands of a format or a log line are in a list too.
			if text, ok := library.StringConstant(store.Value); ok && store.Place.Path == "[]" && library.IsString(store.Value.Type()) && !isOnlyCompared(pass, store.Place.Root) {
				listed[text] = true
			}
		}
	}
	return listed
}

// isOnlyCompared reports whether a literal list stays in its function, and its entries
// go to no call and meet no condition's type.
func isOnlyCompared(pass *rule.Pass, list ssa.Value) bool {
	if _, literal := list.(*ssa.Alloc); !literal {
		return false
	}
	for instr := range ir.Instructions(list.Parent()) {
		if !slices.ContainsFunc(instr.Operands(nil), func(operand *ssa.Value) bool { return *operand != nil && pass.Flow.PlaceOf(*operand).Root == list }) {
			continue
		}
		switch instr := instr.(type) {
		case *ssa.Slice, *ssa.IndexAddr, *ssa.UnOp:
		case *ssa.Phi:
			if !library.IsString(instr.Type()) {
				return false
			}
		case *ssa.Store:
			if pass.Flow.PlaceOf(instr.Addr).Root != list {
				return false
			}
		default:
			call, isCall := instr.(*ssa.Call)
			if _, compares := instr.(*ssa.BinOp); !compares && (!isCall || !library.CallsBuiltin(call, "len")) || len(pass.Conditions.UsesAt(instr)) > 0 {
				return false
			}
		}
	}
	return true
}

// raisesFlag reports whether a flag in the status is set with the condition.
// It may end the object's life in code that is out of view.
func raisesFlag(pass *rule.Pass, raise condition.Use) bool {
	return slices.ContainsFunc(phasesSetWith(pass, raise), func(o flow.Origin) bool { return o.Literal == "true" })
}

func report(pass *rule.Pass, raise condition.Use, name, status string, listed bool) {
	where := ""
	if raise.Imported(pass.Flow) {
		where = " at " + raise.Where.String()
	}
	pass.Report(rule.Finding{
		Pos:     pass.ConstantNear(ir.Pos(raise.At), status, ir.Pos(raise.At)),
		Strict:  listed || raisesFlag(pass, raise),
		Message: fmt.Sprintf("%s is set %s%s and never cleared, so one passing error marks the object for good; set it %s or remove it on success", name, status, where, opposite[status]),
	})
}

// mayChange reports whether a use can take back a condition that is stored. One
// that is in terms of parameters is judged at the calls, if there are any.
func mayChange(pass *rule.Pass, use condition.Use) bool {
	fn := ir.Outermost(use.At.Parent())
	if (use.Type.Open() || use.Status.Open() || use.From.Open()) && (len(pass.Flow.Callers(fn)) > 0 || !pass.Flow.OnReconcilePath(fn)) || use.Is(condition.Initial) {
		return false
	}
	switch use.Op {
	case condition.Set:
		return use.Status != nil
	case condition.Remove:
		return true
	case condition.Replace:
		return !use.Is(condition.Carries) && pass.Flow.OnReconcilePath(use.At.Parent())
	}
	return false
}

// terminals are the states on which a controller returns early.
type terminals struct {
	conditions []condition.Use
	phases     []string
}

func findTerminals(pass *rule.Pass, m *condition.Model) *terminals {
	ends := &terminals{}
	for _, fn := range pass.Flow.Functions {
		seen := map[ssa.Value]bool{}
		for _, ret := range ir.Returns(fn) {
			for _, branch := range pass.Flow.ControlDeps(ret) {
				if seen[branch.Cond] {
					continue
				}
				seen[branch.Cond] = true
				ends.conditions = append(ends.conditions, m.TestsIn(branch.Cond)...)
				if test, ok := branch.Cond.(*ssa.BinOp); ok && isPhase(pass.Flow.PlaceOf(test.X)) {
					if text, ok := library.StringConstant(test.Y); ok {
						ends.phases = append(ends.phases, text)
					}
				}
			}
		}
	}
	return ends
}

func isPhase(place flow.Place) bool {
	return strings.Contains(string(place.Path), ".Status.") && !strings.Contains(string(place.Path), "[]")
}

// include reports whether a raised condition is terminal, itself or by a phase
// that is set with it.
func (t *terminals) include(pass *rule.Pass, raise condition.Use, name string) bool {
	if slices.ContainsFunc(t.conditions, func(test condition.Use) bool { return test.Type.Has(name) && test.SameKind(raise.Effect) }) {
		return true
	}
	if pass.Flow.OnEveryPath(raise.At, func(at ssa.Instruction) bool { return pass.Conds.Implies(at, pathcond.Deleting) }) {
		return true // the object goes
	}
	return slices.ContainsFunc(phasesSetWith(pass, raise), func(o flow.Origin) bool {
		text, ok := o.Text()
		return ok && text != "" && slices.Contains(t.phases, text)
	})
}

// phasesSetWith returns what is put in plain status fields beside a condition.
func phasesSetWith(pass *rule.Pass, raise condition.Use) []flow.Origin {
	var values []flow.Origin
	for _, store := range pass.Flow.Stores(raise.At.Parent()) {
		if isPhase(store.Place) && (store.Direct() || store.Certain) && pass.Flow.Together(store.At, raise.At) {
			values = append(values, pass.Flow.Assigned(store, "")...)
		}
	}
	return values
}
