package v1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// Waiting has a default status that says that no generation has been seen.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
type Waiting struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// +kubebuilder:default={"observedGeneration":-1}
	Status WaitingStatus `json:"status,omitempty"`
}

type WaitingStatus struct {
	ObservedGeneration int64  `json:"observedGeneration,omitempty"`
	Note               string `json:"note,omitempty"`
}

// Gate has a default status with a Ready condition.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
type Gate struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// +kubebuilder:default={conditions: {{type: Ready, status: Unknown, reason: Pending, message: "", lastTransitionTime: "1970-01-01T00:00:00Z"}}}
	Status GateStatus `json:"status,omitempty"`
}

type GateStatus struct {
	// +listType=map
	// +listMapKey=type
	Conditions []metav1.Condition `json:"conditions,omitempty"`
}
