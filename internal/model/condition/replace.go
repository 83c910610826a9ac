package condition

import (
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/statuskit/statuskit/internal/model/flow"
	"github.com/statuskit/statuskit/internal/model/ir"
	"github.com/statuskit/statuskit/internal/model/library"
	"github.com/statuskit/statuskit/internal/model/object"
)

// replace adds the assignment of value.path to the list in holder.
func (b *body) replace(at ssa.Instruction, holder, value ssa.Value, path flow.Path) {
	b.changesList = true
	e := Effect{Op: Replace}
	b.readHolder(&e, holder, at)
	old, _ := ListIn(library.Unwrap(holder).Type())
	empty := isEmpty(value) || path != "" && omits(value, path)
	if !empty && slices.ContainsFunc(b.flow.Origins(value, path, at), func(o flow.Origin) bool {
		return slices.ContainsFunc(b.flow.Origins(holder, old, at), func(was flow.Origin) bool { return was.Value == o.Value && was.Path == o.Path })
	}) {
		return
	}
	if empty {
		e.Traits = Empties
	} else if b.isStoredList(value, path, at) || b.isPutBack(value, at) {
		e.Traits = Carries
	} else if named := OfList(path.TypeIn(value.Type())); named != nil && Lookup(named, Time) != nil && !isLiteral(value) {
		element := path + "[]"
		if isPointer(element.TypeIn(value.Type())) {
			element += "*"
		}
		e.Traits, e.Time = Overwrites, b.instant(value, element+".LastTransitionTime"+inner(Lookup(named, Time).Type()), at)
	}
	if !e.Is(Carries) {
		if from := b.source(value, path, at); from.Open() {
			e.From = from
		}
	}
	b.add(at, e)
}

// isPutBack reports whether a list came out of an object through an accessor:
//
//	list := obj.GetConditions()
//	meta.SetStatusCondition(&list, c)
//	obj.SetConditions(list)
func (b *body) isPutBack(list ssa.Value, at ssa.Instruction) bool {
	return slices.ContainsFunc(b.flow.Origins(list, "", at), func(o flow.Origin) bool {
		getter, ok := o.Value.(*ssa.Call)
		return ok && getter.Call.IsInvoke() && len(getter.Call.Args) == 0 && library.IsObject(getter.Call.Value.Type())
	})
}

// isStoredList reports whether a list is taken as it is from the status of an object.
func (b *body) isStoredList(value ssa.Value, path flow.Path, at ssa.Instruction) bool {
	origins := b.flow.Trace(value, path, at)
	inStatus := func(o flow.Origin) bool {
		return (o.FromServer() || o.Param() != nil) && strings.Contains(string(o.Path), string(flow.Status))
	}
	// A setter that appends to the list leaves it the object's.
	part, inObject := object.PartOf(b.flow, value, path)
	return inObject && part.Path.Within(flow.Status) && slices.ContainsFunc(origins, inStatus) ||
		len(origins) > 0 && !slices.ContainsFunc(origins, func(o flow.Origin) bool { return !inStatus(o) })
}

// isLiteral reports whether the function puts a list together itself, so that
// each element has an effect of its own.
func isLiteral(list ssa.Value) bool {
	switch list := library.Unwrap(list).(type) {
	case *ssa.Slice, *ssa.Phi:
		return true
	case *ssa.Call:
		return library.CallsBuiltin(list, "append")
	}
	return false
}

// omits reports whether v is a struct literal without the field that path starts with.
func omits(v ssa.Value, path flow.Path) bool {
	load, ok := v.(*ssa.UnOp)
	if !ok {
		return false
	}
	field, _, _ := strings.Cut(string(path[1:]), ".")
	return ir.IsTemporary(load.X) && library.LiteralField(v, field) == nil
}

// isEmpty reports whether a list or a status is written as an empty one.
func isEmpty(v ssa.Value) bool {
	switch v := library.Unwrap(v).(type) {
	case *ssa.Const:
		return true
	case *ssa.MakeSlice:
		return isZero(v.Len)
	case *ssa.Slice:
		if pointer, ok := v.X.Type().Underlying().(*types.Pointer); ok && v.High == nil {
			return pointer.Elem().Underlying().(*types.Array).Len() == 0
		}
		return isZero(v.High)
	}
	return false
}

func isZero(v ssa.Value) bool {
	c, ok := v.(*ssa.Const)
	return ok && c.Value != nil && c.Value.String() == "0"
}
