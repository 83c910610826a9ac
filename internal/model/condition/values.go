package condition

import (
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/statuskit/statuskit/internal/model/flow"
	"github.com/statuskit/statuskit/internal/model/library"
)

// A reader works out the values of one field from v.path, just before at.
type reader func(m *Model, v ssa.Value, path flow.Path, at ssa.Instruction) Values

// readers pairs each field of an effect with the way to read it.
func (e *Effect) readers() []fieldReader {
	return []fieldReader{
		{Type, &e.Type, (*Model).word}, {Status, &e.Status, (*Model).word}, {Reason, &e.Reason, (*Model).word},
		{Message, &e.Message, (*Model).prose}, {Time, &e.Time, (*Model).instant}, {Generation, &e.Generation, (*Model).word},
		{0, &e.List, (*Model).list}, {0, &e.Kind, (*Model).kind}, {0, &e.From, (*Model).source},
	}
}

type fieldReader struct {
	field  Field
	values *Values
	read   reader
}

// readCondition fills in the fields from a condition or a pointer to one.
func (m *Model) readCondition(e *Effect, v ssa.Value, at ssa.Instruction) {
	named, base := Of(v.Type()), flow.Path("")
	if list := OfList(v.Type()); list != nil {
		named, base = list, "[]"
	}
	if named == nil {
		e.Type, e.Status = unknown, unknown
		return
	}
	if isPointer(base.TypeIn(v.Type())) {
		base += "*"
	}
	e.Shape = m.shapeOf(named)
	for _, r := range e.readers() {
		if r.field != 0 && e.Shape.Fields.Has(r.field) {
			*r.values = r.read(m, v, base+"."+flow.Path(r.field.String())+inner(Lookup(named, r.field).Type()), at)
		}
	}
}

// inner returns the path from a field of type t to the value that matters.
func inner(t types.Type) (path flow.Path) {
	if isPointer(t) {
		path = "*"
	}
	if library.IsType(t, library.MetaV1, "Time", "MicroTime") {
		path += ".Time"
	}
	return path
}

// valueOf turns an origin into a value. What is left zero is the constant "".
func valueOf(o flow.Origin) Value {
	switch o.Kind {
	case flow.Parameter:
		// A matcher that passes the fields of an "any" to itself would have paths without end.
		untyped, ok := o.Param().Type().Underlying().(*types.Interface)
		if fn := o.Param().Parent(); fn.Parent() == nil && (!ok || !untyped.Empty() || !strings.Contains(string(o.Path), ".")) {
			return Value{Kind: flow.Parameter, Param: slices.Index(fn.Params, o.Param()), Path: o.Path}
		}
	case flow.Constant, flow.Built:
		text, isText := o.Text()
		switch {
		case isText || o.Kind == flow.Built || o.Literal == "nil" || o.Literal == "0":
			return Value{Kind: flow.Constant, Text: text}
		case o.Literal == "true":
			return Value{Kind: flow.Constant, Text: True}
		case o.Literal == "false":
			return Value{Kind: flow.Constant, Text: False}
		}
	case flow.Clock, flow.ErrorText, flow.JSON:
		return Value{Kind: o.Kind, Where: o.Where}
	}
	return Value{Kind: flow.Unknown}
}

// word reads a type, a status or a reason.
func (m *Model) word(v ssa.Value, path flow.Path, at ssa.Instruction) (values Values) {
	for _, o := range m.throughVariables(m.flow.Origins(v, path, at)) {
		if format, operands := formatOf(o); format != "" {
			values = values.with(Value{Kind: flow.Constant, Text: format, Format: true})
			for _, operand := range operands {
				if library.IsError(library.Unwrap(operand).Type()) || slices.ContainsFunc(m.flow.Origins(operand, "", o.Value.(ssa.Instruction)), isErrorText) {
					values = values.with(Value{Kind: flow.ErrorText})
				}
			}
		} else if call, ok := o.Value.(*ssa.Call); ok && o.Kind == flow.Computed && spellsItself(call) {
			values = values.with(m.word(call.Call.Args[0], "", call)...)
		} else if printsBool(o) {
			values = values.with(constantOf("true")...).with(constantOf("false")...)
		} else {
			values = values.with(valueOf(o))
		}
		if isPartial(o) {
			values = values.with(unknown...)
		}
	}
	if len(values) == 0 {
		return unknown
	}
	return values
}

// throughVariables replaces each package variable that holds only constants, such as a table of types, by those.
func (m *Model) throughVariables(origins []flow.Origin) (all []flow.Origin) {
	for _, o := range origins {
		held := []flow.Origin{o}
		if o.Kind == flow.Global {
			if held = m.flow.Continue(held); len(held) == 0 || slices.ContainsFunc(held, func(o flow.Origin) bool { return o.Kind != flow.Constant || o.IsZero() }) {
				held = []flow.Origin{o}
			}
		}
		all = append(all, held...)
	}
	return all
}

// spellsItself reports whether a call is of the String method of a constant string.
// Names often come from a package that has nothing else to do with Kubernetes, and so no summary.
func spellsItself(call *ssa.Call) bool {
	callee := library.Callee(&call.Call)
	if callee == nil || callee.Name() != "String" || len(call.Call.Args) != 1 {
		return false
	}
	_, constant := call.Call.Args[0].(*ssa.Const)
	_, given := call.Call.Args[0].(*ssa.Parameter)
	return (constant || given) && library.IsString(call.Call.Args[0].Type())
}

// printsBool reports whether a text is Go's lower-case spelling of a bool.
func printsBool(o flow.Origin) bool {
	call, ok := o.Value.(*ssa.Call)
	if ok && library.CalleeName(&call.Call) == "fmt.Sprint" {
		operands := library.Elements(call.Call.Args[0])
		return len(operands) == 1 && library.IsBool(library.Unwrap(operands[0]).Type())
	}
	return ok && library.CalleeName(&call.Call) == "strconv.FormatBool"
}

// isPartial reports whether a text may have other values than its origins show.
// They leave out what a function returns along with an error, what a library fills
// a variable with, as errors.As does, and what the steps in a list do to a shared struct.
func isPartial(o flow.Origin) bool {
	switch v := o.Value.(type) {
	case *ssa.Call:
		results := v.Call.Signature().Results()
		return results.Len() > 1 && library.IsError(results.At(results.Len()-1).Type()) &&
			slices.ContainsFunc(slices.Collect(results.Variables()), func(result *types.Var) bool { return library.IsString(result.Type()) })
	case *ssa.Alloc:
		return slices.ContainsFunc(*v.Referrers(), func(user ssa.Instruction) bool {
			_, escapes := user.(*ssa.MakeInterface)
			return (escapes || v.Heap && strings.HasPrefix(string(o.Path), "*.")) && Of(v.Type()) == nil
		})
	}
	return false
}

func isErrorText(o flow.Origin) bool { return o.Kind == flow.ErrorText }

// formatOf describes a concatenation or a Sprintf as a format and its operands.
func formatOf(o flow.Origin) (format string, operands []ssa.Value) {
	if o.Kind != flow.Computed {
		return "", nil
	}
	switch v := o.Value.(type) {
	case *ssa.BinOp:
		if v.Op != token.ADD || !library.IsString(v.Type()) {
			break
		}
		for _, side := range []ssa.Value{v.X, v.Y} {
			if text, ok := library.StringConstant(side); ok {
				format += strings.ReplaceAll(text, "%", "%%")
			} else if nested, more := formatOf(flow.Origin{Kind: flow.Computed, Value: side}); nested != "" {
				format, operands = format+nested, append(operands, more...)
			} else {
				format, operands = format+"%s", append(operands, side)
			}
		}
	case *ssa.Call:
		if library.CalleeName(&v.Call) == "fmt.Sprintf" {
			format, _ = library.StringConstant(v.Call.Args[0])
			operands = library.Elements(v.Call.Args[1])
		}
	}
	return format, operands
}

// instant reads a time, through conversions such as UTC and Format.
func (m *Model) instant(v ssa.Value, path flow.Path, at ssa.Instruction) (values Values) {
	seen := map[*ssa.Call]bool{}
	var read func(v ssa.Value, path flow.Path, at ssa.Instruction)
	read = func(v ssa.Value, path flow.Path, at ssa.Instruction) {
		for _, o := range m.flow.Origins(v, path, at) {
			call, _ := o.Value.(*ssa.Call)
			if o.Kind != flow.Computed || call == nil || len(call.Call.Args) == 0 || !isTime(call.Call.Args[0].Type()) {
				values = values.with(valueOf(o))
			} else if !seen[call] {
				seen[call] = true
				read(call.Call.Args[0], inner(call.Call.Args[0].Type()), call)
			}
		}
	}
	read(v, path, at)
	return values
}

// IsNow reports whether the time v is the current time, as far as this
// package's callers show.
func (m *Model) IsNow(v ssa.Value, at ssa.Instruction) bool {
	values := m.instant(v, inner(v.Type()), at)
	if values.All(flow.Clock, flow.Parameter) && values.Open() {
		values = nil
		for _, o := range m.flow.Trace(v, inner(v.Type()), at) {
			// An exported helper's own "now" parameter is taken at its word.
			if o.Param() == nil || o.Param().Name() != "now" {
				values = values.with(valueOf(o))
			} else {
				values = values.with(Value{Kind: flow.Clock})
			}
		}
	}
	return values.All(flow.Clock)
}

func isTime(t types.Type) bool {
	return library.IsType(t, "time", "Time") || library.IsType(t, library.MetaV1, "Time", "MicroTime")
}

// list reads where a list of conditions comes from.
func (m *Model) list(v ssa.Value, path flow.Path, at ssa.Instruction) (values Values) {
	for _, o := range m.flow.Origins(v, path, at) {
		if o.Kind == flow.Built || o.Kind == flow.Constant {
			values = values.with(Value{Kind: flow.Built})
		} else {
			values = values.with(valueOf(o))
		}
	}
	return values
}

// source reads whether a list is that of a stored status, or else which parameters it may be.
func (m *Model) source(v ssa.Value, path flow.Path, at ssa.Instruction) (values Values) {
	for _, o := range m.flow.Origins(v, path, at) {
		if o.FromServer() && strings.Contains(string(o.Path), string(flow.Status)) {
			return Values{{Kind: flow.LiveRead}}
		}
		if o.Param() != nil {
			values = values.with(valueOf(o))
		}
	}
	return values
}

// Stored reports whether the list at v.path may be one that this code did not build.
func (m *Model) Stored(v ssa.Value, path flow.Path, at ssa.Instruction) bool {
	return slices.ContainsFunc(m.flow.Trace(v, path, at), func(o flow.Origin) bool { return o.Kind == flow.Parameter || o.Kind.FromServer() })
}

// kind reads the type of the object that v is, or is a part of.
func (m *Model) kind(v ssa.Value, path flow.Path, _ ssa.Instruction) Values {
	place := m.flow.PlaceAt(library.Unwrap(v), path)
	name, t := "", place.Root.Type()
	for step := range (place.Path + "&").Steps() {
		if t == nil {
			break
		}
		if !library.IsInterface(t) && library.IsObject(t) {
			name = library.TypeName(t)
		}
		t = step.TypeIn(t)
	}
	if name != "" {
		return constantOf(name)
	}
	roots := []ssa.Value{place.Root}
	if phi, ok := place.Root.(*ssa.Phi); ok {
		roots = phi.Edges // a parameter that is given a default
	}
	// conditions := w.Status.Conditions
	if variable, ok := place.Root.(*ssa.Alloc); ok && OfList(variable.Type().(*types.Pointer).Elem()) != nil {
		for _, user := range *variable.Referrers() {
			if store, ok := user.(*ssa.Store); ok && store.Addr == variable {
				if _, copied := m.flow.PlaceOf(store.Val).Root.(*ssa.Parameter); copied {
					return m.kind(store.Val, "", nil)
				}
			}
		}
	}
	for _, root := range roots {
		if param, ok := root.(*ssa.Parameter); ok {
			return Values{valueOf(flow.Origin{Kind: flow.Parameter, Value: param})}
		}
	}
	return unknown
}

// KindOf returns the type of the object that v is a part of.
func (m *Model) KindOf(v ssa.Value) Values { return m.kind(v, "", nil) }
