package migrate

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ast/inspector"
	"golang.org/x/tools/go/ssa"

	"github.com/statuskit/statuskit/cmd/statusvet/internal/edit"
	"github.com/statuskit/statuskit/internal/model/ir"
)

// A begin is a call of Begin to insert.
type begin struct {
	read   inspector.Cursor
	object string
	after  token.Pos
	shared bool // the object is a cache's own, and must be copied first

	// For a copy that is in no variable yet: the statement to declare one before.
	hoistBefore ast.Stmt
}

func (b begin) edits(c *code, wired *wiring) []edit.Edit {
	call := fmt.Sprintf("%s.Begin(%s)", wired.writerAt(b.read), b.object)
	if b.hoistBefore != nil {
		copied, start := b.read.Node(), b.hoistBefore.Pos()
		return []edit.Edit{
			c.replace(start, start, fmt.Sprintf("%s := %s\n%s\n", b.object, c.text(copied), call)),
			c.replace(copied.Pos(), copied.End(), b.object),
		}
	}
	if b.shared {
		call = fmt.Sprintf("%[1]s = %[1]s.DeepCopy()\n%s", b.object, call)
	}
	return []edit.Edit{c.linesAfter(b.after, call)}
}

func (s *search) errNoPlace(read token.Pos) error {
	return fmt.Errorf("there is no clear place for Begin after the read at %s; "+
		"read into a variable of the kind's type, and return at once if that fails", s.place(read))
}

func (s *search) beginAfterCopy(copied *ssa.Call) error {
	at, ok := s.expressionAt(copied.Pos())
	if !ok {
		return s.errNoPlace(copied.Pos())
	}
	if s.targetOf(at) != nil {
		return s.beginAfterResult(copied, false)
	}

	// The copy is an operand. Move it out, unless that could change whether it is made.
	method, _ := at.Node().(*ast.CallExpr).Fun.(*ast.SelectorExpr)
	statement, cursor, ok := enclosing[ast.Stmt](at)
	if parent, isIf := cursor.Parent().Node().(*ast.IfStmt); isIf && parent.Init == statement {
		statement, cursor = parent, cursor.Parent()
	} else if !isSimple(statement) {
		ok = false
	}
	if _, _, conditional := enclosing[*ast.BinaryExpr](at); !ok || conditional || method == nil || !isVariable(method.X) || !inList(cursor) {
		return s.errNoPlace(copied.Pos())
	}
	function, _, ok := enclosing[*ast.FuncDecl](at)
	if !ok {
		return s.errNoPlace(copied.Pos())
	}
	name := s.hoistedName(copied.Pos(), lowerFirst(s.kind.Obj().Name())+"Copy", function)
	s.begins = append(s.begins, begin{read: at, object: name, hoistBefore: statement})
	return nil
}

// hoistedName names the variable for the copy at pos, alike for every fix that needs it.
func (c *code) hoistedName(pos token.Pos, wanted string, in *ast.FuncDecl) string {
	if c.hoisted[pos] == "" {
		taken := names(in)
		for other, name := range c.hoisted {
			taken[name] = taken[name] || in.Pos() <= other && other < in.End()
		}
		c.hoisted[pos] = freshName(wanted, func(name string) bool { return taken[name] })
	}
	return c.hoisted[pos]
}

func isSimple(statement ast.Stmt) bool {
	switch statement.(type) {
	case *ast.ExprStmt, *ast.AssignStmt, *ast.ReturnStmt, *ast.DeclStmt:
		return true
	}
	return false
}

// inList reports whether the statement at cursor stands in a list of statements.
func inList(cursor inspector.Cursor) bool {
	switch parent := cursor.Parent().Node().(type) {
	case *ast.BlockStmt, *ast.CaseClause:
		return true
	case *ast.CommClause:
		return parent.Comm != cursor.Node()
	}
	return false
}

// targets returns what the expression at cursor is assigned to.
func targets(at inspector.Cursor) []ast.Expr {
	var left, right []ast.Expr
	switch parent := at.Parent().Node().(type) {
	case *ast.AssignStmt:
		left, right = parent.Lhs, parent.Rhs
	case *ast.ValueSpec:
		right = parent.Values
		for _, name := range parent.Names {
			left = append(left, name)
		}
	}
	i := slices.Index(right, at.Node().(ast.Expr))
	switch {
	case i < 0:
		return nil
	case len(right) == 1:
		return left
	default:
		return left[i : i+1]
	}
}

// targetOf returns the variable of the kind that takes the result at cursor, or nil.
func (s *search) targetOf(at inspector.Cursor) ast.Expr {
	if left := targets(at); len(left) > 0 && s.holdsKind(left[0]) {
		return left[0]
	}
	return nil
}

func (s *search) holdsKind(e ast.Expr) bool {
	return isVariable(e) && pointee(s.Info.TypeOf(e)) == s.kind
}

// beginAfterResult plans a Begin for the object that a call or assertion yields.
func (s *search) beginAfterResult(read ssa.Value, shared bool) error {
	at, ok := s.expressionAt(read.Pos())
	if !ok {
		return s.errNoPlace(read.Pos())
	}
	if object := s.targetOf(at); object != nil {
		return s.beginAfter(at, object, targets(at)[1:], shared)
	}
	return s.inCallers(at, read.Parent(), func(call ssa.CallInstruction) error {
		if result := ir.ResultOf(call, 0); result == nil || !s.visited[result] {
			return nil // this caller's object is not the one that is written
		}
		return s.beginAfterResult(call.Value(), shared)
	})
}

// beginAfterReadInto plans a Begin for the nth argument of a call that fills it.
func (s *search) beginAfterReadInto(read ssa.CallInstruction, n int) error {
	at, ok := s.expressionAt(read.Pos())
	if !ok {
		return s.errNoPlace(read.Pos())
	}
	call, isCall := at.Node().(*ast.CallExpr)
	if !isCall || n >= len(call.Args) {
		return s.errNoPlace(read.Pos())
	}
	object := call.Args[n]
	if _, returned := at.Parent().Node().(*ast.ReturnStmt); !returned && s.holdsKind(object) {
		return s.beginAfter(at, object, targets(at), false)
	}
	name, _ := object.(*ast.Ident)
	position := slices.Index(slices.Collect(read.Parent().Signature.Params().Variables()), asVar(s.Info.Uses[name]))
	if position < 0 {
		return s.errNoPlace(read.Pos())
	}
	return s.inCallers(at, read.Parent(), func(call ssa.CallInstruction) error {
		if !s.passesVisited(arguments(call)[position]) {
			return nil
		}
		return s.beginAfterReadInto(call, position)
	})
}

func asVar(object types.Object) *types.Var {
	v, _ := object.(*types.Var)
	return v
}

// passesVisited reports whether v may hold the object that is written.
func (s *search) passesVisited(v ssa.Value) bool {
	sources := reachable(node{value: v}, func(n node) []node { return s.graph().from[n] })
	return slices.ContainsFunc(sources, func(n node) bool { return n.value != nil && s.visited[n.value] })
}

// inCallers moves the Begin out of a helper that is just "return read(...)".
func (s *search) inCallers(read inspector.Cursor, helper *ssa.Function, plan func(ssa.CallInstruction) error) error {
	exit, ok := read.Parent().Node().(*ast.ReturnStmt)
	if !ok || len(exit.Results) != 1 || len(helper.Blocks) > 1 || len(s.graph().callers[helper]) == 0 || s.leaving[helper] {
		return s.errNoPlace(read.Node().Pos())
	}
	s.leaving[helper] = true
	defer delete(s.leaving, helper)
	for _, call := range s.graph().callers[helper] {
		if err := plan(call); err != nil {
			return err
		}
	}
	return nil
}

// beginAfter plans a Begin where the read at cursor is known to have succeeded.
// The outcomes are the variables that tell: err, or ok.
func (s *search) beginAfter(read inspector.Cursor, object ast.Expr, outcomes []ast.Expr, shared bool) error {
	t := tests{code: s.code, object: s.Info.ObjectOf(rootName(object))}
	for _, outcome := range outcomes {
		if name := rootName(outcome); name != nil {
			t.outcomes = append(t.outcomes, s.Info.ObjectOf(name))
		}
	}
	after, checked := t.successAfter(read)
	_, hasOutcome := s.Info.TypeOf(read.Node().(ast.Expr)).(*types.Tuple)
	if mayBeNil := hasOutcome && !checked; mayBeNil || !after.IsValid() {
		return s.errNoPlace(read.Node().Pos())
	}
	s.begins = append(s.begins, begin{read: read, object: s.text(object), after: after, shared: shared})
	return nil
}
