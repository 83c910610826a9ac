// +groupName=example.com
package v1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// +kubebuilder:subresource:status
// +statusgen:condition:type=Synced,reasons=Done;Busy

// Widget has its markers apart from its comment, as kubebuilder writes them.
type Widget struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Status WidgetStatus `json:"status,omitempty"`
}

type WidgetStatus struct {
	Phase string `json:"phase,omitempty"`
	// +statusgen:since:of=phase
	Since *metav1.Time `json:"since,omitempty"`
	// +listType=map
	// +listMapKey=type
	Conditions []metav1.Condition `json:"conditions,omitempty"`
}
