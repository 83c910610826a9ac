package library

import (
	"go/types"
	"strings"

	"golang.org/x/tools/go/ssa"
)

// The functions that call their function argument for as long as the program runs.
var periodic = map[string]bool{
	Wait + ".BackoffUntil":               true,
	Wait + ".BackoffUntilWithContext":    true,
	Wait + ".Forever":                    true,
	Wait + ".JitterUntil":                true,
	Wait + ".JitterUntilWithContext":     true,
	Wait + ".NonSlidingUntil":            true,
	Wait + ".NonSlidingUntilWithContext": true,
	Wait + ".Until":                      true,
	Wait + ".UntilWithContext":           true,
}

// RunsPeriodically reports whether a call runs its function argument again and again.
func RunsPeriodically(call *ssa.CallCommon) bool {
	return periodic[CalleeName(call)]
}

// The interfaces of schedulers, with the method that they call on each tick.
var jobs = map[string]string{
	"github.com/reugn/go-quartz/quartz.Job": "Execute",
	"github.com/robfig/cron.Job":            "Run",
	"github.com/robfig/cron/v3.Job":         "Run",
}

// JobMethod returns the method that a scheduler calls on a value of the
// interface t, or "" if t is no scheduler's.
func JobMethod(t types.Type) string { return jobs[TypeName(t)] }

// TakesWork reports whether a call takes the next item off a work queue or
// starts a ticker, which makes its function a controller's loop.
func TakesWork(call *ssa.CallCommon) bool {
	callee := Callee(call)
	if callee == nil {
		return false
	}
	return callee.Name() == "Get" && PathOf(callee) == "k8s.io/client-go/util/workqueue" || funcName(callee) == "time.Tick"
}

// IsReconciler reports whether a framework calls a function of this signature
// for each change: controller-runtime's and Knative's reconcilers, and
// library-go's sync functions.
func IsReconciler(name string, signature *types.Signature) bool {
	results := signature.Results()
	if name == "Reconcile" && results.Len() == 2 && IsType(results.At(0).Type(), RuntimeRoot+"/pkg/reconcile", "Result") {
		return true
	}
	if name == "ReconcileKind" && results.Len() == 1 {
		return true
	}
	for param := range signature.Params().Variables() {
		switch TypeName(param.Type()) {
		case RuntimeRoot + "/pkg/reconcile.Request", "github.com/openshift/library-go/pkg/controller/factory.SyncContext":
			return true
		}
	}
	return false
}

// IsHandlerField reports whether an informer calls the function in this struct
// field with the objects of its cache.
func IsHandlerField(field *types.Var) bool {
	return PathOf(field) == ToolsCache && (field.Name() == "AddFunc" || field.Name() == "UpdateFunc" ||
		field.Name() == "DeleteFunc" || field.Name() == "FilterFunc")
}

// IsHandlerMethod reports whether fn implements client-go's ResourceEventHandler.
func IsHandlerMethod(fn *types.Func) bool {
	recv := fn.Signature().Recv()
	if recv == nil || fn.Name() != "OnAdd" && fn.Name() != "OnUpdate" && fn.Name() != "OnDelete" {
		return false
	}
	params := fn.Signature().Params()
	return params.Len() > 0 && types.IsInterface(params.At(0).Type()) && !IsType(params.At(0).Type(), "context", "Context") &&
		Method(recv.Type(), "OnAdd") != nil && Method(recv.Type(), "OnUpdate") != nil && Method(recv.Type(), "OnDelete") != nil
}

// IsDeleteHandler reports whether a handler's field or method is the one for deletions.
func IsDeleteHandler(handler types.Object) bool {
	return handler.Name() == "DeleteFunc" || handler.Name() == "OnDelete"
}

// LendsCache reports whether a function converted to type t is called with the
// objects of a cache.
func LendsCache(t types.Type) bool {
	return IsType(t, ToolsCache, "AppendFunc", "IndexFunc") ||
		IsType(t, RuntimeClient, "IndexerFunc") ||
		IsType(t, RuntimeRoot+"/pkg/handler", "MapFunc", "TypedMapFunc")
}

// IsEvent reports whether t is one of controller-runtime's informer events,
// which hold the cache's own objects.
func IsEvent(t types.Type) bool {
	name, ok := strings.CutPrefix(TypeName(t), RuntimeRoot+"/pkg/event.")
	return ok && !strings.HasSuffix(name, "GenericEvent")
}

// A Retry is a call of a library's retry helper.
type Retry struct {
	Attempt ssa.Value // the function that is retried
	Accepts ssa.Value // the test of its error; nil if a conflict always passes
}

// The helpers that retry their first argument whatever its error.
var retriesAnyError = map[string]bool{
	"github.com/avast/retry-go.Do":               true,
	"github.com/avast/retry-go/v3.Do":            true,
	"github.com/avast/retry-go/v4.Do":            true,
	"github.com/cenkalti/backoff.Retry":          true,
	"github.com/cenkalti/backoff/v4.Retry":       true,
	"github.com/cenkalti/backoff/v4.RetryNotify": true,
}

// RetryOf returns the parts of a call that retries on a conflict, or may.
func RetryOf(call *ssa.CallCommon) (Retry, bool) {
	name := CalleeName(call)
	if retriesAnyError[name] {
		return Retry{Attempt: call.Args[0]}, true
	}
	switch name {
	case "k8s.io/client-go/util/retry.RetryOnConflict":
		return Retry{Attempt: call.Args[1]}, true
	case "k8s.io/client-go/util/retry.OnError":
		return Retry{Attempt: call.Args[2], Accepts: call.Args[1]}, true
	}
	return Retry{}, false
}

// Polls reports whether a call runs its function argument until that is done.
func Polls(call *ssa.CallCommon) bool {
	name, ok := strings.CutPrefix(CalleeName(call), Wait+".")
	return ok && (strings.HasPrefix(name, "Poll") || strings.HasPrefix(name, "ExponentialBackoff"))
}

// TestsConflict reports whether the function of that name tells a conflict from
// other errors.
func TestsConflict(name string) bool {
	return name == APIErrors+".IsConflict" || name == APIErrors+".ReasonForError"
}
