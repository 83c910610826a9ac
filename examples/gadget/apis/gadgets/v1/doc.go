// Package v1 defines the Gadget, which reports whether the ConfigMaps that it needs exist.
//
// +groupName=gadgets.example.com
// +kubebuilder:object:generate=true
package v1

//go:generate go tool controller-gen object crd paths=. output:crd:dir=../../../crd
