// Package conditionfields reports conditions that the server rejects or that never settle.
package conditionfields

import (
	"cmp"
	_ "embed"
	"fmt"
	"regexp"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/statuskit/statuskit/analyzers/internal/rule"
	"github.com/statuskit/statuskit/internal/model/condition"
	"github.com/statuskit/statuskit/internal/model/flow"
	"github.com/statuskit/statuskit/internal/model/ir"
	"github.com/statuskit/statuskit/internal/model/library"
	"github.com/statuskit/statuskit/internal/model/schema"
)

//go:embed doc.md
var doc string

// Analyzer is the conditionfields rule.
var Analyzer = rule.New("conditionfields", doc, run)

func run(pass *rule.Pass) {
	if pass.SupportsTests {
		return
	}
	m := pass.Conditions
	for _, fn := range pass.Flow.Functions {
		if fn.Parent() != nil {
			continue
		}
		uses := m.Uses(fn)
		// An entry may get its fields once it is in the list.
		completed := slices.ContainsFunc(uses, func(use condition.Use) bool { return use.Is(condition.Edit) && use.Reason != nil && !use.Inherited })
		for _, use := range uses {
			if use.Op != condition.Set {
				continue
			}
			if problem := fault(use.Effect, completed || testsForEmpty(pass, use)); problem != "" {
				pass.Report(rule.Finding{Pos: ir.Pos(use.At), Message: problem})
			}
			if clock, ok := supplied(use.Message, flow.Clock); ok {
				pass.Report(rule.Finding{
					Pos: ir.Pos(use.At),
					// Written at a transition, the message settles after all.
					Strict:  use.Is(condition.Initial|condition.Occasional) || m.GuardOf(use.At) != condition.NoGuard,
					Message: fmt.Sprintf("the condition's message holds the current time or an elapsed time, from %s, so every pass changes the status; leave it out, or print a stored time", clock.Where),
				})
			}
			if problem := risk(use.Effect); problem != "" {
				pass.Report(rule.Finding{Pos: ir.Pos(use.At), Message: problem, Strict: true})
			}
		}
	}
}

// supplied returns the first value of a kind that this function, and not a
// callee, puts in the field.
func supplied(values condition.Values, kind flow.Kind) (condition.Value, bool) {
	for _, v := range values {
		if v.Kind == kind && !v.Callee {
			return v, true
		}
	}
	return condition.Value{}, false
}

// leftEmpty reports whether this function leaves a field empty on every path.
func leftEmpty(values condition.Values) bool {
	return values.Only("") && !values[0].Callee
}

// testsForEmpty reports whether a use runs only if some text is not empty.
func testsForEmpty(pass *rule.Pass, use condition.Use) bool {
	return slices.ContainsFunc(pass.Flow.DominatingConds(use.At), func(branch ir.Branch) bool {
		test, ok := branch.Cond.(*ssa.BinOp)
		if !ok || condition.HoldsEqual(branch) {
			return false
		}
		text, ok := library.StringConstant(test.Y)
		return ok && text == "" && slices.ContainsFunc(pass.Flow.Origins(test.X, "", test), func(o flow.Origin) bool { return o.Kind == flow.Constant })
	})
}

func fault(e condition.Effect, completed bool) string {
	if _, ok := supplied(e.Reason, flow.ErrorText); ok {
		return "the condition has error text as its reason, which must be one of a few CamelCase words; put the text in the message"
	}
	if e.Shape != nil {
		completed = completed || e.Status.Only("") && e.Reason.Only("")
		// A list that is only collected may be summed up under another type.
		if !e.Is(condition.KeepsTime) && (e.List == nil || e.List.Fresh()) {
			e.Type = nil
		}
		problem := cmp.Or(
			rejected("type", e.Type, e.Shape.Type, completed),
			rejected("status", e.Status, e.Shape.Status, completed),
			rejected("reason", e.Reason, e.Shape.Reason, completed),
		)
		if problem != "" {
			return "the condition's " + problem + ", so the server rejects the whole status"
		}
	}
	return ""
}

var verb = regexp.MustCompile(`%[-+# 0-9.\[\]*]*[a-zA-Z]`)

// rejected says which value of a field breaks its limits, or returns "".
func rejected(name string, values condition.Values, limits schema.Limits, completed bool) string {
	if leftEmpty(values) && !completed && limits.Violation("") != "" {
		return name + " is empty"
	}
	for _, v := range values {
		if v.Kind != flow.Constant || v.Callee || v.Text == "" {
			continue
		}
		violation := limits.Violation(v.Text)
		if v.Format {
			// Only the fixed part is judged: no plausible filling may pass.
			pattern := schema.Limits{Pattern: limits.Pattern}
			for _, filling := range []string{"x", "X", "1"} {
				if violation = pattern.Violation(verb.ReplaceAllString(v.Text, filling)); violation == "" {
					break
				}
			}
		}
		if violation != "" {
			return fmt.Sprintf("%s %q %s", name, v.Text, violation)
		}
	}
	return ""
}

func risk(e condition.Effect) string {
	if encoded, ok := supplied(e.Message, flow.JSON); ok {
		return fmt.Sprintf("the condition has JSON in its message, from %s, which readers come to parse though no schema covers it; use typed status fields", encoded.Where)
	}
	if leftEmpty(e.Generation) {
		return "the condition has no observedGeneration, so readers cannot tell which spec it describes; set it to the object's generation"
	}
	return ""
}
