// Package several has two faulty implementations of one interface.
package several

import (
	corev1 "k8s.io/api/core/v1"
)

type Part interface{ Fill(*corev1.Secret) }

type key struct{}

func (key) Fill(s *corev1.Secret) { s.Labels = map[string]string{"part": "key"} }

type certificate struct{}

func (certificate) Fill(s *corev1.Secret) { s.Annotations = map[string]string{"part": "certificate"} }

func All() []Part { return []Part{key{}, certificate{}} }
