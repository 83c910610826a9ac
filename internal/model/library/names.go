package library

import (
	"go/constant"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"
)

// Import paths that the tables refer to.
const (
	APIErrors      = "k8s.io/apimachinery/pkg/api/errors"
	APIMeta        = "k8s.io/apimachinery/pkg/api/meta"
	MetaV1         = "k8s.io/apimachinery/pkg/apis/meta/v1"
	MetaV1Apply    = "k8s.io/client-go/applyconfigurations/meta/v1"
	Unstructured   = "k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	Runtime        = "k8s.io/apimachinery/pkg/runtime"
	Wait           = "k8s.io/apimachinery/pkg/util/wait"
	ToolsCache     = "k8s.io/client-go/tools/cache"
	RuntimeRoot    = "sigs.k8s.io/controller-runtime"
	RuntimeClient  = RuntimeRoot + "/pkg/client"
	wranglerRoot   = "github.com/rancher/wrangler/"
	ControllerUtil = RuntimeRoot + "/pkg/controller/controllerutil"
)

// PathOf returns the import path of the package that declares obj, or "".
func PathOf(obj types.Object) string {
	if obj.Pkg() == nil {
		return ""
	}
	return Unvendored(obj.Pkg().Path())
}

// Callee returns the declared function, method or interface method that a call
// names, or nil for a call of a function value.
func Callee(call *ssa.CallCommon) *types.Func {
	if call.IsInvoke() {
		return call.Method.Origin()
	}
	if fn := call.StaticCallee(); fn != nil && fn.Parent() == nil {
		if declared, ok := fn.Object().(*types.Func); ok {
			return declared.Origin()
		}
	}
	return nil
}

// funcName returns "path.Func" or "path.Type.Method", the key of the tables.
func funcName(fn *types.Func) string {
	if fn == nil {
		return ""
	}
	if recv := fn.Signature().Recv(); recv != nil {
		return TypeName(recv.Type()) + "." + fn.Name()
	}
	return PathOf(fn) + "." + fn.Name()
}

// CalleeName is the funcName of a call's callee. A package variable that holds
// a function, as controller-runtime's root package has many, goes by its name.
func CalleeName(call *ssa.CallCommon) string {
	if load, ok := call.Value.(*ssa.UnOp); ok && !call.IsInvoke() {
		if global, ok := load.X.(*ssa.Global); ok && global.Object() != nil {
			return PathOf(global.Object()) + "." + global.Name()
		}
	}
	return funcName(Callee(call))
}

// Named returns the named type that t is or points to, or nil.
func Named(t types.Type) *types.Named {
	if pointer, ok := Concrete(t).(*types.Pointer); ok {
		t = pointer.Elem()
	}
	named, _ := Concrete(t).(*types.Named)
	return named
}

// TypeName returns "path.Type" for a named type or a pointer to one, else "".
func TypeName(t types.Type) string {
	named := Named(t)
	if named == nil {
		return ""
	}
	return PathOf(named.Obj()) + "." + named.Obj().Name()
}

// IsType reports whether t is, or points to, one of the named types of a package.
func IsType(t types.Type, path string, names ...string) bool {
	named := Named(t)
	return named != nil && slices.Contains(names, named.Obj().Name()) && PathOf(named.Obj()) == path
}

// Method returns the exported method of t or *t with the given name, or nil.
func Method(t types.Type, name string) *types.Func {
	obj, _, _ := types.LookupFieldOrMethod(t, true, nil, name)
	if obj == nil && Concrete(t) != t {
		return Method(Concrete(t), name)
	}
	method, _ := obj.(*types.Func)
	return method
}

// IsObject reports whether t is a Kubernetes object or list, a pointer to one,
// or an interface or type parameter that holds one.
func IsObject(t types.Type) bool {
	return Method(t, "DeepCopyObject") != nil || Method(t, "GetResourceVersion") != nil
}

// IsUnstructured reports whether t is an unstructured object or list.
func IsUnstructured(t types.Type) bool {
	return IsType(t, Unstructured, "Unstructured", "UnstructuredList")
}

// IsError reports whether t is the error type.
func IsError(t types.Type) bool {
	return types.Identical(t, types.Universe.Lookup("error").Type())
}

// MakesError reports whether a call makes a new error.
func MakesError(call *ssa.CallCommon) bool {
	name := CalleeName(call)
	return name == "fmt.Errorf" || name == "errors.New"
}

// IsString reports whether t is a string type.
func IsString(t types.Type) bool {
	basic, ok := t.Underlying().(*types.Basic)
	return ok && basic.Info()&types.IsString != 0
}

// IsBool reports whether t is a boolean type.
func IsBool(t types.Type) bool { return types.Identical(t.Underlying(), types.Typ[types.Bool]) }

// CallsBuiltin reports whether a call is of Go's built-in function of that name.
func CallsBuiltin(call ssa.CallInstruction, name string) bool {
	builtin, ok := call.Common().Value.(*ssa.Builtin)
	return ok && builtin.Name() == name
}

// Args returns the arguments of a call, the receiver first.
func Args(call *ssa.CallCommon) []ssa.Value {
	if call.IsInvoke() {
		return append([]ssa.Value{call.Value}, call.Args...)
	}
	if method, ok := call.Value.(*ssa.MakeClosure); ok && Callee(call) != nil {
		return slices.Concat(method.Bindings, call.Args)
	}
	return call.Args
}

// Unwrap strips the conversions that leave a value what it is, and looks through a
// list that only carries it.
func Unwrap(v ssa.Value) ssa.Value {
	for {
		switch conversion := v.(type) {
		case *ssa.MakeInterface:
			v = conversion.X
		case *ssa.ChangeInterface:
			v = conversion.X
		case *ssa.ChangeType:
			v = conversion.X
		case *ssa.UnOp:
			if v = carried(conversion); v == conversion {
				return v
			}
		default:
			return v
		}
	}
}

// Elements returns the values in a slice literal or a variadic argument.
func Elements(v ssa.Value) []ssa.Value {
	slice, ok := v.(*ssa.Slice)
	if !ok {
		return nil
	}
	array, ok := slice.X.(*ssa.Alloc)
	if !ok {
		return nil
	}
	var elements []ssa.Value
	for _, user := range *array.Referrers() {
		if address, ok := user.(*ssa.IndexAddr); ok {
			elements = append(elements, storedAt(address)...)
		}
	}
	return elements
}

// LiteralField returns the value that a struct literal gives a field, or nil.
func LiteralField(v ssa.Value, name string) ssa.Value {
	v = Unwrap(v)
	if load, ok := v.(*ssa.UnOp); ok {
		v = load.X
	}
	literal, ok := v.(*ssa.Alloc)
	if !ok {
		return nil
	}
	for _, user := range *literal.Referrers() {
		if address, ok := user.(*ssa.FieldAddr); ok && FieldOf(address.X.Type(), address.Field).Name() == name {
			if values := storedAt(address); len(values) > 0 {
				return values[0]
			}
		}
	}
	return nil
}

func storedAt(address ssa.Value) []ssa.Value {
	var values []ssa.Value
	for _, user := range *address.Referrers() {
		if store, ok := user.(*ssa.Store); ok && store.Addr == address {
			values = append(values, store.Val)
		}
	}
	return values
}

// FieldOf returns the field of a struct, or of a pointer to one, that an
// ssa.Field or ssa.FieldAddr selects.
func FieldOf(t types.Type, index int) *types.Var {
	t = coreType(t)
	if pointer, ok := t.(*types.Pointer); ok {
		t = coreType(pointer.Elem())
	}
	return t.(*types.Struct).Field(index).Origin()
}

// StringConstant returns the value of a constant string.
func StringConstant(v ssa.Value) (string, bool) {
	if c, ok := Unwrap(v).(*ssa.Const); ok && c.Value != nil && c.Value.Kind() == constant.String {
		return constant.StringVal(c.Value), true
	}
	return "", false
}

// IsSentinel reports whether v is the value of a package's error variable.
func IsSentinel(v ssa.Value) bool {
	load, ok := v.(*ssa.UnOp)
	if !ok || !IsError(v.Type()) {
		return false
	}
	_, global := load.X.(*ssa.Global)
	return global
}
