package ir

import (
	"go/token"
	"go/types"
	"iter"
	"maps"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/statuskit/statuskit/internal/model/library"
)

// CallOf returns the call that v is a result of, and which result, or nil.
func CallOf(v ssa.Value) (*ssa.Call, int) {
	index := 0
	if extract, ok := v.(*ssa.Extract); ok {
		v, index = extract.Tuple, extract.Index
	}
	call, _ := v.(*ssa.Call)
	return call, index
}

// SoleStore returns the one assignment of a variable that is otherwise only
// read. SSA keeps such a variable in memory when a closure captures it.
func (p *Package) SoleStore(variable *ssa.Alloc) *ssa.Store {
	sole, ok := p.soleStores[variable]
	if ok {
		return sole
	}
	for _, user := range p.variableUsers(variable) {
		if load, ok := user.(*ssa.UnOp); ok && load.Op == token.MUL {
			if sole == nil && load.Block() == variable.Block() {
				break // read while it is still zero
			}
			continue
		}
		store, ok := user.(*ssa.Store)
		if !ok || sole != nil || store.Addr != variable || store.Block() != variable.Block() {
			sole = nil
			break
		}
		sole = store
	}
	p.soleStores[variable] = sole
	return sole
}

// variableUsers returns the instructions that use a variable's address, in its
// function and in the closures that capture it.
func (p *Package) variableUsers(variable ssa.Value) []ssa.Instruction {
	var users []ssa.Instruction
	for _, user := range *variable.Referrers() {
		closure, ok := user.(*ssa.MakeClosure)
		if !ok || closure.Fn.(*ssa.Function).Parent() == nil {
			users = append(users, user)
			continue
		}
		captured := closure.Fn.(*ssa.Function).FreeVars[slices.Index(closure.Bindings, variable)]
		users = append(users, p.variableUsers(captured)...)
	}
	return users
}

// Readers returns the loads of the local variable that a store assigns, in its
// function and in closures.
func (p *Package) Readers(store *ssa.Store) []ssa.Value {
	variable, ok := p.Variable(store.Addr).(*ssa.Alloc)
	if !ok {
		return nil
	}
	var loads []ssa.Value
	for _, user := range p.variableUsers(variable) {
		if load, ok := user.(*ssa.UnOp); ok && (load.Parent() != store.Parent() || p.Reaches(store, load)) {
			loads = append(loads, load)
		}
	}
	return loads
}

// variableAt returns the struct field or package variable at an address, or nil.
func variableAt(address ssa.Value) types.Object {
	switch address := address.(type) {
	case *ssa.FieldAddr:
		return library.FieldOf(address.X.Type(), address.Field)
	case *ssa.Global:
		return address.Object()
	}
	return nil
}

// Variable returns the variable that a closure has captured as v, or else v.
func (p *Package) Variable(v ssa.Value) ssa.Value {
	for captured, ok := v.(*ssa.FreeVar); ok && p.bindings[captured] != nil; captured, ok = v.(*ssa.FreeVar) {
		v = p.bindings[captured]
	}
	return v
}

// Assignments returns the package's stores to a struct field or a package variable.
func (p *Package) Assignments(variable types.Object) []*ssa.Store { return p.assignments[variable] }

// AssignedVariables yields the struct fields and package variables that the package stores to.
func (p *Package) AssignedVariables() iter.Seq[types.Object] { return maps.Keys(p.assignments) }

// IsFinal reports whether a field of one of the package's structs keeps the value
// that it gets where the struct is made. Such a field is another name for that value:
//
//	s := &scope{widget: w} // s.widget is w
func (p *Package) IsFinal(field *types.Var) bool {
	return field.Pkg() == p.Types && !p.reassigned[field.Origin()]
}

func (p *Package) noteReassignment(address *ssa.FieldAddr) {
	made, _ := address.X.(*ssa.Alloc)
	for _, user := range *address.Referrers() {
		store, stored := user.(*ssa.Store)
		if _, load := user.(*ssa.UnOp); !load && (!stored || store.Addr != address || made == nil || made.Block() != store.Block()) {
			p.reassigned[library.FieldOf(address.X.Type(), address.Field)] = true
		}
	}
}

// Initializer returns the one store to a final field of a new struct, or nil.
func (p *Package) Initializer(made *ssa.Alloc, field *types.Var) *ssa.Store {
	if !p.IsFinal(field) {
		return nil
	}
	var stores []*ssa.Store
	for _, user := range *made.Referrers() {
		if whole, ok := user.(*ssa.Store); ok && whole.Addr == made {
			return nil
		}
		if address, ok := user.(*ssa.FieldAddr); ok && library.FieldOf(made.Type(), address.Field) == field {
			for _, user := range *address.Referrers() {
				if store, ok := user.(*ssa.Store); ok {
					stores = append(stores, store)
				}
			}
		}
	}
	if len(stores) != 1 {
		return nil
	}
	return stores[0]
}
