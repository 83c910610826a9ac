// Package api has the custom resources that the fixtures share.
//
// +groupName=example.com
// +versionName=v1
package api

import (
	"maps"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
)

// +kubebuilder:object:root=true
// +kubebuilder:subresource:status

// A Widget has a status subresource.
type Widget struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec   WidgetSpec   `json:"spec,omitempty"`
	Status WidgetStatus `json:"status,omitempty"`
}

type WidgetSpec struct {
	Image    string            `json:"image,omitempty"`
	Replicas *int32            `json:"replicas,omitempty"`
	Selector map[string]string `json:"selector,omitempty"`
}

type WidgetStatus struct {
	ObservedGeneration int64              `json:"observedGeneration,omitempty"`
	Phase              string             `json:"phase,omitempty"`
	ReadyReplicas      int32              `json:"readyReplicas,omitempty"`
	Conditions         []metav1.Condition `json:"conditions,omitempty"`
}

// +kubebuilder:object:root=true

type WidgetList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []Widget `json:"items"`
}

// +kubebuilder:object:root=true

// A Gadget has no status subresource: Update stores its status.
type Gadget struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec   WidgetSpec   `json:"spec,omitempty"`
	Status WidgetStatus `json:"status,omitempty"`
}

func (in *WidgetSpec) DeepCopy() *WidgetSpec {
	out := *in
	out.Selector = maps.Clone(in.Selector)
	if in.Replicas != nil {
		out.Replicas = new(*in.Replicas)
	}
	return &out
}

func (in *WidgetStatus) DeepCopy() *WidgetStatus {
	out := *in
	out.Conditions = slices.Clone(in.Conditions)
	return &out
}

func (in *Widget) DeepCopyInto(out *Widget) {
	*out = Widget{in.TypeMeta, *in.ObjectMeta.DeepCopy(), *in.Spec.DeepCopy(), *in.Status.DeepCopy()}
}

func (in *Widget) DeepCopy() *Widget {
	out := new(Widget)
	in.DeepCopyInto(out)
	return out
}

func (in *Widget) DeepCopyObject() runtime.Object { return in.DeepCopy() }

func (in *WidgetList) DeepCopyObject() runtime.Object {
	out := &WidgetList{TypeMeta: in.TypeMeta, ListMeta: *in.ListMeta.DeepCopy()}
	for i := range in.Items {
		out.Items = append(out.Items, *in.Items[i].DeepCopy())
	}
	return out
}

func (in *Gadget) DeepCopy() *Gadget { return (*Gadget)((*Widget)(in).DeepCopy()) }

func (in *Gadget) DeepCopyObject() runtime.Object { return in.DeepCopy() }
