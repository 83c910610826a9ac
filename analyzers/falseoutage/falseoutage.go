// Package falseoutage reports Available made False because the operator is progressing or degraded.
package falseoutage

import (
	"cmp"
	_ "embed"
	"fmt"
	"go/token"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/statuskit/statuskit/analyzers/internal/rule"
	"github.com/statuskit/statuskit/internal/model/condition"
	"github.com/statuskit/statuskit/internal/model/flow"
	"github.com/statuskit/statuskit/internal/model/ir"
	"github.com/statuskit/statuskit/internal/model/library"
)

//go:embed doc.md
var doc string

// Analyzer is the falseoutage rule.
var Analyzer = rule.New("falseoutage", doc, run)

const (
	available       = "Available"
	clusterOperator = "github.com/openshift/api/config/v1.ClusterOperator"
	syncFailed      = "a sync failed"
)

// coupled has the conditions that say nothing of whether the operands serve.
var coupled = []string{"Degraded", "Failing", "Progressing"}

func run(pass *rule.Pass) {
	if pass.SupportsTests {
		return
	}
	m := pass.Conditions
	for _, use := range m.All() {
		if use.Op != condition.Set || !use.Type.Only(available) || !use.Status.Has(condition.False) || use.Is(condition.Initial) {
			continue
		}
		cause, pos := causeOf(pass, m, use)
		certain := true
		// This is also what a first start looks like.
		if cause == "" && use.Status.Only(condition.False) && len(nearest(pass, use.At)) == 0 && raisesToo(pass, use, "Progressing") {
			cause, certain = "the operator is Progressing", false
		}
		if cause != "" {
			pass.Report(rule.Finding{
				Pos:     pos,
				Strict:  !certain || use.Shape == nil || use.Shape.Name != clusterOperator+"StatusCondition" || !use.Kind.May(clusterOperator),
				Message: fmt.Sprintf("Available is made False because %s, which reports an outage while the operands may still serve; derive it from their health", cause),
			})
		}
	}
}

// causeOf says what makes Available False, if that is not the operands' health,
// and where False is chosen.
func causeOf(pass *rule.Pass, m *condition.Model, use condition.Use) (string, token.Pos) {
	pos := ir.Pos(use.At)
	for _, choice := range choices(pass, m, use) {
		cause, healthy := "", false
		for _, branch := range choice {
			found, health := judge(pass, m, branch)
			cause, healthy = cmp.Or(cause, found), healthy || health
		}
		if len(choice) == 0 && raisesToo(pass, use, "Degraded") {
			cause = "the operator is Degraded"
		}
		if cause != "" && !healthy {
			if len(choice) > 0 && !use.Status.Only(condition.False) {
				pos = pass.ConstantNear(choice[0].Cond.Pos(), condition.False, pos)
			}
			return cause, pos
		}
	}
	return "", pos
}

// choices returns, for each place that picks False, the outcomes that lead there.
func choices(pass *rule.Pass, m *condition.Model, use condition.Use) (all [][]ir.Branch) {
	if use.Status.Only(condition.False) {
		return [][]ir.Branch{nearest(pass, use.At)}
	}
	// The status is a variable, or a field of one, that the function assigns.
	for _, block := range use.At.Parent().Blocks {
		for _, instr := range block.Instrs {
			switch instr := instr.(type) {
			case *ssa.Phi:
				for i, edge := range instr.Edges {
					if picks(pass, edge, instr, use) {
						all = append(all, m.Chooses(instr, i))
					}
				}
			case *ssa.Store:
				if from, field := condition.FieldAt(instr.Addr); field == condition.Status && isFalse(instr.Val) && feeds(pass, from, use) {
					all = append(all, nearest(pass, instr))
				}
			}
		}
	}
	return all
}

func isFalse(v ssa.Value) bool {
	text, _ := library.StringConstant(v)
	return text == condition.False
}

// picks reports whether an edge of phi is a False that ends up in the use.
func picks(pass *rule.Pass, edge ssa.Value, phi *ssa.Phi, use condition.Use) bool {
	return isFalse(edge) && slices.ContainsFunc(*phi.Referrers(), func(user ssa.Instruction) bool {
		if store, ok := user.(*ssa.Store); ok {
			from, field := condition.FieldAt(store.Addr)
			return field == condition.Status && feeds(pass, from, use)
		}
		return user == use.At
	})
}

// feeds reports whether a condition variable is the Available that the use stores.
func feeds(pass *rule.Pass, variable ssa.Value, use condition.Use) bool {
	return slices.ContainsFunc(pass.Flow.Origins(variable, "*.Type", use.At), func(o flow.Origin) bool {
		text, _ := o.Text()
		return text == available
	})
}

// nearest returns the outcomes that lead into instr's branch. It leaves out the
// earlier tests whose other side returned, as they only let the function go on.
func nearest(pass *rule.Pass, instr ssa.Instruction) (branches []ir.Branch) {
	for _, branch := range pass.Flow.ControlDeps(instr) {
		if tested, isNil := branch.NilTest(); tested == nil || !isNil || !library.IsError(tested.Type()) {
			branches = append(branches, branch)
		}
	}
	return branches
}

// judge returns the cause that an outcome stands for, or else whether it tells
// of the operands' health or of a first start.
func judge(pass *rule.Pass, m *condition.Model, branch ir.Branch) (cause string, health bool) {
	if err, isNil := branch.NilTest(); err != nil && library.IsError(err.Type()) {
		if isNil {
			return "", false
		}
		if comesFromCheck(pass, err, branch.If) {
			return "", true
		}
		return syncFailed, false
	}
	_, isComparison := branch.Cond.(*ssa.BinOp)
	holds := condition.HoldsEqual(branch) || !isComparison && branch.Truth
	tests := m.TestsIn(branch.Cond)
	for _, test := range tests {
		if test.Type.Has(available) && !holds {
			return "", true
		}
		for _, name := range coupled {
			if holds && test.Type.Only(name) && isTrueTest(branch, test) {
				cause = "the operator is " + name
			}
		}
	}
	return cause, len(tests) == 0 && readsStatus(pass, branch)
}

func isTrueTest(branch ir.Branch, test condition.Use) bool {
	if comparison, ok := branch.Cond.(*ssa.BinOp); ok {
		text, _ := library.StringConstant(comparison.Y)
		return text == condition.True
	}
	return test.Status.Only(condition.True)
}

// comesFromCheck reports whether an error is made by code that sends no request.
func comesFromCheck(pass *rule.Pass, err ssa.Value, at ssa.Instruction) bool {
	return slices.ContainsFunc(pass.Flow.Trace(err, "", at), func(o flow.Origin) bool {
		call, _ := o.Value.(*ssa.Call)
		if call == nil {
			return false
		}
		if verb := pass.Flow.ClientCall(call).Verb; verb != library.None {
			return verb.Reads()
		}
		body := call.Call.StaticCallee()
		return library.ReadsCache(&call.Call) || body != nil && body.Blocks != nil && pass.Flow.Sent(call) == 0
	})
}

// readsStatus reports whether a test takes in the status of another object.
func readsStatus(pass *rule.Pass, branch ir.Branch) bool {
	return slices.ContainsFunc(pass.Flow.TraceDataDeps(branch.Cond, "", branch.If), func(o flow.Origin) bool {
		return strings.Contains(string(o.Path), ".Status.")
	})
}

// raisesToo reports whether another type is set True along with it,
// on an object that is not new. What one call sets may come from any of its branches.
func raisesToo(pass *rule.Pass, use condition.Use, name string) bool {
	return !use.List.Fresh() && slices.ContainsFunc(pass.Conditions.Uses(use.At.Parent()), func(other condition.Use) bool {
		return other.Op == condition.Set && other.At != use.At && pass.Flow.Together(other.At, use.At) && other.Type.Only(name) && other.Status.Only(condition.True)
	})
}
