package v1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// Tally has no conditions, and fields that encoding/json writes even when they are zero.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
type Tally struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec   Spec        `json:"spec,omitempty"`
	Status TallyStatus `json:"status,omitempty"`
}

type TallyStatus struct {
	Phase    string `json:"phase,omitempty"`
	Failures int32  `json:"failures"`
	// +optional
	Retries int32 `json:"retries"`
	Runs    []Run `json:"runs,omitempty"`
}

type Run struct {
	Name     string `json:"name"`
	Failures int32  `json:"failures"`
	Detail   Detail `json:"detail,omitempty"`
}

// +kubebuilder:object:root=true
type TallyList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []Tally `json:"items"`
}
