package library

import (
	"go/types"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"
)

// A Slot is a part of an argument or of the first result of a call. Paths are
// written as package flow writes them.
type Slot struct {
	Arg  int // counting the receiver; or Result, Fresh or Mixed
	Path string
}

// The slots that are not arguments.
const (
	Result = -1 - iota // the first result
	Fresh              // a newly allocated value
	Mixed              // something computed from all the arguments
)

// A Transfer says that a call moves a value from one slot to another.
type Transfer struct {
	To, From Slot
	Copy     bool // deeply, so that the two share no memory
	Maybe    bool // the old value may stay
}

const (
	finalizers = "*.ObjectMeta.Finalizers"
	owners     = "*.ObjectMeta.OwnerReferences"
)

func returns(path string, arg int, from string) Transfer {
	return Transfer{To: Slot{Result, path}, From: Slot{arg, from}}
}

func changes(arg int, path string) []Transfer {
	return []Transfer{{To: Slot{arg, path}, From: Slot{Arg: Mixed}, Maybe: true}}
}

func decodesInto(arg int) []Transfer {
	return []Transfer{{To: Slot{arg, "*"}, From: Slot{Arg: Mixed}}}
}

func reorders(arg int) []Transfer {
	return []Transfer{{To: Slot{arg, "[]"}, From: Slot{arg, "[]"}, Maybe: true}}
}

var (
	fresh    = returns("", Fresh, "")
	same     = []Transfer{returns("", 0, "")}
	deepCopy = []Transfer{{To: Slot{Arg: Result}, Copy: true}}
	cloned   = []Transfer{fresh, returns("[]", 0, "[]")}
	// Like append, it gives a list that may be the old one and yet differs from it.
	shortened = slices.Concat(reorders(0), same, []Transfer{fresh})
	boxed     = []Transfer{fresh, returns("*", 0, "")}
	copied    = []Transfer{{To: Slot{0, "[]"}, From: Slot{1, "[]"}, Maybe: true}}
)

var transfers = map[string][]Transfer{
	"maps.Clone":            cloned,
	"maps.Copy":             copied,
	"maps.DeleteFunc":       reorders(0),
	"maps.Insert":           changes(0, "[]"),
	"slices.Clone":          cloned,
	"slices.Delete":         shortened,
	"slices.DeleteFunc":     shortened,
	"slices.Reverse":        reorders(0),
	"slices.Sort":           reorders(0),
	"slices.SortFunc":       reorders(0),
	"slices.SortStableFunc": reorders(0),
	"sort.Slice":            reorders(0),
	"sort.SliceStable":      reorders(0),
	"sort.Sort":             reorders(0),
	"sort.Stable":           reorders(0),
	"sort.Strings":          reorders(0),

	"golang.org/x/exp/maps.Clone":   cloned,
	"golang.org/x/exp/maps.Copy":    copied,
	"golang.org/x/exp/slices.Clone": cloned,

	"sigs.k8s.io/yaml.Unmarshal":       decodesInto(1),
	"sigs.k8s.io/yaml.UnmarshalStrict": decodesInto(1),
	"dario.cat/mergo.Merge":            changes(0, "*"),
	"github.com/imdario/mergo.Merge":   changes(0, "*"),

	"github.com/evanphx/json-patch.CreateMergePatch":    difference,
	"github.com/evanphx/json-patch/v5.CreateMergePatch": difference,
	"gopkg.in/evanphx/json-patch.v4.CreateMergePatch":   difference,

	"k8s.io/utils/ptr.To":    boxed,
	"k8s.io/utils/ptr.Deref": {returns("", 0, "*"), returns("", 1, "")},

	Runtime + ".DeepCopyJSON":                           deepCopy,
	Runtime + ".Scheme.Convert":                         {{To: Slot{2, "*"}, From: Slot{1, "*"}, Copy: true}},
	Runtime + ".Scheme.Default":                         changes(1, "*.Spec"),
	Runtime + ".UnstructuredConverter.FromUnstructured": decodesInto(2),
	Runtime + ".unstructuredConverter.FromUnstructured": decodesInto(2),

	APIMeta + ".Accessor":              same,
	APIMeta + ".FindStatusCondition":   {returns("", 0, "[]&")},
	APIMeta + ".SetStatusCondition":    {{To: Slot{0, "*[]"}, From: Slot{Arg: 1}, Maybe: true}},
	APIMeta + ".RemoveStatusCondition": changes(0, "*"),

	MetaV1 + ".NewTime":                  {returns("", Fresh, "*"), returns(".Time", 0, "")},
	MetaV1 + ".SetMetaDataAnnotation":    {{To: Slot{0, "*.Annotations[]"}, From: Slot{Arg: 2}, Maybe: true}},
	MetaV1 + ".SetMetaDataLabel":         {{To: Slot{0, "*.Labels[]"}, From: Slot{Arg: 2}, Maybe: true}},
	MetaV1 + ".ObjectMeta.GetObjectMeta": same,

	Unstructured + ".RemoveNestedField":    changes(0, "[]"),
	Unstructured + ".SetNestedField":       changes(0, "[]"),
	Unstructured + ".SetNestedMap":         changes(0, "[]"),
	Unstructured + ".SetNestedSlice":       changes(0, "[]"),
	Unstructured + ".SetNestedStringMap":   changes(0, "[]"),
	Unstructured + ".SetNestedStringSlice": changes(0, "[]"),

	ControllerUtil + ".AddFinalizer":              changes(0, finalizers),
	ControllerUtil + ".RemoveFinalizer":           changes(0, finalizers),
	ControllerUtil + ".SetControllerReference":    changes(1, owners),
	ControllerUtil + ".SetOwnerReference":         changes(1, owners),
	ControllerUtil + ".RemoveOwnerReference":      changes(1, owners),
	ControllerUtil + ".RemoveControllerReference": changes(1, owners),
	RuntimeRoot + ".SetControllerReference":       changes(1, owners),
}

var metadataFields = map[string]bool{
	"Annotations": true, "CreationTimestamp": true, "DeletionTimestamp": true, "Finalizers": true,
	"GenerateName": true, "Generation": true, "Labels": true, "ManagedFields": true, "Name": true,
	"Namespace": true, "OwnerReferences": true, "ResourceVersion": true, "UID": true,
}

// Transfers returns what a library call does with its arguments, or nil if the
// tables do not know the callee.
func Transfers(call *ssa.CallCommon) []Transfer {
	if known, ok := transfers[CalleeName(call)]; ok {
		return known
	}
	if BaseOf(call) != nil {
		return patchTransfers(call)
	}
	if step, object := WriterStepOf(call); step != NoWriterStep {
		return step.transfers(object)
	}
	if child, ok := appliedChild(call); ok {
		return decodesInto(child)
	}
	method := Callee(call)
	// wrangler sets conditions by reflection.
	if helper, ok := ConditionHelperOf(method); ok && helper.Op == SetCondition && strings.HasPrefix(PathOf(method), wranglerRoot) {
		return changes(slices.Index(helper.Args, HolderArg), "*.Status.Conditions")
	}
	if method != nil && isDecoder(method) {
		return decodesInto(len(Args(call)) - 1)
	}
	if method == nil || method.Signature().Recv() == nil {
		return nil
	}
	args, results := Args(call), method.Signature().Results().Len()
	switch name := method.Name(); {
	case (name == "DeepCopy" || name == "DeepCopyObject") && len(args) == 1 && results == 1:
		return deepCopy
	case name == "GetObjectMeta" && len(args) == 1 && call.IsInvoke():
		return same
	case name == "DeepCopyInto" && len(args) == 2:
		return []Transfer{{To: Slot{1, "*"}, From: Slot{0, "*"}, Copy: true}}
	case strings.HasPrefix(name, "Get") && len(args) == 1 && results == 1:
		if path, ok := metadataPath(call, name[len("Get"):]); ok {
			// Unstructured objects build their maps and slices anew for each call.
			return []Transfer{{To: Slot{Arg: Result}, From: Slot{0, path}, Copy: IsUnstructured(args[0].Type())}}
		}
	case strings.HasPrefix(name, "Set") && len(args) == 2:
		if path, ok := metadataPath(call, name[len("Set"):]); ok {
			return []Transfer{{To: Slot{0, path}, From: Slot{Arg: 1}}}
		}
	}
	return nil
}

// codec matches the import paths of the libraries for text formats.
var codec = regexp.MustCompile(`json|yaml|toml|xml`)

// isDecoder reports whether a function has the shape of json.Unmarshal, or of
// Decoder.Decode in a codec. There are many of these, and they work by reflection.
func isDecoder(fn *types.Func) bool {
	params, results := fn.Signature().Params(), fn.Signature().Results()
	switch {
	case results.Len() != 1 || !IsError(results.At(0).Type()):
		return false
	case strings.HasPrefix(fn.Name(), "Unmarshal") && params.Len() == 2, fn.Name() == "Decode" && params.Len() == 1 && codec.MatchString(PathOf(fn)):
		target, ok := types.Unalias(params.At(params.Len() - 1).Type()).(*types.Interface)
		return ok && target.Empty()
	}
	return false
}

// metadataPath returns where an accessor's field lies in its receiver.
// Unstructured objects are given the layout of typed ones.
func metadataPath(call *ssa.CallCommon, field string) (string, bool) {
	receiver := Args(call)[0].Type()
	switch {
	case !metadataFields[field]:
		return "", false
	case IsType(receiver, MetaV1, "ObjectMeta"):
		return "*." + field, true
	default:
		return "*.ObjectMeta." + field, IsUnstructured(receiver) || call.IsInvoke() && IsObject(receiver)
	}
}
