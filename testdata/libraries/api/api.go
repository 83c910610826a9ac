// Package api has a kind for each family of libraries.
package api

import (
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	duckv1 "knative.dev/pkg/apis/duck/v1"
)

// A Source has standard conditions, as Flux and Cluster API want.
type Source struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata"`

	Status SourceStatus `json:"status"`
}

type SourceStatus struct {
	Revision   string             `json:"revision"`
	Conditions []metav1.Condition `json:"conditions"`
}

func (s *Source) GetConditions() []metav1.Condition  { return s.Status.Conditions }
func (s *Source) SetConditions(c []metav1.Condition) { s.Status.Conditions = c }
func (s *Source) DeepCopyObject() runtime.Object     { return new(*s) }

// A Route has Knative's status.
type Route struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata"`

	Status duckv1.Status `json:"status"`
}

func (r *Route) DeepCopyObject() runtime.Object { return new(*r) }

// A Bucket has Crossplane's.
type Bucket struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata"`

	Status xpv2.ConditionedStatus `json:"status"`
}

func (b *Bucket) DeepCopyObject() runtime.Object { return new(*b) }
