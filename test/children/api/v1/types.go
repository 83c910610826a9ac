// Package v1 has the custom kind that the child writer is tested on. Its CRD has
// a field that these types lack, as a newer program's CRD would.
//
// +groupName=children.example.com
// +kubebuilder:object:generate=true
package v1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

//go:generate go tool controller-gen object paths=.

// AddToScheme registers the kinds of this package.
func AddToScheme(scheme *runtime.Scheme) error {
	version := schema.GroupVersion{Group: "children.example.com", Version: "v1"}
	scheme.AddKnownTypes(version, &Gizmo{})
	metav1.AddToGroupVersion(scheme, version)
	return nil
}

// +kubebuilder:object:root=true
type Gizmo struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec   Spec   `json:"spec"`
	Status Status `json:"status"`
}

type Spec struct {
	Count    int64             `json:"count"`
	Size     int64             `json:"size,omitempty"`
	Class    string            `json:"class,omitempty"`
	Paused   *bool             `json:"paused,omitempty"`
	Settings map[string]string `json:"settings,omitempty"`
	Selector map[string]string `json:"selector,omitempty"`
	Members  []Member          `json:"members,omitempty"`
	Rules    []Member          `json:"rules,omitempty"`
	Ports    []Port            `json:"ports,omitempty"`
	Tags     []string          `json:"tags,omitempty"`
	Backup   *Backup           `json:"backup,omitempty"`
	Archive  Backup            `json:"archive,omitzero"`
}

type Member struct {
	Name  string `json:"name"`
	Value string `json:"value,omitempty"`
	Role  string `json:"role,omitempty"`
}

type Port struct {
	Port     int32  `json:"port"`
	Protocol string `json:"protocol,omitempty"`
	Note     string `json:"note,omitempty"`
}

type Backup struct {
	Bucket string `json:"bucket,omitempty"`
	Volume string `json:"volume,omitempty"`
	Keep   int32  `json:"keep,omitempty"`
}

type Status struct {
	Replicas int32 `json:"replicas"`
}
