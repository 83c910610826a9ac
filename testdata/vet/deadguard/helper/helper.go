// Package helper compares and mutates objects for callers in other packages.
package helper

import (
	"reflect"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
)

type Cache struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`
	Spec              CacheSpec `json:"spec"`
	Limits            Limits    `json:"limits"`
}

type Limits struct {
	Items int32 `json:"items"`
	// +kubebuilder:default=Mi
	Unit string `json:"unit,omitempty"`
}

func (c *Cache) DeepCopyObject() runtime.Object { return new(*c) }

type CacheSpec struct {
	// +kubebuilder:default=LRU
	Policy string `json:"policy,omitempty"`
	// Size is always sent, so its default never applies.
	// +kubebuilder:default=10
	Size int32 `json:"size"`
	//+kubebuilder:default:=false
	Shared   bool               `json:"shared,omitempty"`
	Sidecars []corev1.Container `json:"sidecars,omitempty"`
}

func SamePorts(a, b *corev1.Service) bool { return reflect.DeepEqual(a.Spec.Ports, b.Spec.Ports) }

func Mutate(existing, desired client.Object) controllerutil.MutateFn {
	return func() error {
		switch existing := existing.(type) {
		case *corev1.Service:
			mutateService(existing, desired.(*corev1.Service))
		case *corev1.ConfigMap:
			existing.Data = desired.(*corev1.ConfigMap).Data
		case *appsv1.Deployment:
			existing.Spec.Replicas = desired.(*appsv1.Deployment).Spec.Replicas
			existing.Spec.Template.Spec.Volumes = desired.(*appsv1.Deployment).Spec.Template.Spec.Volumes // strict `presumably lacks Type and 4 more`
		}
		return nil
	}
}

func mutateService(existing, desired *corev1.Service) {
	existing.Spec.Ports = desired.Spec.Ports // want `Protocol and TargetPort`
	existing.Spec.Selector = desired.Spec.Selector
}

// A Builder brings an object to its desired state.
type Builder interface{ Update(client.Object) error }

type DeploymentBuilder struct{ Image string }

func (b DeploymentBuilder) Update(object client.Object) error {
	deployment := object.(*appsv1.Deployment)
	deployment.Spec.Template.Spec.Containers = []corev1.Container{{Image: b.Image}}
	return nil
}

func ResetPorts(service *corev1.Service) {
	//statusvet:ignore deadguard the write is harmless here
	service.Spec.Ports = []corev1.ServicePort{{Port: 80}}
}
