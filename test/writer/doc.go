// Package writer tests the generated status writer from outside, on a real API
// server and through both clients.
package writer

//go:generate statusgen -out ./status -kinds Widget,Gizmo,Pod ./api/v1 k8s.io/api/core/v1
