// Package lamps has a kind with typed conditions.
//
// +groupName=example.com
// +versionName=v1
package lamps

import (
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
)

// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +statusgen:condition:type=Lit,reasons=SwitchedOn

type Lamp struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Status LampStatus `json:"status,omitempty"`
}

type LampStatus struct {
	// +listType=map
	// +listMapKey=type
	Conditions []metav1.Condition `json:"conditions,omitempty"`
}

func (in *LampStatus) DeepCopy() *LampStatus { return &LampStatus{slices.Clone(in.Conditions)} }

func (in *Lamp) DeepCopy() *Lamp {
	return &Lamp{in.TypeMeta, *in.ObjectMeta.DeepCopy(), *in.Status.DeepCopy()}
}

func (in *Lamp) DeepCopyObject() runtime.Object { return in.DeepCopy() }
