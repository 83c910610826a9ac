package flow

import (
	"go/token"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/statuskit/statuskit/analyzers/internal/library"
)

// A Place names a value as the source does: a root and a path from it. Two
// mentions of r.obj.Status have the same place, also across a closure.
type Place struct {
	Root ssa.Value
	Path Path
}

// Cut returns the path from outer to the place, and whether it lies within outer.
func (pl Place) Cut(outer Place) (Path, bool) {
	if pl.Root != outer.Root {
		return "", false
	}
	return pl.Path.Cut(outer.Path)
}

// Within reports whether the place is outer or a part of it.
func (pl Place) Within(outer Place) bool { return pl.Root == outer.Root && pl.Path.Within(outer.Path) }

// Append returns the place at path below this one.
func (pl Place) Append(path Path) Place { return Place{pl.Root, pl.Path.Append(path)} }

// PlaceOf names v, looking through loads, conversions, assertions, accessors
// and captured variables. It knows nothing of time: use Origins for that.
func (p *Package) PlaceOf(v ssa.Value) Place {
	place, ok := p.places[v]
	if !ok {
		place = Place{Root: v}
		if from, ok := p.selection(v); ok {
			place = p.PlaceAt(from.Value, from.Path)
		} else if from, ok := p.accessor(v); ok {
			place = p.PlaceAt(from.Value, from.Path)
		}
		p.places[v] = place
	}
	return place
}

// PlaceAt names the part of v at path.
func (p *Package) PlaceAt(v ssa.Value, path Path) Place {
	ref := p.resolve(Ref{v, path})
	return p.PlaceOf(ref.Value).Append(ref.Path)
}

// resolve replaces captured variables by the variable itself, and a variable
// that is assigned once by its value.
func (p *Package) resolve(ref Ref) Ref {
	for {
		switch v := ref.Value.(type) {
		case *ssa.FreeVar:
			if binding := p.bindings[v]; binding != nil {
				ref.Value = binding
				continue
			}
		case *ssa.Alloc:
			if rest, ok := ref.Path.Cut("*"); ok {
				if store := p.soleStore(v); store != nil {
					ref = Ref{store.Val, rest}
					continue
				}
			}
		}
		return ref
	}
}

// selection returns what v is a part of, if it only selects or converts.
func (p *Package) selection(v ssa.Value) (Ref, bool) {
	switch v := v.(type) {
	case *ssa.FreeVar:
		return Ref{Value: p.bindings[v]}, p.bindings[v] != nil
	case *ssa.UnOp:
		return Ref{v.X, "*"}, v.Op == token.MUL
	case *ssa.FieldAddr:
		return Ref{v.X, Path("*." + library.FieldOf(v.X.Type(), v.Field).Name() + "&")}, true
	case *ssa.Field:
		return Ref{v.X, Path("." + library.FieldOf(v.X.Type(), v.Field).Name())}, true
	case *ssa.IndexAddr:
		return Ref{v.X, "[]&"}, true
	case *ssa.Lookup:
		return Ref{v.X, "[]"}, true
	case *ssa.Slice:
		return Ref{Value: v.X}, true
	case *ssa.MakeInterface, *ssa.ChangeInterface, *ssa.ChangeType:
		return Ref{Value: library.Unwrap(v)}, true
	case *ssa.TypeAssert:
		return Ref{Value: v.X}, true
	case *ssa.Extract:
		switch tuple := v.Tuple.(type) {
		case *ssa.TypeAssert, *ssa.Lookup:
			return Ref{Value: tuple}, v.Index == 0
		case *ssa.Next:
			return Ref{tuple.Iter.(*ssa.Range).X, "[]"}, v.Index == 2 && !tuple.IsString
		}
	}
	return Ref{}, false
}

// accessor returns the part of an argument that a call always returns.
func (p *Package) accessor(v ssa.Value) (Ref, bool) {
	call, index := CallOf(v)
	if call == nil {
		return Ref{}, false
	}
	uses := p.summariesAt(call)
	if len(uses) != 1 || index >= len(uses[0].Results) || len(uses[0].Results[index]) == 0 {
		return Ref{}, false
	}
	sources := slices.DeleteFunc(slices.Clone(uses[0].Results[index][0].Sources), func(s source) bool { return s.Literal == "nil" })
	if len(sources) != 1 || sources[0].Kind != Parameter || sources[0].Copied || sources[0].Param >= len(uses[0].args) {
		return Ref{}, false
	}
	return Ref{uses[0].args[sources[0].Param], sources[0].Path}, true
}

// CallOf returns the call that v is a result of, and which result, or nil.
func CallOf(v ssa.Value) (*ssa.Call, int) {
	index := 0
	if extract, ok := v.(*ssa.Extract); ok {
		v, index = extract.Tuple, extract.Index
	}
	call, _ := v.(*ssa.Call)
	return call, index
}

// soleStore returns the one assignment of a variable that is otherwise only
// read. SSA keeps such a variable in memory when a closure captures it.
func (p *Package) soleStore(variable *ssa.Alloc) *ssa.Store {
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
	variable, ok := p.resolve(Ref{Value: store.Addr}).Value.(*ssa.Alloc)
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
