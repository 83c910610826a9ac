// Package common holds structs that API packages share.
//
// +kubebuilder:object:generate=true
package common

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// Status is for embedding.
type Status struct {
	ObservedGeneration int64 `json:"observedGeneration,omitempty"`
	// Conditions is atomic, for want of a list type.
	Conditions Conditions `json:"conditions,omitempty"`
}

// Conditions is a named slice.
type Conditions []metav1.Condition

// Name has rules for other packages' types to inherit.
//
// +kubebuilder:validation:MaxLength=8
// +kubebuilder:validation:Pattern=`^[A-Z]`
type Name string

// Text has no rules.
type Text string

// Label is an alias with a rule of its own.
//
// +kubebuilder:validation:MinLength=1
type Label = Text
