package condition

import (
	"go/constant"
	"go/types"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/statuskit/statuskit/internal/model/flow"
	"github.com/statuskit/statuskit/internal/model/library"
)

// The values of a condition's status.
const (
	True    = "True"
	False   = "False"
	Unknown = "Unknown"
)

// A Field is one of the conventional fields of a condition.
type Field uint8

// The fields, usable as a set.
const (
	Type Field = 1 << iota
	Status
	Reason
	Message
	Time
	Generation
)

var fieldNames = map[Field]string{
	Type: "Type", Status: "Status", Reason: "Reason", Message: "Message",
	Time: "LastTransitionTime", Generation: "ObservedGeneration",
}

// String returns the field's name in Go.
func (f Field) String() string { return fieldNames[f] }

// Has reports whether the set holds any of the fields.
func (f Field) Has(fields Field) bool { return f&fields != 0 }

func fieldNamed(name string) Field {
	for f := Type; f <= Generation; f <<= 1 {
		if f.String() == name {
			return f
		}
	}
	return 0
}

// Of returns the condition type that t is or points to, or nil. A condition is
// a struct with a Type and a Status that is True, False or Unknown.
func Of(t types.Type) *types.Named {
	if pointer, ok := t.Underlying().(*types.Pointer); ok {
		t = pointer.Elem()
	}
	named, ok := types.Unalias(t).(*types.Named)
	if !ok {
		return nil
	}
	typ, status := Lookup(named, Type), Lookup(named, Status)
	if typ == nil || status == nil || !library.IsString(typ.Type()) || !library.IsString(status.Type()) {
		return nil
	}
	// A plain string does not list its values, so the rest has to tell.
	if Lookup(named, Time) != nil || strings.HasSuffix(named.Obj().Name(), "Condition") || hasTrue(status.Type()) {
		return named
	}
	return nil
}

// OfList returns the condition type that the slice t holds, or nil.
func OfList(t types.Type) *types.Named {
	if slice, ok := t.Underlying().(*types.Slice); ok {
		return Of(slice.Elem())
	}
	return nil
}

// Lookup returns a field of a condition type, or nil if it has none.
func Lookup(condition *types.Named, f Field) *types.Var {
	if fields, ok := condition.Underlying().(*types.Struct); ok {
		for field := range fields.Fields() {
			if field.Name() == f.String() {
				return field
			}
		}
	}
	return nil
}

// FieldAt returns the condition and the field that an address points into, or nil.
func FieldAt(address ssa.Value) (ssa.Value, Field) {
	if field, ok := address.(*ssa.FieldAddr); ok {
		return selected(field.X, field.Field)
	}
	return nil, 0
}

// fieldRead returns the condition and the field that v is read from, or nil.
func fieldRead(v ssa.Value) (ssa.Value, Field) {
	switch v := library.Unwrap(v).(type) {
	case *ssa.UnOp:
		return FieldAt(v.X)
	case *ssa.Field:
		return selected(v.X, v.Field)
	}
	return nil, 0
}

func selected(from ssa.Value, index int) (ssa.Value, Field) {
	if f := fieldNamed(library.FieldOf(from.Type(), index).Name()); f != 0 && Of(from.Type()) != nil {
		return from, f
	}
	return nil, 0
}

// ListIn returns the path from a value of type t to the conditions that it is,
// points to, or has in a field or in its status.
func ListIn(t types.Type) (flow.Path, bool) {
	var path flow.Path
	if pointer, ok := t.Underlying().(*types.Pointer); ok {
		path, t = "*", pointer.Elem()
	}
	if OfList(t) != nil {
		return path, true
	}
	if fields, ok := t.Underlying().(*types.Struct); ok {
		for field := range fields.Fields() {
			_, isStruct := field.Type().Underlying().(*types.Struct)
			if OfList(field.Type()) != nil || isStruct && (field.Embedded() || field.Name() == "Status") {
				if rest, ok := ListIn(field.Type()); ok {
					return path + "." + flow.Path(field.Name()) + rest, true
				}
			}
		}
	}
	return "", false
}

func isPointer(t types.Type) bool {
	_, ok := t.Underlying().(*types.Pointer)
	return ok
}

// hasTrue reports whether t is declared with a constant "True".
func hasTrue(t types.Type) bool {
	named, ok := types.Unalias(t).(*types.Named)
	if !ok || named.Obj().Pkg() == nil {
		return false
	}
	if named.Obj().Name() == "ConditionStatus" {
		return true
	}
	scope := named.Obj().Pkg().Scope()
	for _, name := range scope.Names() {
		if c, ok := scope.Lookup(name).(*types.Const); ok && c.Type() == named && constant.StringVal(c.Val()) == True {
			return true
		}
	}
	return false
}
