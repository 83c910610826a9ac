package v1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// +genclient
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status

// Gadget reports whether the ConfigMaps that it needs exist.
type Gadget struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec   GadgetSpec   `json:"spec"`
	Status GadgetStatus `json:"status,omitempty"`
}

// GadgetSpec is what the user asks for.
type GadgetSpec struct {
	// ConfigMaps are names in the Gadget's namespace.
	ConfigMaps []string `json:"configMaps,omitempty"`
}

// GadgetStatus is what the operator last saw.
type GadgetStatus struct {
	ObservedGeneration int64 `json:"observedGeneration,omitempty"`
	// Missing are the ConfigMaps that do not exist.
	Missing []string `json:"missing,omitempty"`
	// +listType=map
	// +listMapKey=type
	Conditions []metav1.Condition `json:"conditions,omitempty"`
}

// +kubebuilder:object:root=true

// GadgetList is a list of Gadgets.
type GadgetList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []Gadget `json:"items"`
}
