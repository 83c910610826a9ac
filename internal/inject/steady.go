package inject

import (
	"go/ast"
	"go/token"
	"go/types"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"
)

// A steady state is one in which passes of a controller follow one another
// with nothing to do: the object exists, has its finalizers and is not being
// deleted. Most faults are real only if their code runs in such a state.
type steady struct {
	*Program
	failing bool // whether an error may last
}

// An outcome is what a condition gives in the steady state.
type outcome int

const (
	unknown outcome = iota // it may depend on what an earlier pass stored
	always
	never
	either // it depends on the spec, the settings or the world, and some steady state has each answer
)

func (o outcome) not() outcome {
	return [...]outcome{unknown, never, always, either}[o]
}

func (o outcome) and(other outcome) outcome {
	for _, weakest := range []outcome{never, unknown, either} {
		if o == weakest || other == weakest {
			return weakest
		}
	}
	return always
}

var (
	hasFinalizer = regexp.MustCompile(`\.ContainsFinalizer$`)
	passingState = regexp.MustCompile(`\.(AddFinalizer|RemoveFinalizer|IsNotFound|IsAlreadyExists|IsConflict)$`)
	comparison   = regexp.MustCompile(`\.(DeepEqual|DeepDerivative|Equal|Diff)$`)
	existence    = regexp.MustCompile(`[eE]xists$`)
	queueGet     = regexp.MustCompile(`/workqueue\..*\.Get$`)
)

func (s steady) outcome(c inspector.Cursor) outcome {
	first, _ := c.FirstChild()
	switch e := c.Node().(type) {
	case *ast.ParenExpr:
		return s.outcome(first)
	case *ast.UnaryExpr:
		return s.outcome(first).not()
	case *ast.BinaryExpr:
		switch second, _ := c.LastChild(); {
		case e.Op == token.LAND:
			return s.outcome(first).and(s.outcome(second))
		case e.Op == token.LOR:
			return s.outcome(first).not().and(s.outcome(second).not()).not()
		case s.info.Types[e.Y].IsNil() && e.Op == token.EQL:
			return s.isNil(e.X)
		case s.info.Types[e.Y].IsNil():
			return s.isNil(e.X).not()
		}
	case *ast.Ident:
		if existence.MatchString(e.Name) {
			return always
		}
	case *ast.CallExpr:
		switch {
		case s.calls(e, hasFinalizer), selects(e.Fun, "IsZero") && mentions(e, deletionTime...):
			return always
		case s.calls(e, passingState), slices.ContainsFunc(e.Args, s.isError) && !s.failing:
			return never
		}
	}
	if s.readsState(c) {
		return unknown
	}
	return either
}

func (s steady) isNil(e ast.Expr) outcome {
	switch {
	case s.isError(e) && s.failing, mentions(e, "Spec"):
		return either
	case s.isError(e), mentions(e, deletionTime...):
		return always
	}
	return never
}

func (p *Program) isError(e ast.Expr) bool {
	return types.Identical(p.info.TypeOf(e), types.Universe.Lookup("error").Type())
}

var deletionTime = []string{"DeletionTimestamp", "GetDeletionTimestamp"}

// readsState reports whether a test may depend on what a pass stores: it looks
// at such fields, compares deeply, or is a flag.
func (p *Program) readsState(test inspector.Cursor) bool {
	return search(test, p.ingredients, func(c inspector.Cursor) bool {
		node := c.Node()
		return p.calls(node, comparison) || p.calls(node, passingState) || p.isFlag(c) || p.differs(node) || p.isCustomStatus(node) ||
			selects(node, deletionTime...) || selects(node, "Conditions", "Generation", "GetGeneration", "ResourceVersion", "GetResourceVersion",
			"Annotations", "GetAnnotations", "Labels", "GetLabels", "Finalizers", "GetFinalizers")
	})
}

// isCustomStatus matches x.Status, unless x is of a built-in kind, whose status others write.
func (p *Program) isCustomStatus(node ast.Node) bool {
	if !selects(node, "Status") {
		return false
	}
	name := p.info.TypeOf(node.(ast.Expr)).String()
	return !strings.HasPrefix(name, "k8s.io/api/") || strings.HasSuffix(name, ".ConditionStatus")
}

// ingredients returns the parts of a test, the values of its plain variables,
// and the bodies of the program's predicates that it calls.
func (p *Program) ingredients(c inspector.Cursor) []inspector.Cursor {
	all := slices.Collect(c.Children())
	e, ok := c.Node().(ast.Expr)
	if !ok || p.info.TypeOf(e) == nil {
		return all
	}
	t := p.info.TypeOf(e).Underlying()
	if tuple, ok := t.(*types.Tuple); ok && tuple.Len() > 0 {
		t = tuple.At(0).Type().Underlying()
	}
	if _, plain := t.(*types.Basic); !plain {
		return all
	}
	if decl, ok := p.declaration(e); ok {
		return append(all, decl)
	}
	if def, ok := p.defs[p.variable(e)]; ok && isAssigned(def) {
		value, _ := def.Parent().LastChild()
		if decl, ok := p.declaration(value.Node()); ok {
			return append(all, value, decl)
		}
		return append(all, value)
	}
	return all
}

// isFlag matches a bool that is a parameter, or a variable or field that is assigned to.
func (p *Program) isFlag(c inspector.Cursor) bool {
	id, _ := c.Node().(*ast.Ident)
	v, ok := p.info.Uses[id].(*types.Var)
	return ok && types.Identical(v.Type(), types.Typ[types.Bool]) &&
		(v.Kind() == types.ParamVar || slices.ContainsFunc(p.uses[v], func(use inspector.Cursor) bool {
			use = qualified(use)
			return isAssigned(use) && len(use.Parent().Node().(*ast.AssignStmt).Lhs) == 1
		}))
}

// differs matches a comparison of two values that are not constant, unless they are types of conditions.
func (p *Program) differs(node ast.Node) bool {
	e, ok := node.(*ast.BinaryExpr)
	varies := func(e ast.Expr) bool {
		return p.info.Types[e].Value == nil && !p.info.Types[e].IsNil() && !selects(e, "Type")
	}
	return ok && (e.Op == token.EQL || e.Op == token.NEQ) && varies(e.X) && varies(e.Y)
}

// obstacles returns the statements of c's function that may keep it from running.
func (s steady) obstacles(c inspector.Cursor) (all []inspector.Cursor) {
	for inner := range c.Enclosing() {
		if o := s.enters(inner); o != always && o != either {
			all = append(all, inner.Parent())
		}
		if kind := inner.ParentEdgeKind(); kind == edge.BlockStmt_List || kind == edge.CaseClause_Body {
			for before, ok := inner.PrevSibling(); ok; before, ok = before.PrevSibling() {
				if _, isCase := before.Node().(*ast.CaseClause); !isCase && s.mayLeave(before) {
					all = append(all, before)
				}
			}
		}
	}
	return all
}

// enters says whether c runs when its parent does.
func (s steady) enters(c inspector.Cursor) outcome {
	switch c.ParentEdgeKind() {
	case edge.IfStmt_Body:
		return s.outcome(c.Parent().ChildAt(edge.IfStmt_Cond, -1))
	case edge.IfStmt_Else:
		return s.outcome(c.Parent().ChildAt(edge.IfStmt_Cond, -1)).not()
	case edge.CaseClause_Body:
		return s.selected(c.Parent())
	case edge.CommClause_Body:
		return unknown
	}
	return always
}

// selected says whether a switch picks a clause.
func (s steady) selected(clause inspector.Cursor) outcome {
	stmt := clause.Parent().Parent()
	if node, ok := stmt.Node().(*ast.SwitchStmt); !ok {
		return either // by type
	} else if node.Tag != nil {
		return s.outcome(stmt.ChildAt(edge.SwitchStmt_Tag, -1))
	}
	result := always
	for other := range clause.Parent().Children() {
		for test := range other.Children() {
			if test.ParentEdgeKind() == edge.CaseClause_List && other == clause {
				return result.and(s.outcome(test))
			} else if test.ParentEdgeKind() == edge.CaseClause_List {
				result = result.and(s.outcome(test).not())
			}
		}
	}
	return result
}

// mayLeave reports whether a statement may jump past what follows it on every pass.
func (s steady) mayLeave(stmt inspector.Cursor) bool {
	for jump := range stmt.Preorder((*ast.ReturnStmt)(nil), (*ast.BranchStmt)(nil)) {
		taken := always
		for c := jump; c != stmt; c = c.Parent() {
			_, isBranch := jump.Node().(*ast.BranchStmt)
			if kind := c.ParentEdgeKind(); kind == edge.FuncLit_Body || isBranch && (kind == edge.ForStmt_Body || kind == edge.RangeStmt_Body) {
				taken = never
			}
			taken = taken.and(s.enters(c))
		}
		if taken == always || taken == unknown {
			return true
		}
	}
	return false
}

// runs reports whether a controller runs c on every pass.
func (s steady) runs(c inspector.Cursor) bool { return len(s.obstacles(c)) == 0 && s.reaches(c) }

// reaches reports whether a controller calls the function around c on every pass.
func (s steady) reaches(c inspector.Cursor) bool {
	return search(c, func(c inspector.Cursor) []inspector.Cursor {
		return slices.DeleteFunc(s.entries(c), func(use inspector.Cursor) bool { return len(s.obstacles(use)) > 0 })
	}, s.inController)
}

// reachable reports whether a controller ever calls the function around c.
func (p *Program) reachable(c inspector.Cursor) bool { return search(c, p.entries, p.inController) }

func (p *Program) entries(c inspector.Cursor) []inspector.Cursor {
	if _, decl, ok := enclosing[*ast.FuncDecl](c); ok {
		return p.references(decl)
	}
	return nil
}

var controllerType = regexp.MustCompile(`^func\(\w* ?context\.Context, \w* ?\S+(\.Request\) \(\S+\.Result, error\)|/factory\.SyncContext(, .*)?\) error)$`)

// inController matches a reconciler, the sync function of a library-go controller, and a queue's worker.
func (p *Program) inController(c inspector.Cursor) bool {
	_, decl, ok := enclosing[*ast.FuncDecl](c)
	return ok && (controllerType.MatchString(p.info.Defs[decl.Name].Type().String()) ||
		contains(decl, func(node ast.Node) bool { return p.calls(node, queueGet) }))
}
