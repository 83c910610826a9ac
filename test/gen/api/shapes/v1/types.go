// Package v1 has kinds with kubebuilder's markers.
//
// +groupName=shapes.example.com
// +kubebuilder:object:generate=true
package v1

import (
	corev1 "k8s.io/api/core/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/statuskit/statuskit/test/gen/api/common"
)

// Spec is there to move the generation.
type Spec struct {
	Size int32 `json:"size,omitempty"`
}

// Everything has a field of each type.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:storageversion
type Everything struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec   Spec             `json:"spec,omitempty"`
	Status EverythingStatus `json:"status,omitempty"`
}

type EverythingStatus struct {
	common.Status `json:",inline"`

	Text     string                    `json:"text,omitempty"`
	Big      int64                     `json:"big,omitempty"`
	Ratio    float64                   `json:"ratio,omitempty"`
	Flag     *bool                     `json:"flag,omitempty"`
	Bytes    []byte                    `json:"bytes,omitempty"`
	Time     metav1.Time               `json:"time,omitempty"`
	Micro    *metav1.MicroTime         `json:"micro,omitempty"`
	Duration *metav1.Duration          `json:"duration,omitempty"`
	Quantity *resource.Quantity        `json:"quantity,omitempty"`
	Port     *intstr.IntOrString       `json:"port,omitempty"`
	Raw      runtime.RawExtension      `json:"raw,omitempty"`
	JSON     *apiextensionsv1.JSON     `json:"json,omitempty"`
	Labels   map[string]string         `json:"labels,omitempty"`
	Groups   map[string][]string       `json:"groups,omitempty"`
	Usage    corev1.ResourceList       `json:"usage,omitempty"`
	Secret   *corev1.SecretReference   `json:"secret,omitempty"`
	Ingress  corev1.LoadBalancerStatus `json:"ingress,omitempty"`
	ByZone   map[string]Endpoint       `json:"byZone,omitempty"`
	Endpoint Endpoint                  `json:"endpoint,omitempty"`
	Matrix   [][]int32                 `json:"matrix,omitempty"`
	// +listType=set
	Zones []string `json:"zones,omitempty"`
	Odd   string   `json:"a/b~c,omitempty"`

	Unsaved string `json:"-"`
}

// Endpoint is not valid at its zero value.
type Endpoint struct {
	// +kubebuilder:validation:MinLength=1
	Host string `json:"host"`
	Path string `json:"path,omitempty"`
}

// Optional has a pointer status.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
type Optional struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec   Spec            `json:"spec,omitempty"`
	Status *OptionalStatus `json:"status,omitempty"`
}

type OptionalStatus struct {
	ObservedGeneration *int64 `json:"observedGeneration,omitempty"`
	Count              int32  `json:"count"`
	Note               string `json:"note,omitempty"`
	// +listType=map
	// +listMapKey=type
	Conditions []metav1.Condition `json:"conditions,omitempty"`
}

// Bare is cluster-scoped and has no conditions.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:scope=Cluster
type Bare struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec   Spec       `json:"spec,omitempty"`
	Status BareStatus `json:"status,omitempty"`
}

// BareStatus has optional fields that lack omitempty and are not valid at zero.
type BareStatus struct {
	// +optional
	// +kubebuilder:validation:Enum=Running;Stopped
	Phase string `json:"phase"`
	// +optional
	// +kubebuilder:validation:Minimum=1
	Port int32 `json:"port"`
}

// Strict has required fields and defaults.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
type Strict struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec   Spec         `json:"spec,omitempty"`
	Status StrictStatus `json:"status,omitempty"`
}

type StrictStatus struct {
	Replicas int32             `json:"replicas"`
	Nodes    []string          `json:"nodes"`
	Tags     map[string]string `json:"tags"`
	Note     string            `json:"note,omitempty"`
	// +kubebuilder:default=Pending
	Phase string `json:"phase,omitempty"`
	// +kubebuilder:default="1h"
	Interval *metav1.Duration `json:"interval,omitempty"`
	History  []Step           `json:"history,omitempty"`
}

type Step struct {
	Name string `json:"name"`
	// +required
	// +nullable
	Finished *metav1.Time `json:"finished"`
}

// Fleet has nested lists with keys and conditions.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
type Fleet struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec   Spec        `json:"spec,omitempty"`
	Status FleetStatus `json:"status,omitempty"`
}

type FleetStatus struct {
	// +listType=map
	// +listMapKey=name
	// +listMapKey=protocol
	Listeners []Listener `json:"listeners,omitempty"`
	// Parents has no keys.
	Parents []Parent `json:"parents,omitempty"`
}

type Listener struct {
	Name string `json:"name"`
	// +kubebuilder:default=TCP
	Protocol corev1.Protocol `json:"protocol,omitempty"`
	// +listType=map
	// +listMapKey=type
	Conditions []metav1.Condition `json:"conditions,omitempty"`
	// +listType=map
	// +listMapKey=id
	Routes []*Route `json:"routes,omitempty"`
}

type Route struct {
	ID         int32              `json:"id"`
	Conditions []metav1.Condition `json:"conditions,omitempty"`
}

type Parent struct {
	Ref        corev1.SecretReference `json:"ref"`
	Attempts   int32                  `json:"attempts,omitempty"`
	Conditions []metav1.Condition     `json:"conditions,omitempty"`
}

// Tree has recursive types.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
type Tree struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec   Spec       `json:"spec,omitempty"`
	Status TreeStatus `json:"status,omitempty"`
}

type TreeStatus struct {
	Root *Node `json:"root,omitempty"`
}

type Node struct {
	Name       string             `json:"name"`
	Conditions []metav1.Condition `json:"conditions,omitempty"`
	// +kubebuilder:validation:Schemaless
	// +kubebuilder:pruning:PreserveUnknownFields
	Children []Node `json:"children,omitempty"`
}
