package library

import (
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"
)

// A Verb is what a call asks of the API server.
type Verb uint8

// The verbs. CreateOrUpdate and CreateOrPatch read, call a mutate function and
// write if it changed the object.
const (
	None Verb = iota
	Get
	List
	Create
	Update
	Patch
	Apply
	Delete
	CreateOrUpdate
	CreateOrPatch
)

// Reads reports whether the verb only reads.
func (v Verb) Reads() bool { return v == Get || v == List }

// A Call is a request through a Kubernetes client.
type Call struct {
	Verb   Verb
	Status bool // goes to the status subresource
	DryRun bool
	// InPlace marks controller-runtime's style, which decodes the response
	// into Object. The other clients return it.
	InPlace bool
	Client  ssa.Value
	Object  ssa.Value   // sent or decoded into; nil where the call takes only a name
	Mutate  ssa.Value   // the function given to CreateOrUpdate or CreateOrPatch
	Patch   ssa.Value   // the client.Patch, or the patch type
	Options []ssa.Value // option structs and variadic options

	data ssa.Value // the body of a client-go patch
}

var verbs = map[string]Verb{
	"Get": Get, "List": List, "Create": Create, "Update": Update, "UpdateStatus": Update,
	"Patch": Patch, "Apply": Apply, "ApplyStatus": Apply, "Delete": Delete,
}

var mutators = map[string]Verb{
	ControllerUtil + ".CreateOrUpdate": CreateOrUpdate,
	ControllerUtil + ".CreateOrPatch":  CreateOrPatch,
	RuntimeRoot + ".CreateOrPatch":     CreateOrPatch,
	RuntimeRoot + ".CreateOrUpdate":    CreateOrUpdate,
}

const applyPatchType = "application/apply-patch+yaml"

// Classify returns the request that a call makes, with the verb None if it
// makes none. Clients are known by their signatures, so generated clientsets
// and a project's narrowed interfaces count too.
func Classify(call *ssa.CallCommon) Call {
	args := Args(call)
	if verb, ok := mutators[CalleeName(call)]; ok && len(args) == 4 {
		return Call{Verb: verb, InPlace: true, Client: args[1], Object: args[2], Mutate: args[3]}
	}
	method := Callee(call)
	if method == nil || method.Signature().Recv() == nil || verbs[method.Name()] == None {
		return Call{}
	}
	if request := runtimeCall(method, args); request.Verb != None {
		return request
	}
	return clientGoCall(method, call.Signature(), args)
}

func runtimeCall(method *types.Func, args []ssa.Value) Call {
	request := Call{Verb: verbs[method.Name()], InPlace: true, Client: args[0]}
	option := variadicType(method.Signature())
	declared := PathOf(method) == RuntimeClient
	if !declared && (option == nil || PathOf(option.Obj()) != RuntimeClient) {
		return Call{}
	}
	object := 2
	if request.Verb == Get {
		object = 3
	}
	if len(args) <= object || !IsType(args[1].Type(), "context", "Context") {
		return Call{}
	}
	request.Object = args[object]
	if request.Verb != Apply && !IsObject(request.Object.Type()) {
		return Call{}
	}
	if option != nil {
		request.Options = Elements(args[len(args)-1])
	}
	request.Status = method.Name() == "UpdateStatus" || IsType(args[0].Type(), RuntimeClient, "StatusWriter") ||
		option != nil && strings.HasPrefix(option.Obj().Name(), "SubResource")
	if request.Status && otherSubresource(args[0]) {
		return Call{}
	}
	if request.Verb == Patch && len(args) > 3 {
		request.Patch = args[3]
		if isApplyPatch(request.Patch) {
			request.Verb = Apply
		}
	}
	request.DryRun = slices.ContainsFunc(request.Options, isDryRun) || isDryRunClient(args[0])
	return request
}

// isDryRunClient reports whether a client, or the one that a status writer is
// taken from, is made by NewDryRunClient or with that option.
func isDryRunClient(client ssa.Value) bool {
	if result, ok := Unwrap(client).(*ssa.Extract); ok {
		made, ok := result.Tuple.(*ssa.Call)
		return ok && ProductOf(&made.Call) != Ordinary && len(made.Call.Args) == 2 && IsOn(LiteralField(made.Call.Args[1], "DryRun"))
	}
	call, ok := Unwrap(client).(*ssa.Call)
	return ok && (CalleeName(&call.Call) == RuntimeClient+".NewDryRunClient" || call.Call.IsInvoke() && isDryRunClient(call.Call.Value))
}

func variadicType(signature *types.Signature) *types.Named {
	if !signature.Variadic() {
		return nil
	}
	if slice, ok := signature.Params().At(signature.Params().Len() - 1).Type().(*types.Slice); ok {
		return Named(slice.Elem())
	}
	return nil
}

func otherSubresource(client ssa.Value) bool {
	call, ok := Unwrap(client).(*ssa.Call)
	if !ok || Callee(&call.Call) == nil || Callee(&call.Call).Name() != "SubResource" || len(call.Call.Args) == 0 {
		return false
	}
	name, _ := StringConstant(call.Call.Args[len(call.Call.Args)-1])
	return name != "status"
}

func isApplyPatch(patch ssa.Value) bool {
	switch patch := Unwrap(patch).(type) {
	case *ssa.UnOp:
		global, ok := patch.X.(*ssa.Global)
		return ok && global.Name() == "Apply" && PathOf(global.Object()) == RuntimeClient
	case *ssa.Call:
		return CalleeName(&patch.Call) == RuntimeClient+".RawPatch" && isApplyPatch(patch.Call.Args[0])
	default:
		patchType, _ := StringConstant(patch)
		return patchType == applyPatchType
	}
}

func isDryRun(option ssa.Value) bool {
	return IsType(Unwrap(option).Type(), RuntimeClient, "dryRunAll") || LiteralField(option, "DryRun") != nil
}

func clientGoCall(method *types.Func, signature *types.Signature, args []ssa.Value) Call {
	request := Call{Verb: verbs[method.Name()], Client: args[0], Status: strings.HasSuffix(method.Name(), "Status")}
	for i, arg := range args[1:] {
		switch t := arg.Type(); {
		case IsType(t, MetaV1, "GetOptions", "ListOptions", "CreateOptions", "UpdateOptions", "PatchOptions", "ApplyOptions", "DeleteOptions"):
			request.Options = append(request.Options, arg)
		case IsType(t, "k8s.io/apimachinery/pkg/types", "PatchType"):
			request.Patch, request.data = arg, args[min(i+2, len(args)-1)]
		case IsObject(t), request.Verb == Apply && !IsType(t, "context", "Context") && Named(t) != nil:
			request.Object = arg
		}
	}
	// Clients from before client-go v0.18 take no options, but all can Watch.
	if len(request.Options) == 0 && Method(args[0].Type(), "Watch") == nil {
		return Call{}
	}
	if results := signature.Results(); request.Verb != Delete && (results.Len() != 2 || !IsObject(results.At(0).Type())) {
		return Call{}
	}
	if signature.Variadic() {
		for _, subresource := range Elements(args[len(args)-1]) {
			if name, _ := StringConstant(subresource); name != "status" {
				return Call{}
			}
			request.Status = true
		}
	}
	if request.Patch != nil && isApplyPatch(request.Patch) {
		request.Verb = Apply
	}
	if request.Object == nil && (request.Verb == Create || request.Verb == Update) {
		return Call{}
	}
	request.DryRun = slices.ContainsFunc(request.Options, isDryRun)
	return request
}

// SkipsCopy reports whether a controller-runtime read hands out the cache's own memory.
func (c Call) SkipsCopy() bool {
	return slices.ContainsFunc(c.Options, func(option ssa.Value) bool {
		constant, ok := Unwrap(option).(*ssa.Const)
		return ok && IsType(constant.Type(), RuntimeClient, "UnsafeDisableDeepCopyOption") && IsOn(constant) || IsOn(LiteralField(option, "UnsafeDisableDeepCopy"))
	})
}

// AcceptsStale reports whether a client-go read asks for resourceVersion "0",
// which the server answers from its own cache.
func (c Call) AcceptsStale() bool {
	return slices.ContainsFunc(c.Options, func(option ssa.Value) bool {
		version := LiteralField(option, "ResourceVersion")
		if version == nil {
			return false
		}
		text, _ := StringConstant(version)
		return text == "0"
	})
}

// IsFullClient reports whether t is controller-runtime's Client, or a type that
// reads and writes as it does.
func IsFullClient(t types.Type) bool {
	return Method(t, "Get") != nil && (Method(t, "Status") != nil || Method(t, "Update") != nil)
}

// ReadsCache reports whether a call returns an informer cache's own objects:
// it is a method of a lister, an indexer or a store.
func ReadsCache(call *ssa.CallCommon) bool {
	method := Callee(call)
	if method == nil || method.Signature().Recv() == nil || call.Signature().Results().Len() == 0 {
		return false
	}
	receiver := Args(call)[0].Type()
	switch name := method.Name(); {
	case PathOf(method) == ToolsCache:
		return slices.Contains([]string{"Get", "GetByKey", "List", "ByIndex", "Index", "ByTypedIndex", "TypedIndex"}, name) &&
			(Method(receiver, "ListKeys") != nil || Method(receiver, "ByIndex") != nil || isLister(receiver))
	case name == "Get" || name == "List" || name == "GetByIndex":
		return (call.IsInvoke() || Described(PathOf(method))) && isLister(receiver)
	}
	return false
}

// isLister recognises listers, generated or not, by a List method that ends in
// a label selector and returns objects.
func isLister(t types.Type) bool {
	list := Method(t, "List")
	if list == nil {
		return false
	}
	params, results := list.Signature().Params(), list.Signature().Results()
	if params.Len() == 0 || params.Len() > 2 || results.Len() != 2 ||
		IsType(params.At(0).Type(), "context", "Context") ||
		!IsType(params.At(params.Len()-1).Type(), "k8s.io/apimachinery/pkg/labels", "Selector") {
		return false
	}
	slice, ok := results.At(0).Type().Underlying().(*types.Slice)
	return ok && IsObject(slice.Elem())
}

// LocksPatch reports whether a controller-runtime patch carries a resourceVersion.
func (c Call) LocksPatch() bool {
	patch, ok := Unwrap(c.Patch).(*ssa.Call)
	return ok && len(patch.Call.Args) == 2 && slices.ContainsFunc(Elements(patch.Call.Args[1]), func(option ssa.Value) bool {
		return IsType(Unwrap(option).Type(), RuntimeClient, "MergeFromWithOptimisticLock")
	})
}

// IsManagerCache reports whether t is controller-runtime's Cache.
func IsManagerCache(t types.Type) bool { return IsType(t, RuntimeRoot+"/pkg/cache", "Cache") }

// SendsRequest reports whether a call sends a request that was put together by
// hand, as the methods of a clientset do.
func SendsRequest(call *ssa.CallCommon) bool {
	return CalleeName(call) == "k8s.io/client-go/rest.Request.Do"
}

// SetsFieldManager reports whether a call makes a controller-runtime client that
// has a field manager for all its requests.
func SetsFieldManager(call *ssa.CallCommon) bool {
	return CalleeName(call) == RuntimeClient+".WithFieldOwner" ||
		ProductOf(call) != Ordinary && len(call.Args) == 2 && LiteralField(call.Args[1], "FieldOwner") != nil
}
