package migrate

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ast/inspector"
	"golang.org/x/tools/go/ssa"

	"github.com/statuskit/statuskit/cmd/statusvet/internal/edit"
	"github.com/statuskit/statuskit/internal/model/ir"
	"github.com/statuskit/statuskit/internal/model/library"
)

// A begin is a call of Begin to insert.
type begin struct {
	site          // of the read
	object string // the variable, or the slice of them
	each   string // for a slice, a format that gives the pointer to an item
	shared bool   // the object is a cache's own, and must be copied first

	after       token.Pos
	guard       string          // a condition to put around it
	returns     *ast.ReturnStmt // if the read is all of this statement, which is then taken apart
	hoistBefore ast.Stmt        // if the read is a copy that is in no variable yet: where to declare one
	inUpdate    bool            // that copy is made in an update, whose own edit names the variable
}

func (b begin) edits(writer string) []edit.Edit {
	object, lines := b.object, ""
	if b.each != "" {
		object = fmt.Sprintf(b.each, b.object+"["+b.index()+"]")
	}
	if b.shared {
		lines = fmt.Sprintf("%[1]s = %[1]s.DeepCopy()\n", object)
	}
	if lines += fmt.Sprintf("%s.Begin(%s)", writer, object); b.each != "" {
		lines = fmt.Sprintf("for %s := range %s {\n%s\n}", b.index(), b.object, lines)
	}
	if b.guard != "" {
		lines = fmt.Sprintf("if %s {\n%s\n}", b.guard, lines)
	}
	switch read := b.node(); {
	case b.returns != nil:
		return []edit.Edit{b.replace(b.returns.Pos(), b.returns.End(), fmt.Sprintf("if err := %s; err != nil {\nreturn err\n}\n%s\nreturn nil", b.text(read), lines))}
	case b.hoistBefore != nil:
		declare := b.insert(b.hoistBefore.Pos(), fmt.Sprintf("%s := %s\n%s\n", object, b.text(read), lines))
		if b.inUpdate {
			return []edit.Edit{declare}
		}
		return []edit.Edit{declare, b.replace(read.Pos(), read.End(), object)}
	}
	return []edit.Edit{b.linesAfter(b.after, lines)}
}

func (b begin) index() string {
	return freshName("i", func(name string) bool { return strings.Split(b.object, ".")[0] == name })
}

// beginOf returns the Begin for a variable that holds the kind or a list of it.
func (s *search) beginOf(read site, object ast.Expr) (b begin, ok bool) {
	if object == nil || !isVariable(object) {
		return b, false
	}
	b = begin{site: read, object: read.text(object)}
	switch t := read.Info.TypeOf(object); {
	case pointee(t) == s.kind:
	case s.isList(t):
		b.object, b.each = strings.TrimPrefix(b.object, "&")+".Items", "&%s"
	case types.Identical(t, types.NewSlice(types.NewPointer(s.kind))):
		b.each = "%s"
	default:
		return b, false
	}
	return b, true
}

// siteOf returns the syntax of a call or an assertion, if it may be edited.
func (s *search) siteOf(read ssa.Instruction) (site, error) {
	c := s.codeOf[read.Parent()]
	at, ok := c.expressionAt(read.Pos())
	if !ok {
		return at, s.errNoPlace(read)
	}
	if err := c.mayEdit(read.Pos()); err != nil {
		return at, fmt.Errorf("the read at %s needs a Begin, and %w", c.place(read.Pos()), err)
	}
	return at, nil
}

func (s *search) errNoPlace(read ssa.Instruction) error {
	return fmt.Errorf("there is no clear place for Begin after the read at %s; "+
		"read into a variable of the kind's type, and return at once if that fails", s.codeOf[read.Parent()].place(ir.Pos(read)))
}

// beginAfterShared plans for an object of a cache, which Begin must not change.
// If the code looks at the status only in copies, those get the Begin.
func (s *search) beginAfterShared(object ssa.Value) error {
	var copies []*ssa.Call
	for _, use := range *object.Referrers() {
		switch use := use.(type) {
		case *ssa.BinOp, *ssa.DebugRef:
			continue
		case *ssa.FieldAddr:
			if fieldOf(use).Name() != "Status" {
				continue
			}
		case *ssa.Call:
			if library.IsDeepCopy(&use.Call) {
				copies = append(copies, use)
				continue
			}
		}
		return s.beginAfterResult(producer(object), true)
	}
	for _, copied := range copies {
		if err := s.beginAfterCopy(copied); err != nil {
			return s.beginAfterResult(producer(object), true)
		}
	}
	return nil
}

// beginAfterCopy gives a copy that is an operand a variable, unless that could change whether it is made.
func (s *search) beginAfterCopy(copied *ssa.Call) error {
	at, err := s.siteOf(copied)
	if err != nil {
		return err
	}
	if len(targets(at.at)) > 0 {
		return s.beginAfterResult(copied, false)
	}
	statement, ok := statementAround(at.at)
	if !ok || pointee(copied.Type()) != s.kind {
		return s.errNoPlace(copied)
	}
	s.begins = append(s.begins, begin{site: at, object: at.localName(lowerFirst(s.kind.Obj().Name()) + "Copy"), hoistBefore: statement})
	return nil
}

func firstOf(list []ast.Expr) ast.Expr {
	if len(list) == 0 {
		return nil
	}
	return list[0]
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

// beginAfterResult plans a Begin for the object that a call or assertion yields.
func (s *search) beginAfterResult(result ssa.Value, shared bool) error {
	read := result.(ssa.Instruction)
	at, err := s.siteOf(read)
	if err == nil {
		left := targets(at.at)
		if b, ok := s.beginOf(at, firstOf(left)); ok {
			b.shared = shared
			return s.place(b, read, left[0], left[1:])
		}
	}
	return s.inCallers(read, ir.Result(result, 0), shared, err)
}

// beginAfterReadInto plans a Begin for the nth argument of a call that fills it.
func (s *search) beginAfterReadInto(read ssa.CallInstruction, n int) error {
	at, err := s.siteOf(read)
	if call, ok := at.node().(*ast.CallExpr); err == nil && ok && n < len(call.Args) {
		if b, ok := s.beginOf(at, call.Args[n]); ok {
			if exit, ok := at.at.Parent().Node().(*ast.ReturnStmt); ok && len(exit.Results) == 1 && library.IsError(at.Info.TypeOf(call)) && inList(at.at.Parent()) {
				b.returns = exit
				s.begins = append(s.begins, b)
				return nil
			}
			if err = s.place(b, read, call.Args[n], targets(at.at)); err == nil {
				return nil
			}
		}
	}
	return s.inCallers(read, library.Unwrap(arguments(read)[n]), false, err)
}

// place puts a Begin where the read is known to have succeeded. The outcomes are
// the variables that tell: err, or ok.
func (s *search) place(b begin, read ssa.Instruction, object ast.Expr, outcomes []ast.Expr) error {
	t := tests{code: b.code, object: b.Info.ObjectOf(rootName(object))}
	for _, outcome := range outcomes {
		if name := rootName(outcome); name != nil {
			t.outcomes = append(t.outcomes, b.Info.ObjectOf(name))
		}
	}
	after, checked := t.successAfter(b.at)
	_, hasOutcome := b.Info.TypeOf(b.node().(ast.Expr)).(*types.Tuple)
	if mayBeNil := hasOutcome && !checked; mayBeNil || !after.IsValid() {
		// The code deals with a failure in its own way, so test for one here.
		statement, inOwn := b.at.Parent().Node().(*ast.AssignStmt)
		if !inOwn || !inList(b.at.Parent()) || len(outcomes) != 1 || !isVariable(outcomes[0]) || !library.IsError(b.Info.TypeOf(outcomes[0])) {
			return s.errNoPlace(read)
		}
		after, b.guard = statement.End(), b.text(outcomes[0])+" == nil"
	}
	b.after = after
	s.begins = append(s.begins, b)
	return nil
}

// inCallers moves the Begin out of a helper that does nothing with the object
// after reading it. If that cannot be done, it fails with cause if there is one.
func (s *search) inCallers(read ssa.Instruction, object ssa.Value, shared bool, cause error) error {
	if cause == nil {
		cause = s.errNoPlace(read)
	}
	helper := read.Parent()
	if object == nil || len(s.callers[helper]) == 0 || s.leaving[helper] {
		return cause
	}
	param, isParam := object.(*ssa.Parameter)
	returned, only := s.handsOn(read, object)
	if !only || !isParam && !returned {
		return cause
	}
	s.leaving[helper] = true
	defer delete(s.leaving, helper)
	for _, call := range s.callers[helper] {
		var err error
		// Other callers have other objects, or other kinds.
		if n := slices.Index(helper.Params, param) - len(helper.Params) + len(arguments(call)); isParam && n >= 0 {
			if slices.ContainsFunc(s.sources(library.Unwrap(arguments(call)[n])), func(v ssa.Value) bool { return s.visited[v] && s.mayHoldKind(v.Type()) }) {
				err = s.beginAfterReadInto(call, n)
			}
		} else if isParam {
			err = cause // the receiver
		} else if result := ir.ResultOf(call, 0); result != nil && s.visited[result] && s.mayHoldKind(result.Type()) {
			err = s.beginAfterResult(call.Value(), shared)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// handsOn reports whether a function returns object as its first result, and
// whether that is all that it does with the object after the read.
func (s *search) handsOn(read ssa.Instruction, object ssa.Value) (returned, only bool) {
	if object.Referrers() == nil {
		return false, false
	}
	// Callers could not tell a nil that is no failure from an object.
	flow := s.codeOf[read.Parent()].Flow
	_, isParam := object.(*ssa.Parameter)
	only = isParam || !slices.ContainsFunc(flow.Exits(read.Parent()), func(exit *ssa.Return) bool {
		return len(exit.Results) == 0 || library.Unwrap(exit.Results[0]) != object
	})
	if !isParam && producer(object) != read.(ssa.Value) {
		if _, isLocal := object.(*ssa.Alloc); !isLocal {
			return false, false // it has other names
		}
	}
	reachable(object, func(v ssa.Value) (next []ssa.Value) {
		for _, use := range *v.Referrers() {
			switch use := use.(type) {
			case *ssa.Phi, *ssa.ChangeType, *ssa.ChangeInterface, *ssa.MakeInterface, *ssa.MultiConvert:
				next = append(next, use.(ssa.Value))
			case *ssa.Return:
				returned = returned || use.Results[0] == v
			case *ssa.BinOp, *ssa.DebugRef:
			case *ssa.Call:
				only = only && (use == read || !flow.Reaches(read, use))
			default:
				only = false
			}
		}
		return next
	})
	return returned, only
}
