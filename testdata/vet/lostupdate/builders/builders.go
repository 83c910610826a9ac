// Package builders has an interface whose implementations treat labels differently.
package builders

import corev1 "k8s.io/api/core/v1"

type Builder interface{ Build(*corev1.ConfigMap) }

type (
	Replacing struct{}
	Keeping   struct{}
)

func (Replacing) Build(m *corev1.ConfigMap) { m.Labels = map[string]string{"app": "a"} }

func (Keeping) Build(m *corev1.ConfigMap) { m.Data = nil }
