// Package helper builds and sets conditions for other packages.
package helper

import (
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	api "example.com/vet/conditionapi"
)

func New(t string, status metav1.ConditionStatus, reason, message string) metav1.Condition {
	return metav1.Condition{Type: t, Status: status, Reason: reason, Message: message}
}

// Set fills in the generation.
func Set(c *api.Cluster, condition metav1.Condition) {
	condition.ObservedGeneration = c.Generation
	meta.SetStatusCondition(&c.Status.Conditions, condition)
}

func NotReady(c *api.Cluster, reason, message string) {
	Set(c, New("Ready", metav1.ConditionFalse, reason, message))
}

// SetWithDefault fills in a missing reason.
func SetWithDefault(c *api.Cluster, condition metav1.Condition) {
	if condition.Reason == "" {
		condition.Reason = "Unspecified"
	}
	Set(c, condition)
}
