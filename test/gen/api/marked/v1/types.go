// Package v1 has a kind with statusgen's markers.
//
// +groupName=marked.example.com
// +kubebuilder:object:generate=true
package v1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// Spec is there to move the generation.
type Spec struct {
	Size int32 `json:"size,omitempty"`
}

// Service uses every marker.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +statusgen:condition:type=DatabaseReady,reasons=Connected;Unreachable,doc="It says \"*/\" and `größer`."
// +statusgen:condition:type="example.com/Stalled",name=Stalled,reasons={"Quota:Exceeded",Moving}
// +statusgen:rollout
// +statusgen:summary:dependsOn=Healthy;Available,unless=Degraded
// +statusgen:summary:type=Healthy,dependsOn=DatabaseReady,unless="example.com/Stalled",reason=AllWell
type Service struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec   Spec          `json:"spec,omitempty"`
	Status ServiceStatus `json:"status,omitempty"`
}

type ServiceStatus struct {
	ObservedGeneration int64 `json:"observedGeneration,omitempty"`
	// +listType=map
	// +listMapKey=type
	Conditions []metav1.Condition `json:"conditions,omitempty"`

	Version string `json:"version,omitempty"`
	// +statusgen:since:of=version
	VersionSince *metav1.Time `json:"versionSince,omitempty"`

	// +listType=map
	// +listMapKey=name
	Components []Component `json:"components,omitempty"`
}

type Component struct {
	Name  string `json:"name"`
	Phase string `json:"phase,omitempty"`
	// +statusgen:since:of=phase
	Since metav1.MicroTime `json:"since,omitempty"`
	// +listType=map
	// +listMapKey=type
	Conditions []metav1.Condition `json:"conditions,omitempty"`
}
