package library

import (
	"regexp"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"
)

const (
	equalities = "k8s.io/apimachinery/third_party/forked/golang/reflect.Equalities"
	goCmp      = "github.com/google/go-cmp/cmp"
)

// comparisons gives the index of the first operand, counting the receiver.
// DeepDerivative is left out: it does not ask for equality.
var comparisons = map[string]int{
	"bytes.Equal":       0,
	"maps.Equal":        0,
	"reflect.DeepEqual": 0,
	"slices.Equal":      0,

	equalities + ".DeepEqual":                          1,
	equalities + ".DeepEqualWithNilDifferentFromEmpty": 1,
	"k8s.io/apimachinery/pkg/labels.Equals":            0,

	goCmp + ".Diff":                 0,
	goCmp + ".Equal":                0,
	"github.com/go-test/deep.Equal": 0,
	"golang.org/x/exp/maps.Equal":   0,
	"golang.org/x/exp/slices.Equal": 0,
	"knative.dev/pkg/kmp.SafeDiff":  0,
	"knative.dev/pkg/kmp.SafeEqual": 0,
	"knative.dev/pkg/kmp.ShortDiff": 0,
}

// A Comparison is a call that tests two values for deep equality.
type Comparison struct {
	X, Y ssa.Value
	// Options is the slice of go-cmp options, or nil if there are none.
	Options ssa.Value
}

// ComparisonOf returns the operands of a deep comparison.
func ComparisonOf(call *ssa.CallCommon) (Comparison, bool) {
	first, ok := comparisons[CalleeName(call)]
	if !ok || len(call.Args) < first+2 {
		return Comparison{}, false
	}
	comparison := Comparison{X: call.Args[first], Y: call.Args[first+1]}
	if call.Signature().Variadic() {
		if _, none := call.Args[first+2].(*ssa.Const); !none {
			comparison.Options = call.Args[first+2]
		}
	}
	return comparison, true
}

// DerivativeOf returns the operands of a DeepDerivative.
func DerivativeOf(call *ssa.CallCommon) (Comparison, bool) {
	if CalleeName(call) != equalities+".DeepDerivative" || len(call.Args) != 3 {
		return Comparison{}, false
	}
	return Comparison{X: call.Args[1], Y: call.Args[2]}, true
}

// Ignored returns what a go-cmp option takes out of a comparison: names of
// fields, and TypeNames. It reports false for an option that it does not know.
func Ignored(option *ssa.CallCommon) ([]string, bool) {
	var ignored []string
	switch CalleeName(option) {
	case goCmp + "/cmpopts.EquateEmpty", goCmp + "/cmpopts.IgnoreMapEntries", goCmp + "/cmpopts.IgnoreUnexported", goCmp + "/cmpopts.SortSlices":
	case goCmp + "/cmpopts.IgnoreFields":
		for _, field := range Elements(option.Args[1]) {
			name, ok := StringConstant(field)
			if !ok {
				return nil, false
			}
			ignored = append(ignored, name[strings.LastIndex(name, ".")+1:])
		}
		return ignored, ignored != nil
	case goCmp + "/cmpopts.IgnoreTypes":
		for _, example := range Elements(option.Args[0]) {
			ignored = append(ignored, TypeName(Unwrap(example).Type()))
		}
	case goCmp + ".Comparer":
		equal, ok := Unwrap(option.Args[0]).(*ssa.Function)
		if !ok || equal.Signature.Params().Len() == 0 {
			return nil, false
		}
		ignored = append(ignored, TypeName(equal.Signature.Params().At(0).Type()))
	default:
		return nil, false
	}
	return ignored, true
}

// IgnoresOrder reports whether a call makes the go-cmp option that sorts lists before they are compared.
func IgnoresOrder(option *ssa.CallCommon) bool {
	return CalleeName(option) == goCmp+"/cmpopts.SortSlices"
}

// inspected gives the one part of its object that a function looks at.
var inspected = map[string]Slot{
	ControllerUtil + ".AddFinalizer":           {0, finalizers},
	ControllerUtil + ".ContainsFinalizer":      {0, finalizers},
	ControllerUtil + ".RemoveFinalizer":        {0, finalizers},
	ControllerUtil + ".HasControllerReference": {0, owners},
	MetaV1 + ".GetControllerOf":                {0, owners},
	MetaV1 + ".GetControllerOfNoCopy":          {0, owners},
	MetaV1 + ".IsControlledBy":                 {0, owners},
	MetaV1 + ".HasAnnotation":                  {0, ".Annotations"},
	MetaV1 + ".HasLabel":                       {0, ".Labels"},
	RuntimeClient + ".ObjectKeyFromObject":     {0, "*.ObjectMeta.Name"},
	ToolsCache + ".MetaNamespaceKeyFunc":       {0, "*.ObjectMeta.Name"},
}

// Inspected returns the part of an argument that a call's result depends on,
// if the tables know that it depends on nothing else of any object.
func Inspected(call *ssa.CallCommon) (Slot, bool) {
	slot, ok := inspected[CalleeName(call)]
	return slot, ok
}

// Remembers reports whether a call consults a concurrent map, counter or cache,
// where a controller may keep what it last wrote.
func Remembers(call *ssa.CallCommon) bool {
	callee := Callee(call)
	if callee == nil {
		return false
	}
	switch PathOf(callee) {
	case "sync", "sync/atomic", "k8s.io/utils/lru", "k8s.io/apimachinery/pkg/util/cache":
		return true
	}
	return false
}

// Locks reports whether a call tries to take a lock. Its answer says who else is at
// work, and nothing of any object.
func Locks(call *ssa.CallCommon) bool {
	switch CalleeName(call) {
	case "sync.Mutex.TryLock", "sync.RWMutex.TryLock", "sync.RWMutex.TryRLock", "golang.org/x/sync/semaphore.Weighted.TryAcquire":
		return true
	}
	return false
}

// carefulWriters lists the packages whose helpers merge with the live object
// and skip writes that would change nothing.
var carefulWriters = []string{
	"github.com/fluxcd/pkg/runtime/patch",
	"github.com/fluxcd/pkg/ssa",
	"github.com/openshift/library-go/pkg/operator/resource",
	"github.com/openshift/library-go/pkg/operator/v1helpers",
	"knative.dev/pkg",
	"sigs.k8s.io/cluster-api/util/deprecated/v1beta1/patch",
	"sigs.k8s.io/cluster-api/util/patch",
}

// WritesCarefully reports whether the callers of a package need no guard and
// are not to blame for how it writes.
func WritesCarefully(path string) bool {
	for _, prefix := range carefulWriters {
		if strings.HasPrefix(Unvendored(path)+"/", prefix+"/") {
			return true
		}
	}
	return false
}

// IsDeepCopy reports whether a call returns a deep copy of its first argument.
func IsDeepCopy(call *ssa.CallCommon) bool {
	return slices.Equal(Transfers(call), deepCopy)
}

// Copies reports whether a call is of a DeepCopy method, in any of its forms.
func Copies(call *ssa.CallCommon) bool {
	callee := Callee(call)
	return callee != nil && NamesCopier(callee.Name()) && Transfers(call) != nil
}

// NamesCopier reports whether a function's name is DeepCopy or one of its variants.
func NamesCopier(name string) bool { return strings.HasPrefix(name, "DeepCopy") }

var sortWord = regexp.MustCompile(`Sort|\bsort`)

// NamesSorting reports whether a call is to a function with the word "sort" in its name or package.
func NamesSorting(call *ssa.CallCommon) bool { return sortWord.MatchString(CalleeName(call)) }

// Sorts reports whether a call names sorting, or makes a set.
func Sorts(call *ssa.CallCommon) bool {
	return NamesSorting(call) || strings.HasPrefix(CalleeName(call), "k8s.io/apimachinery/pkg/util/sets.")
}

// Logs reports whether a call goes to one of the usual loggers.
func Logs(call *ssa.CallCommon) bool {
	name := CalleeName(call)
	return strings.HasPrefix(name, "github.com/go-logr/") || strings.HasPrefix(name, "k8s.io/klog") ||
		strings.HasPrefix(name, "log.") || strings.HasPrefix(name, "log/")
}

// Announces reports whether a call only logs, or records an event.
func Announces(call *ssa.CallCommon) bool {
	name := CalleeName(call)
	return Logs(call) || strings.HasPrefix(name, "k8s.io/client-go/tools/record.") || strings.HasPrefix(name, "k8s.io/client-go/tools/events.")
}

// IsHeartbeat reports whether objects of a type, given by its TypeName, exist to be written over and over.
func IsHeartbeat(kind string) bool { return kind == "k8s.io/api/coordination/v1.Lease" }

// ListsMap reports whether a call yields the keys or values of a map, in map order.
func ListsMap(call *ssa.CallCommon) bool {
	switch name := CalleeName(call); name {
	case "maps.Keys", "maps.Values", "golang.org/x/exp/maps.Keys", "golang.org/x/exp/maps.Values":
		return true
	default:
		return strings.HasPrefix(name, "k8s.io/apimachinery/pkg/util/sets.") && strings.HasSuffix(name, ".UnsortedList")
	}
}

var orderKeepers = []string{
	"slices.AppendSeq", "slices.Clone", "slices.Collect", "slices.Concat",
	"strings.Join", "strings.TrimSpace", "strings.TrimSuffix", "fmt.Sprint", "fmt.Sprintf", "strconv.FormatUint",
	"crypto/md5.Sum", "crypto/sha1.Sum", "crypto/sha256.Sum256", "encoding/hex.EncodeToString", "encoding/base64.Encoding.EncodeToString",
}

// KeepsOrder reports whether a call's result depends on the order of what it is given.
func KeepsOrder(call *ssa.CallCommon) bool {
	return slices.Contains(orderKeepers, CalleeName(call)) || bufferOf(call, "String", "Bytes", "Sum") != nil
}

// DigestArray returns the array that a hash is summed into, as by h.Sum(digest[:0]), or nil.
func DigestArray(call *ssa.CallCommon) ssa.Value {
	if bufferOf(call, "Sum") != nil && len(Args(call)) == 2 {
		if slice, ok := Args(call)[1].(*ssa.Slice); ok {
			return slice.X
		}
	}
	return nil
}

// BufferWritten returns the strings.Builder, bytes.Buffer or hash that a call adds to, or nil.
func BufferWritten(call *ssa.CallCommon) ssa.Value { return bufferOf(call, "Write", "Fprint") }

// bufferOf returns the first argument if it is such a buffer, and the callee's name has one of the prefixes.
func bufferOf(call *ssa.CallCommon, prefixes ...string) ssa.Value {
	callee, args := Callee(call), Args(call)
	if callee == nil || len(args) == 0 || !slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(callee.Name(), prefix) }) {
		return nil
	}
	buffer := Unwrap(args[0])
	if t := buffer.Type(); IsType(t, "strings", "Builder") || IsType(t, "bytes", "Buffer") || IsType(t, "hash", "Hash", "Hash32", "Hash64") {
		return buffer
	}
	return nil
}
