// Package v2 has a second kind called Everything, and apply configurations.
//
// +groupName=shapes.example.com
// +kubebuilder:object:generate=true
// +kubebuilder:ac:generate=true
package v2

import (
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// SchemeGroupVersion is for the apply configurations.
var SchemeGroupVersion = schema.GroupVersion{Group: "shapes.example.com", Version: "v2"}

// Spec is there to move the generation.
type Spec struct {
	Size int32 `json:"size,omitempty"`
}

// Everything has fewer fields than in v1.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:scope=Namespaced
type Everything struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec   Spec             `json:"spec,omitempty"`
	Status EverythingStatus `json:"status,omitempty"`
}

type EverythingStatus struct {
	Text       string             `json:"text,omitempty"`
	Big        int64              `json:"big,omitempty"`
	Quantity   *resource.Quantity `json:"quantity,omitempty"`
	Labels     map[string]string  `json:"labels,omitempty"`
	Conditions []metav1.Condition `json:"conditions,omitempty"`
}
