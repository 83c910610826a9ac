// Package helper has setters whose verdict depends on their callers.
package helper

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Put stores whatever time it is given.
func Put(conditions *[]metav1.Condition, c metav1.Condition) {
	for i := range *conditions {
		if (*conditions)[i].Type == c.Type {
			(*conditions)[i] = c
			return
		}
	}
	*conditions = append(*conditions, c)
}

type Accessor interface {
	SetConditions([]metav1.Condition)
}

type Manager struct{ Object Accessor }

func (m *Manager) Reset() {
	m.Object.SetConditions([]metav1.Condition{})
}

func Restore(conditions, saved []metav1.Condition) {
	for i := range conditions {
		for _, old := range saved {
			if old.Type == conditions[i].Type && old.Status == conditions[i].Status {
				conditions[i].LastTransitionTime = old.LastTransitionTime
			}
		}
	}
}
