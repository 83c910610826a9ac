package migrate

import (
	"errors"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/statuskit/statuskit/cmd/statusvet/internal/edit"
	"github.com/statuskit/statuskit/internal/model/ir"
	"github.com/statuskit/statuskit/internal/model/library"
)

// An update is a call of UpdateStatus or Status().Update that can become an Apply.
type update struct {
	site
	call   *ast.CallExpr
	method string // of the writer, to take its place

	client     string
	clientType types.Type
	manager    string // an expression for its field manager, if it names one

	// If the code has both the answer and what it sent, a copy is applied. It is declared before this.
	copyBefore ast.Stmt
	// object is the text of what it sends.
	object string
}

// takeOver has u name the variable of a Begin, if the copy for that is made in what u sends:
//
//	c.UpdateStatus(ctx, withPhase(w.DeepCopy()), opts)
func (u *update) takeOver(b *begin) {
	if sent := u.call.Args[objectIndex]; b.hoistBefore != nil && b.code == u.code && sent.Pos() <= b.node().Pos() && b.node().End() <= sent.End() {
		u.object, b.inUpdate = strings.Replace(u.object, b.text(b.node()), b.object, 1), true
	}
}

// In every form of update, the object follows the context.
const objectIndex = 1

// asUpdate fails if the writer cannot stand in for w.
func (w *statusWrite) asUpdate(to *writer) (*update, error) {
	if w.obstacle != nil {
		return nil, w.obstacle
	}
	if err := w.mayEdit(w.call.Pos()); err != nil {
		return nil, err
	}
	at, _ := w.expressionAt(w.call.Common().Pos())
	u := &update{site: at}
	if u.call, _ = at.node().(*ast.CallExpr); u.call == nil || !u.findClient() {
		return nil, errors.New("the call is not of the form Status().Update or UpdateStatus; spell it so")
	}
	if pointee(u.Info.TypeOf(u.call.Args[objectIndex])) == nil {
		return nil, errors.New("this write serves any kind, and a writer serves one; call each kind's Begin and Apply in the callers, or use statusgen -quiet")
	}
	u.object = u.text(u.call.Args[objectIndex])
	for _, option := range u.call.Args[objectIndex+1:] {
		if u.call.Ellipsis.IsValid() || !u.takeOption(option) {
			return nil, errors.New("the write has options, and Apply takes none; drop them if they can go")
		}
	}
	if u.method == "ApplyTyped" && w.keepsBoth(u) {
		var ok bool
		if u.copyBefore, ok = statementAround(at.at); !ok {
			return nil, errors.New("the code keeps both the object and the answer; assign the answer in a statement of its own")
		}
	}
	return u, u.fits(to)
}

// keepsBoth reports whether the code could tell the answer from the object that it sent.
func (w *statusWrite) keepsBoth(u *update) bool {
	answer, sent := ir.ResultOf(w.call, 0), library.Classify(w.call.Common()).Object
	if answer == nil || u.answerIsDropped() {
		return false
	}
	copied, ok := sent.(*ssa.Call)
	return !ok || !library.IsDeepCopy(&copied.Call) || !isVariable(u.call.Args[objectIndex]) ||
		slices.ContainsFunc(*sent.Referrers(), func(use ssa.Instruction) bool {
			_, stored := use.(*ssa.Store)
			return stored || use != w.call && w.Flow.Reaches(w.call, use)
		})
}

// answerIsDropped reports whether the answer goes nowhere, or back into the variable that was sent.
func (u *update) answerIsDropped() bool {
	switch parent := u.at.Parent().Node().(type) {
	case *ast.ExprStmt, *ast.DeferStmt, *ast.GoStmt:
		return true
	case *ast.AssignStmt:
		first := u.text(parent.Lhs[0])
		return first == "_" || first == u.text(u.call.Args[objectIndex]) && !u.declares(parent.Lhs[0])
	}
	return false
}

func (u *update) declares(e ast.Expr) bool {
	name, ok := e.(*ast.Ident)
	return ok && u.Info.Defs[name] != nil
}

// takeOption reports whether an option sets nothing, or just a constant field
// manager, which the writer can take over.
func (u *update) takeOption(option ast.Expr) bool {
	if address, ok := option.(*ast.UnaryExpr); ok {
		option = address.X
	}
	var manager ast.Expr
	switch o := option.(type) {
	case *ast.CompositeLit:
		if len(o.Elts) == 0 {
			return true
		}
		if pair, ok := o.Elts[0].(*ast.KeyValueExpr); ok && len(o.Elts) == 1 && u.text(pair.Key) == "FieldManager" {
			manager = pair.Value
		}
	case *ast.CallExpr:
		if named, ok := types.Unalias(u.Info.TypeOf(o)).(*types.Named); ok && named.Obj().Name() == "FieldOwner" && len(o.Args) == 1 {
			manager = o.Args[0]
		}
	}
	value := u.Info.Types[manager].Value
	if value != nil {
		u.manager = value.ExactString()
	}
	return value != nil
}

func (u *update) findClient() bool {
	method, ok := ast.Unparen(u.call.Fun).(*ast.SelectorExpr)
	if !ok || len(u.call.Args) <= objectIndex {
		return false
	}
	if results, ok := u.Info.TypeOf(u.call).(*types.Tuple); ok && results.Len() == 2 && method.Sel.Name == "UpdateStatus" {
		u.method, u.client, u.clientType = "ApplyTyped", u.text(method.X), u.Info.TypeOf(method.X)
		return true
	}

	status, ok := ast.Unparen(method.X).(*ast.CallExpr)
	if !ok || method.Sel.Name != "Update" {
		return false
	}
	accessor, ok := ast.Unparen(status.Fun).(*ast.SelectorExpr)
	if !ok || u.Info.Selections[accessor] == nil {
		return false
	}
	u.method, u.client, u.clientType = "Apply", u.text(accessor.X), u.Info.TypeOf(accessor.X)
	// For r.Status() with an embedded client, name the client: r.Client.
	path := u.Info.Selections[accessor].Index()
	for _, index := range path[:len(path)-1] {
		field := structOf(u.clientType).Field(index)
		if !field.Exported() && field.Pkg() != u.Types {
			break
		}
		u.client, u.clientType = u.client+"."+field.Name(), field.Type()
	}
	return true
}

// structOf returns the struct that t is or points to, or nil.
func structOf(t types.Type) *types.Struct {
	if pointer, ok := t.Underlying().(*types.Pointer); ok {
		t = pointer.Elem()
	}
	s, _ := t.Underlying().(*types.Struct)
	return s
}

func (u *update) fits(to *writer) error {
	want := to.parameter(u.method, 1)
	if want == nil {
		return fmt.Errorf("%s.Writer has no %s; run statusgen with -client=both", to.Name, u.method)
	}
	if !types.AssignableTo(u.clientType, want) {
		return fmt.Errorf("%s takes a %s, which this client is not; widen the client's type",
			u.method, types.TypeString(want, (*types.Package).Name))
	}
	return nil
}

// edits turns the call into an Apply. UpdateStatus also returned the stored
// object, for which the applied one stands in: Apply brings it up to date.
func (u *update) edits(writer string) []edit.Edit {
	sent := u.call.Args[objectIndex]
	object := u.object
	var edits []edit.Edit
	if u.copyBefore != nil {
		original := object
		if address, ok := sent.(*ast.UnaryExpr); ok && address.Op == token.AND {
			original = strings.TrimPrefix(object, "&")
		}
		object = u.localName("applied")
		edits = append(edits, u.insert(u.copyBefore.Pos(), fmt.Sprintf("%s := %s.DeepCopy()\n", object, original)))
	}
	apply := fmt.Sprintf("%s.%s(%s, %s, %s)", writer, u.method, u.text(u.call.Args[0]), u.client, object)
	if u.method == "ApplyTyped" && !u.answerIsDropped() {
		apply = object + ", " + apply
	} else if assignment, ok := u.at.Parent().Node().(*ast.AssignStmt); ok && u.method == "ApplyTyped" {
		edits = append(edits, u.replace(assignment.Lhs[0].Pos(), assignment.Lhs[1].Pos(), ""))
	}
	return append(edits, u.replace(u.call.Pos(), u.call.End(), apply))
}
