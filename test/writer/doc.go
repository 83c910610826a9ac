// Package writer tests the generated status writer from outside, on a real API
// server and through both clients.
package writer

//go:generate statusgen -out ./status -kinds Widget,Gizmo,Tally,Pod,PodDisruptionBudget=budgetstatus ./api/v1 k8s.io/api/core/v1 k8s.io/api/policy/v1
