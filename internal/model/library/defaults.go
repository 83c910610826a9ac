package library

import (
	"go/types"
	"slices"
	"strings"
)

// A Default is a field that the API server fills in when a request leaves it
// out. The package's test checks the table against a real server.
type Default struct {
	// Field is the field's name in Go.
	Field string
	// Only, if not empty, is the one kind in which the field is filled in.
	Only string
	// If names a sibling field that the default depends on, or is empty.
	If string
	// Is lists the values of that sibling, "" for none, under which the field
	// is filled in. With no list, any value will do but none.
	Is []string
	// Usual means that most code sets the field, so its lack is not presumed.
	Usual bool
}

// Applies reports whether the field is filled in when its sibling has the
// given value, "" standing for none.
func (d Default) Applies(sibling string) bool {
	switch {
	case d.If == "":
		return true
	case d.Is == nil:
		return sibling != ""
	}
	return slices.Contains(d.Is, sibling)
}

func always(fields ...string) []Default { return when("", nil, fields...) }

func when(sibling string, is []string, fields ...string) []Default {
	rows := make([]Default, len(fields))
	for i, field := range fields {
		rows[i] = Default{Field: field, If: sibling, Is: is}
	}
	return rows
}

func only(kind string, fields ...string) []Default {
	rows := always(fields...)
	for i := range rows {
		rows[i].Only = kind
	}
	return rows
}

func usual(rows []Default) []Default {
	for i := range rows {
		rows[i].Usual = true
	}
	return rows
}

const builtInAPI = "k8s.io/api/"

var (
	rolling         = []string{"", "RollingUpdate"}
	webhookDefaults = always("FailurePolicy", "MatchPolicy", "NamespaceSelector", "ObjectSelector", "TimeoutSeconds")
)

// defaults is keyed by struct type, with the package's path below k8s.io/api.
var defaults = map[string][]Default{
	"core/v1.ServiceSpec": slices.Concat(
		always("Type", "SessionAffinity"),
		when("Type", []string{"", "ClusterIP", "NodePort", "LoadBalancer"},
			"ClusterIP", "ClusterIPs", "IPFamilies", "IPFamilyPolicy", "InternalTrafficPolicy"),
		when("Type", []string{"NodePort", "LoadBalancer"}, "ExternalTrafficPolicy"),
		when("Type", []string{"LoadBalancer"}, "AllocateLoadBalancerNodePorts"),
		when("ExternalTrafficPolicy", []string{"Local"}, "HealthCheckNodePort"),
		when("SessionAffinity", []string{"ClientIP"}, "SessionAffinityConfig"),
	),
	"core/v1.ServicePort":  always("Protocol", "TargetPort"),
	"core/v1.EndpointPort": usual(always("Protocol")),
	"core/v1.Secret":       usual(always("Type")),

	"apps/v1.DeploymentSpec":            always("Replicas", "RevisionHistoryLimit", "ProgressDeadlineSeconds"),
	"apps/v1.DeploymentStrategy":        slices.Concat(always("Type"), when("Type", rolling, "RollingUpdate")),
	"apps/v1.RollingUpdateDeployment":   always("MaxUnavailable", "MaxSurge"),
	"apps/v1.StatefulSetSpec":           always("Replicas", "PodManagementPolicy", "RevisionHistoryLimit", "PersistentVolumeClaimRetentionPolicy"),
	"apps/v1.StatefulSetUpdateStrategy": slices.Concat(always("Type"), when("Type", []string{""}, "RollingUpdate")),
	"apps/v1.DaemonSetSpec":             always("RevisionHistoryLimit"),
	"apps/v1.DaemonSetUpdateStrategy":   slices.Concat(always("Type"), when("Type", rolling, "RollingUpdate")),
	"apps/v1.RollingUpdateDaemonSet":    always("MaxUnavailable", "MaxSurge"),

	"batch/v1.JobSpec": only("Job", "Parallelism", "Completions", "BackoffLimit", "CompletionMode", "Suspend",
		"ManualSelector", "PodReplacementPolicy", "Selector"),
	"batch/v1.CronJobSpec": always("ConcurrencyPolicy", "Suspend", "SuccessfulJobsHistoryLimit", "FailedJobsHistoryLimit"),

	"core/v1.PodSpec": slices.Concat(
		always("RestartPolicy", "TerminationGracePeriodSeconds", "DNSPolicy", "SecurityContext", "SchedulerName"),
		when("ServiceAccountName", nil, "DeprecatedServiceAccount"),
	),
	"core/v1.Container":           always("TerminationMessagePath", "TerminationMessagePolicy", "ImagePullPolicy"),
	"core/v1.ContainerPort":       always("Protocol"),
	"core/v1.ObjectFieldSelector": always("APIVersion"),
	"core/v1.Probe":               always("TimeoutSeconds", "PeriodSeconds", "SuccessThreshold", "FailureThreshold"),
	"core/v1.HTTPGetAction":       always("Path", "Scheme"),

	"core/v1.SecretVolumeSource":            always("DefaultMode"),
	"core/v1.ConfigMapVolumeSource":         always("DefaultMode"),
	"core/v1.DownwardAPIVolumeSource":       always("DefaultMode"),
	"core/v1.ProjectedVolumeSource":         always("DefaultMode"),
	"core/v1.HostPathVolumeSource":          always("Type"),
	"core/v1.ServiceAccountTokenProjection": always("ExpirationSeconds"),
	"core/v1.PersistentVolumeClaimSpec":     always("VolumeMode"),
	"core/v1.PersistentVolumeClaimStatus":   only("StatefulSet", "Phase"),

	"autoscaling/v2.HorizontalPodAutoscalerSpec":    usual(always("MinReplicas", "Metrics")),
	"networking/v1.NetworkPolicySpec":               usual(always("PolicyTypes")),
	"networking/v1.NetworkPolicyPort":               usual(always("Protocol")),
	"networking/v1.IngressClassParametersReference": usual(always("Scope")),
	"rbac/v1.RoleRef":                               usual(always("APIGroup")),
	"rbac/v1.Subject":                               usual(when("Kind", []string{"User", "Group"}, "APIGroup")),
	"storage/v1.StorageClass":                       usual(always("ReclaimPolicy", "VolumeBindingMode")),

	"admissionregistration/v1.ValidatingWebhook": webhookDefaults,
	"admissionregistration/v1.MutatingWebhook":   slices.Concat(webhookDefaults, always("ReinvocationPolicy")),
	"admissionregistration/v1.Rule":              always("Scope"),
	"admissionregistration/v1.ServiceReference":  always("Port"),
}

// IsBuiltIn reports whether a kind, given by its TypeName, is one of Kubernetes' own.
func IsBuiltIn(kind string) bool { return strings.HasPrefix(kind, builtInAPI) }

// Defaults returns the fields of the struct t that the server fills in when t
// is part of an object of the given kind. A built-in type inside a custom
// resource gets none: only the CRD's own schema counts there. A nil kind
// stands for any built-in one.
func Defaults(kind, t *types.Named) []Default {
	if kind == nil {
		return defaultsOf("", PathOf(t.Obj()), t.Obj().Name())
	}
	if !IsBuiltIn(TypeName(kind)) {
		return nil
	}
	return defaultsOf(kind.Obj().Name(), PathOf(t.Obj()), t.Obj().Name())
}

func defaultsOf(kind, pkg, name string) []Default {
	rows := slices.Clone(defaults[strings.TrimPrefix(pkg, builtInAPI)+"."+name])
	return slices.DeleteFunc(rows, func(d Default) bool { return d.Only != "" && d.Only != kind })
}
