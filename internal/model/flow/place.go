package flow

import (
	"go/token"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/statuskit/statuskit/internal/model/ir"
	"github.com/statuskit/statuskit/internal/model/library"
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
		} else if from, ok := p.alwaysReturned(v, ""); ok {
			place = p.PlaceAt(from.Value, from.Path)
		}
		p.places[v] = place
	}
	return place
}

// PlaceAt names the part of v at path.
func (p *Package) PlaceAt(v ssa.Value, path Path) Place {
	place := p.holderPlace(v, path)
	if held, ok := p.held(Ref{place.Root, place.Path}); ok {
		return p.PlaceAt(held.Value, held.Path)
	}
	return place
}

// holderPlace is PlaceAt without the last step from a final field to its value.
func (p *Package) holderPlace(v ssa.Value, path Path) Place {
	ref := p.resolve(Ref{v, path})
	return p.PlaceOf(ref.Value).Append(ref.Path)
}

// held leads a path through a final field on to the value that the field was given,
// in a literal or by a constructor.
func (p *Package) held(ref Ref) (Ref, bool) {
	first := ref.Path.Prefix(2)
	rest := ref.Path[len(first):]
	made, isLiteral := ref.Value.(*ssa.Alloc)
	call, _ := ir.CallOf(ref.Value)
	if !strings.HasPrefix(string(first), "*.") || rest == "&" || !isLiteral && call == nil {
		return ref, false
	}
	holder := Whole.TypeIn(ref.Value.Type())
	if holder == nil || p.isAPIData(holder) {
		return ref, false
	}
	t, field := stepInto(holder, first[1:])
	if field == nil || !p.IsFinal(field) || !IsReference(t) {
		return ref, false
	}
	if !isLiteral {
		given, ok := p.alwaysReturned(ref.Value, first)
		return Ref{given.Value, given.Path.Append(rest)}, ok && given.Path == ""
	}
	if store := p.Initializer(made, field); store != nil && store.Val != made {
		return Ref{store.Val, rest}, true
	}
	return ref, false
}

// resolve replaces captured variables by the variable itself, and a variable
// that is assigned once by its value.
func (p *Package) resolve(ref Ref) Ref {
	for {
		ref.Value = p.Variable(ref.Value)
		variable, isVariable := ref.Value.(*ssa.Alloc)
		rest, loaded := ref.Path.Cut("*")
		if !isVariable || !loaded || p.SoleStore(variable) == nil {
			return ref
		}
		ref = Ref{p.SoleStore(variable).Val, rest}
	}
}

// selection returns what v is a part of, if it only selects or converts.
func (p *Package) selection(v ssa.Value) (Ref, bool) {
	switch v := v.(type) {
	case *ssa.FreeVar:
		return Ref{Value: p.Variable(v)}, p.Variable(v) != v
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

// alwaysReturned returns the part of an argument that a call always has at a path in its result.
func (p *Package) alwaysReturned(v ssa.Value, path Path) (Ref, bool) {
	call, index := ir.CallOf(v)
	if call == nil {
		return Ref{}, false
	}
	uses := p.summariesAt(call)
	if len(uses) != 1 || index >= len(uses[0].Results) {
		return Ref{}, false
	}
	i := slices.IndexFunc(uses[0].Results[index], func(e entry) bool { return e.Path == path })
	if i < 0 {
		return Ref{}, false
	}
	sources := slices.DeleteFunc(slices.Clone(uses[0].Results[index][i].Sources), func(s source) bool { return s.Literal == "nil" })
	if len(sources) != 1 || sources[0].Kind != Parameter || sources[0].Copied || sources[0].Param >= len(uses[0].args) {
		return Ref{}, false
	}
	return Ref{uses[0].args[sources[0].Param], sources[0].Path}, true
}

// IsVariable reports whether the place is in a variable's own memory, and not behind
// a pointer, slice or map that others may share.
func (pl Place) IsVariable() bool {
	switch pl.Root.(type) {
	case *ssa.Alloc, *ssa.Global:
		return pl.Path != "" && !pl.Path[1:].Indirect()
	}
	return false
}
