package library

import (
	"go/types"
	"strings"
)

// IsWorkload reports whether a kind, given by its TypeName, keeps pods to a template.
func IsWorkload(kind string) bool {
	name, ok := strings.CutPrefix(kind, builtInAPI+"apps/v1.")
	return ok && (name == "Deployment" || name == "StatefulSet" || name == "DaemonSet")
}

// RunsPodsOnce reports whether a kind, given by its TypeName, has pods that no update replaces.
func RunsPodsOnce(kind string) bool {
	return kind == builtInAPI+"core/v1.Pod" || kind == builtInAPI+"batch/v1.Job"
}

// IsNode reports whether a kind, given by its TypeName, is that of nodes.
func IsNode(kind string) bool { return kind == builtInAPI+"core/v1.Node" }

// IsPodPart reports whether t is a part of a pod's spec that has lists or texts, or builds one for an apply.
func IsPodPart(t types.Type) bool {
	return IsType(t, builtInAPI+"core/v1", "PodSpec", "Container", "EnvVar", "ProjectedVolumeSource", "ConfigMapVolumeSource", "SecretVolumeSource", "NodeSelectorTerm", "PodAffinityTerm", "TopologySpreadConstraint") ||
		IsType(t, "k8s.io/client-go/applyconfigurations/core/v1", "PodSpecApplyConfiguration", "ContainerApplyConfiguration", "EnvVarApplyConfiguration")
}

// IsPodTemplate reports whether t is the template of a workload's pods.
func IsPodTemplate(t types.Type) bool { return IsType(t, builtInAPI+"core/v1", "PodTemplateSpec") }

// IsWriteOnly reports whether the server takes a part of a kind and never returns it.
func IsWriteOnly(kind, path string) bool {
	return (kind == builtInAPI+"core/v1.Secret" || kind == "") && strings.HasPrefix(path, "*.StringData")
}
