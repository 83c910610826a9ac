// Package v1 has kinds in the style of client-go projects, with condition
// structs of their own.
//
// +groupName=other.example.com
// +kubebuilder:object:generate=true
package v1

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Spec is there to move the generation.
type Spec struct {
	Size int32 `json:"size,omitempty"`
}

// Legacy has conditions with a pointer time, an update time and no generation.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +genclient
type Legacy struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec   Spec         `json:"spec,omitempty"`
	Status LegacyStatus `json:"status,omitempty"`
}

type LegacyStatus struct {
	Conditions []LegacyCondition `json:"conditions,omitempty"`
}

type LegacyConditionType string

type LegacyCondition struct {
	Type               LegacyConditionType    `json:"type"`
	Status             corev1.ConditionStatus `json:"status"`
	LastTransitionTime *metav1.Time           `json:"lastTransitionTime,omitempty"`
	LastUpdateTime     metav1.Time            `json:"lastUpdateTime"`
	Reason             *string                `json:"reason,omitempty"`
	// +kubebuilder:validation:MaxLength=20
	Message string `json:"message,omitempty"`
}

// Timeless has conditions with no time and no reason, behind an embedded pointer.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +genclient
type Timeless struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec   Spec           `json:"spec,omitempty"`
	Status TimelessStatus `json:"status,omitempty"`
}

type TimelessStatus struct {
	*Checks `json:",inline"`
}

type Checks struct {
	Conditions []*TimelessCondition `json:"conditions,omitempty"`
}

type TimelessCondition struct {
	Type               string `json:"type"`
	Status             string `json:"status"`
	Message            string `json:"message,omitempty"`
	ObservedGeneration int32  `json:"observedGeneration,omitempty"`
}

// Bare has the name of a kind in another group.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +genclient
type Bare struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec   Spec       `json:"spec,omitempty"`
	Status BareStatus `json:"status,omitempty"`
}

type BareStatus struct {
	Count int32 `json:"count,omitempty"`
}
