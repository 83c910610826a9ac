package condition

import (
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/statuskit/statuskit/internal/model/flow"
	"github.com/statuskit/statuskit/internal/model/ir"
	"github.com/statuskit/statuskit/internal/model/library"
)

// A body gathers the uses of one declared function and its closures.
type body struct {
	*Model
	fn       *ssa.Function
	uses     []Use
	compares Field

	statuses    Values                            // what the function compares a status with
	timeCopy    ssa.Instruction                   // where it gives one condition the time of another
	restores    bool                              // and that one is in a list
	carried     []*ssa.Store                      // where it moves an entry to a new list
	shortens    bool                              // it cuts entries out of a list
	deletions   map[*ssa.Function]ssa.Instruction // by the predicate given to DeleteFunc
	editsEntry  bool                              // it changes a condition that is in the list
	changesList bool                              // it assigns a list
}

func (b *body) collect(fn *ssa.Function) {
	for _, block := range fn.Blocks {
		for _, instr := range block.Instrs {
			switch instr := instr.(type) {
			case *ssa.Store:
				b.store(instr)
			case *ssa.BinOp:
				b.comparison(instr)
			case *ssa.Lookup:
				b.keyedBy(instr, instr.Index)
			case *ssa.MapUpdate:
				b.keyedBy(instr, instr.Key)
			case ssa.CallInstruction:
				b.call(instr)
			}
		}
	}
	for _, closure := range fn.AnonFuncs {
		b.collectClosure(closure)
	}
}

// collectClosure takes a closure that its function calls several times once for each
// call, so that the type of one does not pair with the status of another.
func (b *body) collectClosure(closure *ssa.Function) {
	first, calls := len(b.uses), b.flow.Callers(closure)
	b.collect(closure)
	isMixed := func(use Use) bool { return len(use.Type) > 1 && len(use.Status) > 1 }
	if len(calls) < 2 || len(calls) > maxEffects || !slices.ContainsFunc(b.uses[first:], isMixed) || slices.ContainsFunc(calls, func(c ir.Call) bool { return !c.Local() }) {
		return
	}
	b.uses = b.uses[:first]
	for _, call := range calls {
		b.flow.During(call, func() { b.collect(closure) })
	}
}

// add records an effect that an instruction has itself.
func (b *body) add(at ssa.Instruction, e Effect) {
	e.Where, e.entry = b.flow.Where(ir.Pos(at)), at
	b.uses = append(b.uses, Use{Effect: e, At: at})
}

func (b *body) store(store *ssa.Store) {
	if from, field := FieldAt(store.Addr); from != nil {
		b.edit(store, from, field)
		return
	}
	if _, local := store.Addr.(*ssa.Alloc); local {
		return
	}
	element, isElement := store.Addr.(*ssa.IndexAddr)
	switch t := store.Val.Type(); {
	case Of(t) == nil:
		if path, ok := ListIn(t); ok && !isPointer(t) && !isElement {
			b.replace(store, store.Addr, store.Val, path)
		}
	case isElement && isPointer(element.X.Type()):
		b.literalElement(store, element.X)
	case isElement || !isPointer(t) && b.InList(store.Addr):
		b.overwrite(store)
	}
}

// edit adds the assignment of one field of a condition.
func (b *body) edit(store *ssa.Store, from ssa.Value, field Field) {
	if field == Time && slices.ContainsFunc(b.flow.Origins(store.Val, "", store), isStoredTime) {
		b.timeCopy = store
		b.restores = b.restores || b.InList(from) || b.isRangeCopy(from)
	}
	if !b.InList(from) && !b.isRangeCopy(from) || !field.Has(Status|Reason|Message) {
		return
	}
	b.editsEntry = true
	e := Effect{Op: Set, Traits: Edit, Shape: b.shapeOf(Of(from.Type())), Kind: b.KindOf(from)}
	for _, r := range e.readers() {
		if r.field == field {
			*r.values = r.read(b.Model, store.Val, inner(store.Val.Type()), store)
		}
	}
	if element, ok := from.(*ssa.IndexAddr); ok && field == Status && e.Shape.Fields.Has(Generation) && b.list(element.X, "", store).Fresh() {
		e.Generation = b.word(from, "*.ObservedGeneration", store)
	}
	b.add(store, e)
}

func isStoredTime(o flow.Origin) bool {
	return strings.Contains(string(o.Path), Time.String()) && o.Kind != flow.Built
}

// overwrite adds the assignment of a whole condition to an entry of a list.
func (b *body) overwrite(store *ssa.Store) {
	b.editsEntry = true
	e := Effect{Op: Set, Traits: Overwrites, Kind: b.KindOf(store.Addr), List: unknown}
	if element, ok := store.Addr.(*ssa.IndexAddr); ok {
		e.List = b.list(element.X, "", store)
	}
	if b.isEditedEntry(store.Val) {
		e.Traits = 0
	}
	if b.readCondition(&e, store.Val, store); !b.carriesOver(store) {
		b.add(store, e)
	}
}

// literalElement adds an element of a slice literal or of the arguments of an
// append, if it goes on to be stored.
func (b *body) literalElement(store *ssa.Store, array ssa.Value) {
	for _, user := range *array.Referrers() {
		slice, ok := user.(*ssa.Slice)
		if !ok {
			continue
		}
		e, at := Effect{Op: Set, Kind: unknown}, ssa.Instruction(store)
		list := ssa.Value(slice)
		if call := appendOf(slice); call != nil {
			list, at = call, call
			e.Traits, e.Kind, e.List = Appends, b.KindOf(call.Call.Args[0]), b.list(call.Call.Args[0], "", call)
		}
		holder, kept := b.destination(list)
		if b.readCondition(&e, store.Val, store); !kept {
			return
		}
		if b.carriesOver(store) {
			b.carried = append(b.carried, store)
			return
		}
		if holder != nil && (e.List == nil || e.List.Fresh()) && !b.isEditedEntry(store.Val) {
			e.Traits, e.Kind, e.List = Overwrites, b.KindOf(holder.Addr), b.list(holder.Addr, "*", holder)
			if at == store && holder.Block() != store.Block() {
				at = holder // a test may stand between the literal and its use
			}
		}
		b.add(at, e)
	}
}

func appendOf(elements *ssa.Slice) *ssa.Call {
	for _, user := range *elements.Referrers() {
		if call, ok := user.(*ssa.Call); ok && library.CallsBuiltin(call, "append") && call.Call.Args[1] == elements {
			return call
		}
	}
	return nil
}

// destination reports whether a new list is kept: assigned, returned, or handed
// to something that sets conditions. It also returns the assignment to a field.
func (b *body) destination(list ssa.Value) (holder *ssa.Store, kept bool) {
	seen := map[ssa.Value]bool{list: true}
	for pending := []ssa.Value{list}; len(pending) > 0; pending = pending[1:] {
		for _, user := range *pending[0].Referrers() {
			var next ssa.Value
			switch user := user.(type) {
			case *ssa.Phi, *ssa.ChangeType:
				next = user.(ssa.Value)
			case *ssa.Return, *ssa.IndexAddr:
				kept = true
			case *ssa.Store:
				if _, local := user.Addr.(*ssa.Alloc); !local {
					return user, true
				}
				kept = true
			case *ssa.Call:
				if library.CallsBuiltin(user, "append") {
					next = user
				} else if callee := library.Callee(&user.Call); callee != nil && !b.spreads(user, list) {
					kept = kept || strings.Contains(callee.Name(), "Condition") && !library.IsBool(user.Type()) || len(b.Callee(user).Effects) > 0 && !library.IsBool(user.Type())
				}
			}
			if next != nil && !seen[next] {
				seen[next] = true
				pending = append(pending, next)
			}
		}
	}
	return nil, kept
}

// spreads reports whether a call's own effects cover each element of a literal argument.
func (b *body) spreads(call *ssa.Call, literal ssa.Value) bool {
	if _, known := library.ConditionHelperOf(library.Callee(&call.Call)); known {
		return true
	}
	index := slices.Index(library.Args(&call.Call), literal)
	return slices.ContainsFunc(b.Callee(call).Effects, func(e Effect) bool {
		return e.Op == Set && len(e.Type) == 1 && e.Type.Open() && e.Type[0].Param == index
	})
}

// isEditedEntry reports whether v is the copy of an old entry, whose edits are
// judged where they are made.
func (b *body) isEditedEntry(v ssa.Value) bool {
	load, ok := v.(*ssa.UnOp)
	return ok && b.isRangeCopy(load.X)
}

// carriesOver reports whether a store only moves an entry of one list to another.
func (b *body) carriesOver(store *ssa.Store) bool {
	isEntry := func(o flow.Origin) bool {
		return (o.Kind == flow.Parameter && !b.isVariadic(o.Value) || o.Kind.FromServer()) && strings.Contains(string(o.Path), "[]")
	}
	var entry flow.Path
	if isPointer(store.Val.Type()) {
		entry = "*"
	}
	return slices.ContainsFunc(b.flow.Origins(store.Val, entry+".Type", store), isEntry) &&
		slices.ContainsFunc(b.flow.Origins(store.Val, entry+".Status", store), isEntry)
}

// isVariadic reports whether v is the parameter in which the function takes any number of new conditions.
func (b *body) isVariadic(v ssa.Value) bool {
	return b.fn.Signature.Variadic() && v == b.fn.Params[len(b.fn.Params)-1]
}
