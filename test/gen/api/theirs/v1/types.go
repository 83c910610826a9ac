// Package v1 plays someone else's API. Its kind is shaped like OpenShift's ClusterOperator.
//
// +groupName=theirs.example.com
// +kubebuilder:object:generate=true
package v1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
)

// Spec is there to move the generation.
type Spec struct {
	Size int32 `json:"size,omitempty"`
}

// Operator reports on one operator of a cluster.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:scope=Cluster
type Operator struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec   Spec           `json:"spec,omitempty"`
	Status OperatorStatus `json:"status,omitempty"`
}

type OperatorStatus struct {
	// +listType=map
	// +listMapKey=type
	Conditions []OperatorCondition `json:"conditions,omitempty"`
	Versions   []OperandVersion    `json:"versions,omitempty"`
	// +nullable
	// +optional
	Extension runtime.RawExtension `json:"extension"`
}

type (
	ConditionType   string
	ConditionStatus string
)

type OperatorCondition struct {
	Type               ConditionType   `json:"type"`
	Status             ConditionStatus `json:"status"`
	LastTransitionTime metav1.Time     `json:"lastTransitionTime"`
	Reason             string          `json:"reason,omitempty"`
	Message            string          `json:"message,omitempty"`
}

type OperandVersion struct {
	Name    string       `json:"name"`
	Version string       `json:"version"`
	Since   *metav1.Time `json:"since,omitempty"`
}
