package library

import (
	"go/types"
	"regexp"
	"strings"
)

// A ConditionOp is what a library function does with a condition.
type ConditionOp uint8

const (
	// SetCondition adds or updates the condition of one type, and keeps its
	// time unless it changes.
	SetCondition ConditionOp = iota + 1
	// RemoveCondition removes the condition of one type.
	RemoveCondition
	// FindCondition returns a pointer into the list, or nil.
	FindCondition
	// CopyCondition returns a pointer to a copy of the condition, or nil.
	CopyCondition
	// TestCondition returns something about the condition of one type.
	TestCondition
	// RestoreTimes copies transition times from a saved list.
	RestoreTimes
)

// A ConditionArg is the meaning of one argument of a condition helper.
type ConditionArg uint8

const (
	otherArg ConditionArg = iota
	// HolderArg is the list, a pointer to it, or the object that has it.
	HolderArg
	// WholeArg is a condition or a pointer to one.
	WholeArg
	// TypeArg is the condition's type.
	TypeArg
	// StatusArg is the condition's status.
	StatusArg
	// ReasonArg is the condition's reason.
	ReasonArg
	// MessageArg, with all arguments after it, makes up the message.
	MessageArg
)

// A ConditionHelper describes a library function that works on conditions.
type ConditionHelper struct {
	Op ConditionOp
	// Args gives the meaning of the leading arguments, the receiver first.
	Args []ConditionArg
	// Type and Status are set where the function implies them. For a test,
	// Status is the one that makes it return true.
	Type, Status string
	// Metav1 says that the arguments become a metav1.Condition.
	Metav1 bool
	// SetsGeneration says that the function fills in observedGeneration.
	SetsGeneration bool
	// Generated marks statusgen's functions, whose writer keeps the times also
	// when the list was rebuilt.
	Generated bool
}

type helpers = map[string]ConditionHelper

func does(op ConditionOp, args ...ConditionArg) ConditionHelper {
	return ConditionHelper{Op: op, Args: args}
}

func (h ConditionHelper) of(conditionType string) ConditionHelper {
	h.Type = conditionType
	return h
}

func (h ConditionHelper) as(status string) ConditionHelper {
	h.Status = status
	return h
}

// standard marks a setter that stores a metav1.Condition with its generation.
func (h ConditionHelper) standard() ConditionHelper {
	h.Metav1, h.SetsGeneration = true, true
	return h
}

var (
	setWhole   = does(SetCondition, HolderArg, WholeArg)
	setType    = does(SetCondition, HolderArg, TypeArg)
	mark       = does(SetCondition, HolderArg, TypeArg, ReasonArg, MessageArg)
	markSevere = does(SetCondition, HolderArg, TypeArg, ReasonArg, otherArg, MessageArg)
	removeType = does(RemoveCondition, HolderArg, TypeArg)
	findType   = does(FindCondition, HolderArg, TypeArg)
	copyType   = does(CopyCondition, HolderArg, TypeArg)
	testType   = does(TestCondition, HolderArg, TypeArg)
	testStatus = does(TestCondition, HolderArg, TypeArg, StatusArg)
)

// listHelpers describes apimachinery's functions and their look-alikes, which
// differ only in the noun.
func listHelpers(nouns ...string) helpers {
	table := helpers{
		"UpdateConditionFn":             does(SetCondition, WholeArg),
		"UpdateStaticPodConditionFn":    does(SetCondition, WholeArg),
		"SetStatusConditionNoHeartbeat": setWhole,
	}
	for _, noun := range nouns {
		table["Set"+noun] = setWhole
		table["Remove"+noun] = removeType
		table["Find"+noun] = findType
		table["Is"+noun+"True"] = testType.as("True")
		table["Is"+noun+"False"] = testType.as("False")
		table["Is"+noun+"PresentAndEqual"] = testStatus
	}
	return table
}

// objectHelpers describes Cluster API's functions and Flux's, which began as a
// copy of them. Their setters differ.
func objectHelpers(setters helpers) helpers {
	setters["Delete"] = removeType
	setters["Get"] = copyType
	setters["Has"] = testType
	setters["IsTrue"] = testType.as("True")
	setters["IsFalse"] = testType.as("False")
	setters["IsUnknown"] = testType.as("Unknown")
	setters["GetReason"] = testType
	return setters
}

var flux = objectHelpers(helpers{
	"Set":             setWhole.standard(),
	"MarkTrue":        mark.as("True").standard(),
	"MarkFalse":       mark.as("False").standard(),
	"MarkUnknown":     mark.as("Unknown").standard(),
	"MarkReconciling": does(SetCondition, HolderArg, ReasonArg, MessageArg).of("Reconciling").as("True").standard(),
	"MarkStalled":     does(SetCondition, HolderArg, ReasonArg, MessageArg).of("Stalled").as("True").standard(),
	"SetSummary":      setType,
	"SetMirror":       setType,
	"SetAggregate":    setType,
	"IsReady":         does(TestCondition, HolderArg).of("Ready").as("True"),
	"IsStalled":       does(TestCondition, HolderArg).of("Stalled").as("True"),
	"IsReconciling":   does(TestCondition, HolderArg).of("Reconciling").as("True"),
})

var clusterAPI = objectHelpers(helpers{
	"Set":          {Op: SetCondition, Args: setWhole.Args, SetsGeneration: true},
	"MarkTrue":     setType.as("True"),
	"MarkFalse":    markSevere.as("False"),
	"MarkUnknown":  mark.as("Unknown"),
	"SetSummary":   does(SetCondition, HolderArg).of("Ready"),
	"SetMirror":    setType,
	"SetAggregate": setType,
})

var knative = helpers{
	"ConditionManager.SetCondition":       setWhole,
	"ConditionManager.MarkTrue":           setType.as("True"),
	"ConditionManager.MarkTrueWithReason": mark.as("True"),
	"ConditionManager.MarkFalse":          mark.as("False"),
	"ConditionManager.MarkUnknown":        mark.as("Unknown"),
	"ConditionManager.ClearCondition":     removeType,
	"ConditionAccessor.GetCondition":      copyType,
	"Status.GetCondition":                 copyType,
}

var crossplane = helpers{
	"ConditionedStatus.SetConditions": setWhole,
	"ConditionedStatus.GetCondition":  testType,
	"Conditioned.SetConditions":       setWhole,
	"Conditioned.GetCondition":        testType,
	"ConditionSet.MarkConditions":     {Op: SetCondition, Args: setWhole.Args, SetsGeneration: true},
}

var wrangler = helpers{
	"Cond.True":          does(SetCondition, TypeArg, HolderArg).as("True"),
	"Cond.False":         does(SetCondition, TypeArg, HolderArg).as("False"),
	"Cond.Unknown":       does(SetCondition, TypeArg, HolderArg).as("Unknown"),
	"Cond.SetStatus":     does(SetCondition, TypeArg, HolderArg, StatusArg),
	"Cond.SetStatusBool": does(SetCondition, TypeArg, HolderArg, StatusArg),
	"Cond.SetError":      does(SetCondition, TypeArg, HolderArg, ReasonArg),
	"Cond.IsTrue":        does(TestCondition, TypeArg, HolderArg).as("True"),
	"Cond.IsFalse":       does(TestCondition, TypeArg, HolderArg).as("False"),
	"Cond.GetStatus":     does(TestCondition, TypeArg, HolderArg),
}

var wranglerStatus = helpers{
	"SetError":         does(SetCondition, HolderArg, MessageArg).of("Stalled").as("True"),
	"SetTransitioning": does(SetCondition, HolderArg).of("Stalled").as("False"),
	"SetActive":        does(SetCondition, HolderArg).of("Stalled").as("False"),
}

var openStack = helpers{
	"Conditions.Set":             setWhole,
	"Conditions.MarkTrue":        does(SetCondition, HolderArg, TypeArg, MessageArg).as("True"),
	"Conditions.MarkFalse":       markSevere.as("False"),
	"Conditions.MarkUnknown":     mark.as("Unknown"),
	"Conditions.Remove":          removeType,
	"Conditions.Get":             copyType,
	"Conditions.Has":             testType,
	"Conditions.IsTrue":          testType.as("True"),
	"Conditions.IsFalse":         testType.as("False"),
	"RestoreLastTransitionTimes": does(RestoreTimes, HolderArg),
}

// conditionHelpers is keyed by import path, without any major version.
var conditionHelpers = map[string]helpers{
	"k8s.io/apimachinery/pkg/api/meta":                                       listHelpers("StatusCondition"),
	"github.com/openshift/library-go/pkg/config/clusteroperator/v1helpers":   listHelpers("StatusCondition"),
	"github.com/openshift/library-go/pkg/operator/v1helpers":                 listHelpers("OperatorCondition", "Condition"),
	"github.com/openshift/custom-resource-status/conditions/v1":              listHelpers("StatusCondition"),
	"github.com/fluxcd/pkg/runtime/conditions":                               flux,
	"sigs.k8s.io/cluster-api/util/conditions":                                clusterAPI,
	"sigs.k8s.io/cluster-api/util/conditions/v1beta2":                        clusterAPI,
	"sigs.k8s.io/cluster-api/util/conditions/deprecated/v1beta1":             clusterAPI,
	"sigs.k8s.io/cluster-api/util/deprecated/v1beta1/conditions":             clusterAPI,
	"sigs.k8s.io/cluster-api/util/deprecated/v1beta1/conditions/v1beta2":     clusterAPI,
	"knative.dev/pkg/apis":                                                   knative,
	"knative.dev/pkg/apis/duck/v1":                                           knative,
	"github.com/crossplane/crossplane-runtime/apis/common":                   crossplane,
	"github.com/crossplane/crossplane-runtime/apis/common/v1":                crossplane,
	"github.com/crossplane/crossplane-runtime/pkg/conditions":                crossplane,
	"github.com/crossplane/crossplane-runtime/pkg/resource":                  crossplane,
	"github.com/rancher/wrangler/pkg/condition":                              wrangler,
	"github.com/rancher/wrangler/pkg/kstatus":                                wranglerStatus,
	"github.com/openstack-k8s-operators/lib-common/modules/common/condition": openStack,
}

var majorVersion = regexp.MustCompile(`/v[0-9]+/`)

// ConditionHelperOf describes fn if it is a known library's condition helper.
func ConditionHelperOf(fn *types.Func) (ConditionHelper, bool) {
	if fn == nil || fn.Pkg() == nil {
		return ConditionHelper{}, false
	}
	path := PathOf(fn)
	table := conditionHelpers[path]
	if table == nil && strings.Contains(path, "/v") {
		table = conditionHelpers[majorVersion.ReplaceAllString(path, "/")]
	}
	if table == nil {
		return generatedHelper(fn)
	}
	helper, ok := table[strings.TrimPrefix(funcName(fn), path+".")]
	return helper, ok
}

var (
	generatedMethods = helpers{
		"MarkTrue": does(SetCondition).as("True"), "MarkFalse": does(SetCondition).as("False"), "MarkUnknown": does(SetCondition).as("Unknown"),
		"IsTrue": does(TestCondition).as("True"), "IsFalse": does(TestCondition).as("False"), "IsUnknown": does(TestCondition).as("Unknown"),
		"Get": does(FindCondition),
	}
	generatedVerbs = map[string]ConditionOp{"Set": SetCondition, "Remove": RemoveCondition, "Find": FindCondition}
	generatedArgs  = map[string]ConditionArg{
		"obj": HolderArg, "conditionType": TypeArg, "status": StatusArg, "reason": ReasonArg, "message": MessageArg,
	}
)

// generatedHelper describes what statusgen emits. The parameters vary with the
// condition type, but their names do not.
func generatedHelper(fn *types.Func) (ConditionHelper, bool) {
	var helper ConditionHelper
	if fn.Signature().Recv() != nil {
		helper = generatedMethods[fn.Name()]
		helper.Args = []ConditionArg{TypeArg}
	} else if strings.HasSuffix(fn.Name(), "Condition") {
		for verb, op := range generatedVerbs {
			if strings.HasPrefix(fn.Name(), verb) {
				helper.Op = op
			}
		}
	}
	if helper.Op == 0 || !isWriterPackage(fn.Pkg()) {
		return ConditionHelper{}, false
	}
	for param := range fn.Signature().Params().Variables() {
		helper.Args = append(helper.Args, generatedArgs[param.Name()])
	}
	helper.SetsGeneration, helper.Generated = true, true
	return helper, true
}
