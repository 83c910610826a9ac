package inject

import (
	"go/ast"
	"go/constant"
	"go/types"
	"regexp"
	"slices"

	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"

	"github.com/statuskit/statuskit/internal/codemod"
)

var (
	failureType = regexp.MustCompile(`^\w*(Degraded|Failing|Failed|Stalled|Error)$`)
	remover     = regexp.MustCompile(`(?i)\.remove\w*Condition$`)
)

// dropClearing leaves a failure condition with nothing to take it back. Each
// clearing goes to another type, which compiles wherever it stands.
//
//	RemoveStatusCondition(&list, "Degraded")  =>  RemoveStatusCondition(&list, "Recovered")
//
// The fault is at the first place that sets the type True.
func (p *Program) dropClearing(c inspector.Cursor) edit {
	name := p.constantAt(c)
	if !failureType.MatchString(name) || p.statusSet(c) != "True" || p.resetsConditions(c) {
		return nil
	}
	var raised, cleared []inspector.Cursor
	for mention := range p.files.Preorder() {
		if p.constantAt(mention) != name || mention.ParentEdgeKind() == edge.ValueSpec_Values {
			continue
		}
		switch p.statusSet(mention) {
		case "True":
			raised = append(raised, mention)
		case "False", "Unknown":
			cleared = append(cleared, mention)
		default:
			return nil // this may clear it too, or treat it as final
		}
	}
	if raised[0] != c || len(cleared) == 0 || !slices.ContainsFunc(raised, p.reachable) ||
		slices.ContainsFunc(cleared, func(other inspector.Cursor) bool { return p.owner(other) != p.owner(c) }) {
		return nil
	}
	return func(change *codemod.Change) {
		for _, mention := range cleared {
			change.Replace(mention.Node(), codemod.Literal(`"Recovered"`))
		}
	}
}

// omitClearing raises a new failure condition that nothing takes back. It makes
// the same fault in the many operators that have no such condition.
//
//	SetStatusCondition(&list, c); if c.Status == "False" { SetStatusCondition(&list, Condition{Type: "PartDegraded", Status: "True"}) }
func (p *Program) omitClearing(c inspector.Cursor) edit {
	s, ok := p.set(c)
	if !ok || !s.stored || !p.reachable(c) || !search(s.condition, p.sources, func(c inspector.Cursor) bool {
		literal, ok := c.Node().(*ast.CompositeLit)
		return ok && p.constant(field(literal, "Status")) == "False"
	}) {
		return nil
	}
	degraded := codemod.Format(`%s{Type: "PartDegraded", Status: "True", Reason: "PartFailed"}`, codemod.Type(p.info.TypeOf(s.call.Args[1])))
	return s.around(codemod.Format(`%s; if planted.Status == "False" { %s }`, s.with(planted), s.with(degraded)))
}

// field returns the value that a struct literal gives a field, or nil.
func field(literal *ast.CompositeLit, name string) ast.Expr {
	for _, element := range literal.Elts {
		if pair, ok := element.(*ast.KeyValueExpr); ok && types.ExprString(pair.Key) == name {
			return pair.Value
		}
	}
	return nil
}

// constantAt returns the value of c if it is the whole of a string constant.
func (p *Program) constantAt(c inspector.Cursor) string {
	if p.constant(c.Parent().Node()) != "" {
		return ""
	}
	return p.constant(c.Node())
}

func (p *Program) constant(node ast.Node) string {
	e, _ := node.(ast.Expr)
	if value := p.info.Types[e].Value; value != nil && value.Kind() == constant.String {
		return constant.StringVal(value)
	}
	return ""
}

// statusSet returns the status that goes with a mention of a type, if it is constant.
//
//	Condition{Type: t, Status: s}
//	setCondition(…, t, s, …)
func (p *Program) statusSet(mention inspector.Cursor) string {
	switch parent := mention.Parent(); mention.ParentEdgeKind() {
	case edge.KeyValueExpr_Value:
		if literal := parent.Parent().Node().(*ast.CompositeLit); field(literal, "Type") == mention.Node() && !p.isReassigned(parent.Parent()) {
			return p.constant(field(literal, "Status"))
		}
	case edge.CallExpr_Args:
		if p.calls(parent.Node(), remover) {
			return "False"
		}
		if next, ok := mention.NextSibling(); ok && !types.Identical(p.info.TypeOf(parent.Node().(ast.Expr)), types.Typ[types.Bool]) {
			return p.constant(next.Node())
		}
	}
	return ""
}

// isReassigned reports whether a literal goes to a variable whose status is then assigned.
func (p *Program) isReassigned(literal inspector.Cursor) bool {
	return search(literal, func(c inspector.Cursor) []inspector.Cursor {
		if kind, i := c.ParentEdge(); kind == edge.AssignStmt_Rhs {
			return p.uses[p.variable(c.Parent().Node().(*ast.AssignStmt).Lhs[i])]
		}
		return p.sinks(c)
	}, func(c inspector.Cursor) bool { return selects(c.Node(), "Status") && isAssigned(c) })
}
