// Package v1 has the kinds that the quiet client is tested on. Their CRDs keep
// fields that these types lack, as a newer program's CRDs would.
//
// +groupName=quiet.example.com
// +kubebuilder:object:generate=true
package v1

import (
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

//go:generate go tool controller-gen object paths=.

// GroupVersion is the API group and version of this package.
var GroupVersion = schema.GroupVersion{Group: "quiet.example.com", Version: "v1"}

// AddToScheme registers the kinds of this package.
func AddToScheme(scheme *runtime.Scheme) error {
	scheme.AddKnownTypes(GroupVersion, &Widget{}, &WidgetList{}, &Plain{})
	metav1.AddToGroupVersion(scheme, GroupVersion)
	return nil
}

// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
type Widget struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec   Spec   `json:"spec,omitempty"`
	Status Status `json:"status,omitempty"`
}

// +kubebuilder:object:root=true
type WidgetList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []Widget `json:"items"`
}

// Plain has no status subresource.
//
// +kubebuilder:object:root=true
type Plain struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec   Spec   `json:"spec,omitempty"`
	Status Status `json:"status,omitempty"`
}

type Spec struct {
	Size  int64  `json:"size,omitempty"`
	Other string `json:"other,omitempty"`
}

type Status struct {
	Phase string `json:"phase,omitempty"`
	Note  string `json:"note,omitempty"`
	// Count is in the JSON even if it is zero.
	// +optional
	Count      int64                 `json:"count"`
	Capacity   *resource.Quantity    `json:"capacity,omitempty"`
	Extra      *runtime.RawExtension `json:"extra,omitempty"`
	Conditions []metav1.Condition    `json:"conditions,omitempty"`
}
