// Package object relates values to the Kubernetes objects that they are part
// of, and finds the assignments to an object at the lines that make them.
package object

import (
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/statuskit/statuskit/internal/model/flow"
	"github.com/statuskit/statuskit/internal/model/ir"
	"github.com/statuskit/statuskit/internal/model/library"
)

// Identity is a field that no controller sets or carries over, so its origins
// tell whether an object was read or built, whatever was copied onto it since.
const Identity = flow.Metadata + ".DeletionGracePeriodSeconds"

// A Part is a piece of a Kubernetes object.
type Part struct {
	// Kind is nil if the object is unstructured or behind an interface.
	Kind *types.Named
	// Path starts at a pointer to the object.
	Path flow.Path
}

// PartOf returns which piece of an object lies at v.path, if one does.
func PartOf(f *flow.Package, v ssa.Value, path flow.Path) (Part, bool) {
	place := f.PlaceAt(v, path)
	t, rest := place.Root.Type(), place.Path
	if tuple, ok := t.(*types.Tuple); ok {
		t = tuple.At(0).Type()
	}
	for t != nil {
		if part, ok := partIn(t, rest, v); ok {
			return part, true
		}
		if rest == "" {
			break
		}
		for step := range rest.Steps() {
			t, rest = step.TypeIn(t), rest[len(step):]
			break
		}
	}
	return Part{}, false
}

// partIn returns the part at path, if t is an object. v shows the type that an
// interface was asserted to.
func partIn(t types.Type, path flow.Path, v ssa.Value) (Part, bool) {
	if _, isStruct := library.Underlying(t).(*types.Struct); isStruct {
		path = "*" + path
	}
	if path == "" || path == "*&" {
		path = flow.Whole
	}
	switch {
	case library.IsType(t, library.MetaV1, "ObjectMeta"):
		return Part{Path: flow.Metadata + path[1:]}, true
	case library.IsInterface(t):
		kind := KindOf(v)
		return Part{kind, path}, kind != nil || library.IsObject(t)
	case library.IsUnstructured(t):
		return Part{Path: path}, true
	}
	return Part{Kind(t), path}, Kind(t) != nil
}

// Kind returns the struct type of an object, given that type or a pointer to
// it. It is nil for lists, unstructured objects and everything else.
func Kind(t types.Type) *types.Named {
	named := library.Named(t)
	if named == nil {
		return nil
	}
	fields, ok := named.Underlying().(*types.Struct)
	if !ok {
		return nil
	}
	embedded := 0
	for field := range fields.Fields() {
		if field.Embedded() && (field.Name() == "TypeMeta" || field.Name() == "ObjectMeta") {
			embedded++
		}
	}
	if embedded != 2 {
		return nil
	}
	return named
}

// IsStatus reports whether t, or what it points to, is the type of the status of some kind in its package.
func IsStatus(t types.Type) bool {
	status := library.Named(t)
	if status == nil || status.Obj().Pkg() == nil {
		return false
	}
	scope := status.Obj().Pkg().Scope()
	return slices.ContainsFunc(scope.Names(), func(name string) bool {
		kind := Kind(scope.Lookup(name).Type())
		return kind != nil && flow.Path(".Status").TypeIn(kind) != nil && library.Named(flow.Path(".Status").TypeIn(kind)) == status
	})
}

// KindOf returns the kind of the object that v is, or is selected from.
func KindOf(v ssa.Value) *types.Named {
	var kind *types.Named
	for {
		if outer := Kind(v.Type()); outer != nil {
			kind = outer
		}
		if inner := library.Unwrap(v); inner != v {
			v = inner
			continue
		}
		switch v.(type) {
		case *ssa.FieldAddr, *ssa.Field, *ssa.IndexAddr, *ssa.Lookup, *ssa.UnOp:
			v = *v.(ssa.Instruction).Operands(nil)[0]
		default:
			return kind
		}
	}
}

// KindName names a kind in a way that facts can carry. An unknown kind is "".
func KindName(kind *types.Named) string {
	if kind == nil {
		return ""
	}
	return library.TypeName(kind)
}

// KindRead returns the kind that the read or request behind an origin is about.
func KindRead(f *flow.Package, o flow.Origin) *types.Named {
	if o.Value == nil {
		return nil
	}
	candidates := []types.Type{o.Value.Type()}
	if call, ok := o.Value.(*ssa.Call); ok {
		if results := call.Call.Signature().Results(); results.Len() > 0 {
			candidates = append(candidates, results.At(0).Type())
		}
		if result := ir.ResultOf(call, 0); library.ReadsCache(&call.Call) && result != nil { // a store returns any
			for _, user := range *result.Referrers() {
				if assertion, ok := user.(*ssa.TypeAssert); ok {
					candidates = append(candidates, assertion.AssertedType)
				}
			}
		}
		for _, store := range f.Stores(call.Parent()) {
			if store.Inner == call && (store.Cause == flow.Read || store.Cause == flow.Responded) {
				candidates = append(candidates, library.Unwrap(store.Target.Value).Type())
			}
		}
	}
	for _, t := range candidates {
		for _, path := range []flow.Path{"", "[]", "*.Items[]"} {
			if element := path.TypeIn(t); element != nil && Kind(element) != nil {
				return Kind(element)
			}
		}
	}
	return nil
}

// PartRead returns the piece of a stored or given object that an origin is. Its Kind is nil if there is none.
func PartRead(f *flow.Package, o flow.Origin) (part Part) {
	if o.FromServer() {
		return Part{KindRead(f, o), o.Path}
	}
	if o.Param() != nil {
		part, _ = PartOf(f, o.Value, o.Path)
	}
	return part
}

// Is reports whether t is an object or its metadata, and not a list or a template.
func Is(t types.Type) bool {
	return Kind(t) != nil || library.IsUnstructured(t) || library.IsType(t, library.MetaV1, "ObjectMeta") || library.IsInterface(t) && library.IsObject(t)
}

// Includes reports whether a data dependence has the metadata field at path in it.
func Includes(o flow.Origin, path flow.Path) bool {
	field := string(path[strings.LastIndex(string(path), "."):])
	text := strings.TrimRight(string(o.Path), "*&")
	return strings.Contains(text, field) || strings.HasSuffix(text, ".ObjectMeta") || strings.HasPrefix(text, "*.Object[") || text == "*.Object" ||
		text == "" && o.Derived && (o.Kind.FromServer() || o.Param() != nil && Is(o.Param().Type()))
}

// KindAt returns the struct type of the object that ref points to, or nil.
func KindAt(ref flow.Ref) *types.Named {
	if ref.Value == nil {
		return nil
	}
	t := ref.Path.TypeIn(library.Unwrap(ref.Value).Type())
	if t == nil || library.IsInterface(t) || library.IsUnstructured(t) {
		return nil
	}
	return library.Named(t)
}
