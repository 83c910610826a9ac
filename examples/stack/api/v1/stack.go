package v1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// Stack is some components that are rolled out at one version.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +statusgen:condition:type=Stalled,reasons=BadVersion;GoodVersion,doc="Stalled is True when only a change to the spec can help."
// +statusgen:rollout
// +statusgen:summary:dependsOn=Available,unless=Stalled;Degraded;Progressing
type Stack struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec StackSpec `json:"spec"`
	// Status has a default because kstatus takes an object with none for Current.
	// +kubebuilder:default={"observedGeneration":-1}
	Status StackStatus `json:"status,omitempty"`
}

// StackSpec is what the user asks for.
type StackSpec struct {
	// Version is a semantic version, and the tag of every image.
	Version string `json:"version"`
	// Components are the names of the images.
	// +listType=set
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:XValidation:rule="self == oldSelf",message="components cannot be changed"
	Components []string `json:"components"`
}

// StackStatus is what the operator last saw.
type StackStatus struct {
	ObservedGeneration int64 `json:"observedGeneration,omitempty"`
	// Version is the last one that all components reached.
	Version string `json:"version,omitempty"`
	// +statusgen:since:of=version
	VersionSince *metav1.Time `json:"versionSince,omitempty"`
	// +listType=map
	// +listMapKey=name
	Components []ComponentStatus `json:"components,omitempty"`
	// +listType=map
	// +listMapKey=type
	Conditions []metav1.Condition `json:"conditions,omitempty"`
}

// ComponentStatus is the state of one component.
type ComponentStatus struct {
	Name  string `json:"name"`
	Phase Phase  `json:"phase"`
	// +statusgen:since:of=phase
	PhaseSince *metav1.Time `json:"phaseSince,omitempty"`
	// +listType=map
	// +listMapKey=type
	Conditions []metav1.Condition `json:"conditions,omitempty"`
}

// Phase says whether a component has reached the version in the spec.
//
// +kubebuilder:validation:Enum=Updating;Current
type Phase string

// The phases of a component.
const (
	Updating Phase = "Updating"
	Current  Phase = "Current"
)

// StackList is a list of Stacks.
//
// +kubebuilder:object:root=true
type StackList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []Stack `json:"items"`
}
