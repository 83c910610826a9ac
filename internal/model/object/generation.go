package object

import (
	"cmp"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/statuskit/statuskit/internal/model/flow"
	"github.com/statuskit/statuskit/internal/model/ir"
	"github.com/statuskit/statuskit/internal/model/library"
)

const observedGeneration = "ObservedGeneration"

// Stamps says where some code assigns an ObservedGeneration. Its lists are sorted.
type Stamps struct {
	Fields []Stamp
	// Setters names the functions like SetObservedGeneration that the code uses.
	Setters []string
	// ByName means that it picks the field by its name, in any kind.
	ByName bool
}

// A Stamp is an assignment to the field of one struct type.
type Stamp struct {
	Holder string
	// Setter names the function that has it, if it counts only where that is used.
	Setter string
}

// Lack reports whether the status of a kind has an ObservedGeneration that none of the code assigns.
func (s Stamps) Lack(kind *types.Named) bool {
	holder := flow.Path(".Status").TypeIn(kind)
	if holder == nil {
		return false
	}
	field, steps, _ := types.LookupFieldOrMethod(holder, true, nil, observedGeneration)
	if _, ok := field.(*types.Var); !ok {
		return false
	}
	for _, embedded := range steps[:len(steps)-1] {
		holder = library.FieldOf(holder, embedded).Type()
	}
	return !s.ByName && !slices.ContainsFunc(s.Fields, func(stamp Stamp) bool {
		return stamp.Holder == library.TypeName(holder) && (stamp.Setter == "" || slices.Contains(s.Setters, stamp.Setter))
	})
}

// StampsOf adds the stamps of a package to those of its imports.
func StampsOf(f *flow.Package, imported []Stamps) (s Stamps) {
	for _, other := range imported {
		s = Stamps{append(s.Fields, other.Fields...), append(s.Setters, other.Setters...), s.ByName || other.ByName}
	}
	for _, fn := range f.Functions {
		if library.NamesCopier(fn.Name()) {
			continue
		}
		for instr := range ir.Instructions(fn) {
			if field, ok := instr.(*ssa.FieldAddr); ok && isStamped(field) {
				s.Fields = append(s.Fields, Stamp{library.TypeName(field.X.Type()), setterName(fn.Name())})
			} else if stampsByName(instr) {
				s.ByName = true
			}
			if setter := setterUsed(instr); setter != "" {
				s.Setters = append(s.Setters, setter)
			}
		}
	}
	slices.SortFunc(s.Fields, func(a, b Stamp) int { return cmp.Or(cmp.Compare(a.Holder, b.Holder), cmp.Compare(a.Setter, b.Setter)) })
	slices.Sort(s.Setters)
	return Stamps{slices.Compact(s.Fields), slices.Compact(s.Setters), s.ByName}
}

// setterName returns a function's name if it is named for the field, and else "".
func setterName(name string) string {
	if strings.HasSuffix(name, observedGeneration) {
		return name
	}
	return ""
}

// setterUsed returns the setterName of the function that an instruction calls or takes the value of.
func setterUsed(instr ssa.Instruction) string {
	if call, ok := instr.(ssa.CallInstruction); ok && call.Common().IsInvoke() {
		return setterName(call.Common().Method.Name())
	}
	for _, operand := range instr.Operands(nil) {
		if fn, ok := (*operand).(*ssa.Function); ok && fn.Object() != nil && setterName(fn.Object().Name()) != "" {
			return setterName(fn.Object().Name())
		}
	}
	return ""
}

// isStamped reports whether a field is given more than the same field of another
// value, or has its address handed on.
func isStamped(field *ssa.FieldAddr) bool {
	variable := library.FieldOf(field.X.Type(), field.Field)
	return variable.Name() == observedGeneration && slices.ContainsFunc(*field.Referrers(), func(user ssa.Instruction) bool {
		switch user := user.(type) {
		case *ssa.UnOp:
			_, optional := user.Type().(*types.Pointer)
			return optional && slices.ContainsFunc(*user.Referrers(), func(user ssa.Instruction) bool { _, ok := user.(*ssa.Store); return ok })
		case *ssa.Store:
			if load, ok := user.Val.(*ssa.UnOp); ok {
				from, ok := load.X.(*ssa.FieldAddr)
				return !ok || library.FieldOf(from.X.Type(), from.Field) != variable
			}
		}
		return true
	})
}

// stampsByName reports whether an instruction names the field in a text, as for
// unstructured objects, raw patches and reflection, or calls an apply configuration's setter.
func stampsByName(instr ssa.Instruction) bool {
	if call, ok := instr.(ssa.CallInstruction); ok {
		if callee := library.Callee(call.Common()); callee != nil && callee.Name() == "With"+observedGeneration && library.PathOf(callee) != library.MetaV1Apply {
			return true
		}
	}
	return slices.ContainsFunc(instr.Operands(nil), func(operand *ssa.Value) bool {
		text, _ := (*operand).(*ssa.Const)
		if _, printed := instr.(*ssa.MakeInterface); text == nil || printed {
			return false
		}
		name, _ := library.StringConstant(text)
		if store, ok := instr.(*ssa.Store); ok && types.IsInterface(store.Val.Type()) {
			return false // a key in a log line
		}
		return strings.EqualFold(name, observedGeneration) || strings.Contains(name, `observedGeneration"`) || strings.HasSuffix(name, "/observedGeneration")
	})
}
