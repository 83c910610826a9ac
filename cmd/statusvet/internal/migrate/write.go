package migrate

import (
	"errors"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"strings"

	"golang.org/x/tools/go/ast/inspector"
	"golang.org/x/tools/go/types/typeutil"

	"github.com/statuskit/statuskit/cmd/statusvet/internal/edit"
)

// A write is a call of UpdateStatus or Status().Update.
type write struct {
	at     inspector.Cursor
	call   *ast.CallExpr
	kind   *types.Named
	method string // of the writer, to take its place

	client     string
	clientType types.Type
	manager    string // an expression for its field manager, if it names one
}

// In every form of write, the object follows the context.
const objectIndex = 1

func (c *code) writeAt(pos, end token.Pos) (*write, error) {
	at, ok := c.root.FindByPos(pos, max(pos, end))
	if !ok || !c.editable(at) {
		return nil, errors.New("the file goes through cgo; call Begin and Apply by hand")
	}
	if statement, ok := at.Node().(*ast.ExprStmt); ok {
		at = at.Child(statement.X)
	}
	call, at, _ := enclosing[*ast.CallExpr](at)
	w := &write{at: at, call: call}
	if call == nil || !w.findClient(c) {
		return nil, errors.New("a helper makes the write; call Begin after the read, and have the helper call the same writer's Apply")
	}
	if w.kind = pointee(c.Info.TypeOf(call.Args[objectIndex])); w.kind == nil {
		return nil, errors.New("this write serves any kind, and a writer serves one; call each kind's Begin and Apply in the callers")
	}
	if !isVariable(call.Args[objectIndex]) {
		return nil, errors.New("the object is not in a variable; put it in one, straight after the read")
	}
	for _, option := range call.Args[objectIndex+1:] {
		if call.Ellipsis.IsValid() || !w.takeOption(c, option) {
			return nil, errors.New("the write has options, and Apply takes none; drop them if they can go")
		}
	}
	return w, nil
}

// takeOption reports whether an option sets nothing, or just a constant field
// manager, which the writer can take over.
func (w *write) takeOption(c *code, option ast.Expr) bool {
	if address, ok := option.(*ast.UnaryExpr); ok {
		option = address.X
	}
	var manager ast.Expr
	switch o := option.(type) {
	case *ast.CompositeLit:
		if len(o.Elts) == 0 {
			return true
		}
		if pair, ok := o.Elts[0].(*ast.KeyValueExpr); ok && len(o.Elts) == 1 && c.text(pair.Key) == "FieldManager" {
			manager = pair.Value
		}
	case *ast.CallExpr:
		if named, ok := types.Unalias(c.Info.TypeOf(o)).(*types.Named); ok && named.Obj().Name() == "FieldOwner" && len(o.Args) == 1 {
			manager = o.Args[0]
		}
	}
	value := c.Info.Types[manager].Value
	if value == nil {
		return false
	}
	w.manager = value.ExactString()
	if name, ok := manager.(*ast.Ident); ok && c.Info.Uses[name].Parent() == c.Types.Scope() {
		w.manager = name.Name
	}
	return true
}

func (w *write) findClient(c *code) bool {
	method, ok := ast.Unparen(w.call.Fun).(*ast.SelectorExpr)
	if !ok || len(w.call.Args) <= objectIndex {
		return false
	}
	if results, ok := c.Info.TypeOf(w.call).(*types.Tuple); ok && results.Len() == 2 && method.Sel.Name == "UpdateStatus" {
		w.method, w.client, w.clientType = "ApplyTyped", c.text(method.X), c.Info.TypeOf(method.X)
		return true
	}

	status, ok := ast.Unparen(method.X).(*ast.CallExpr)
	if !ok || method.Sel.Name != "Update" || !inControllerRuntime(typeutil.Callee(c.Info, w.call)) {
		return false
	}
	accessor, ok := ast.Unparen(status.Fun).(*ast.SelectorExpr)
	if !ok || c.Info.Selections[accessor] == nil {
		return false
	}
	w.method, w.client, w.clientType = "Apply", c.text(accessor.X), c.Info.TypeOf(accessor.X)
	// For r.Status() with an embedded client, name the client: r.Client.
	path := c.Info.Selections[accessor].Index()
	for _, index := range path[:len(path)-1] {
		field := structOf(w.clientType).Field(index)
		if !field.Exported() && field.Pkg() != c.Types {
			break
		}
		w.client, w.clientType = w.client+"."+field.Name(), field.Type()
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

func inControllerRuntime(object types.Object) bool {
	return object != nil && object.Pkg() != nil && strings.Contains(object.Pkg().Path(), "sigs.k8s.io/controller-runtime/")
}

// fits reports why the writer cannot stand in for w.
func (w *write) fits(to *writer) error {
	want := to.parameter(w.method, 1)
	if want == nil {
		return fmt.Errorf("%s.Writer has no %s; run statusgen with -client=both", to.pkg.Name(), w.method)
	}
	if !types.AssignableTo(w.clientType, want) {
		return fmt.Errorf("%s takes a %s, which this client is not; widen the client's type",
			w.method, types.TypeString(want, (*types.Package).Name))
	}
	return nil
}

// edits turns the call into an Apply. UpdateStatus also returned the stored
// object, for which the applied one stands in: Apply brings it up to date.
func (w *write) edits(c *code, wired *wiring) []edit.Edit {
	object := c.text(w.call.Args[objectIndex])
	apply := fmt.Sprintf("%s.%s(%s, %s, %s)", wired.writerAt(w.at), w.method, c.text(w.call.Args[0]), w.client, object)
	var edits []edit.Edit
	if w.method == "ApplyTyped" {
		switch parent := w.at.Parent().Node().(type) {
		case *ast.ExprStmt, *ast.DeferStmt, *ast.GoStmt:
		case *ast.AssignStmt:
			if first := c.text(parent.Lhs[0]); first == "_" || first == object && !c.declares(parent.Lhs[0]) {
				edits = append(edits, c.replace(parent.Lhs[0].Pos(), parent.Lhs[1].Pos(), ""))
			} else {
				apply = object + ", " + apply
			}
		default:
			apply = object + ", " + apply
		}
	}
	return append(edits, c.replace(w.call.Pos(), w.call.End(), apply))
}

func (c *code) declares(e ast.Expr) bool {
	name, ok := e.(*ast.Ident)
	return ok && c.Info.Defs[name] != nil
}
