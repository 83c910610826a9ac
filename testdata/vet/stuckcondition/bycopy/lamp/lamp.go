// Package lamp has a kind with no generated code.
package lamp

import (
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
)

type Lamp struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Status Status `json:"status,omitempty"`
}

type Status struct {
	Conditions []metav1.Condition `json:"conditions,omitempty"`
}

func (in *Status) DeepCopyInto(out *Status) { out.Conditions = slices.Clone(in.Conditions) }

func (in *Lamp) DeepCopy() *Lamp {
	out := &Lamp{TypeMeta: in.TypeMeta, ObjectMeta: *in.ObjectMeta.DeepCopy()}
	in.Status.DeepCopyInto(&out.Status)
	return out
}

func (in *Lamp) DeepCopyObject() runtime.Object { return in.DeepCopy() }
