// Package v1 has the kinds whose writers are tested.
//
// +groupName=writer.example.com
// +kubebuilder:object:generate=true
package v1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

//go:generate go tool controller-gen object crd paths=. output:crd:dir=../../crd

// GroupVersion is the API group and version of this package.
var GroupVersion = schema.GroupVersion{Group: "writer.example.com", Version: "v1"}

// AddToScheme registers the kinds of this package.
func AddToScheme(scheme *runtime.Scheme) error {
	scheme.AddKnownTypes(GroupVersion, &Widget{}, &WidgetList{}, &Gizmo{}, &GizmoList{}, &Tally{}, &TallyList{})
	metav1.AddToGroupVersion(scheme, GroupVersion)
	return nil
}
