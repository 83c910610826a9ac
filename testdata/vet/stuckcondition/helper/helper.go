// Package helper marks conditions for other packages.
package helper

import (
	corev1 "k8s.io/api/core/v1"

	api "example.com/vet/conditionapi"
)

func MarkUploadError(b *api.Backup) {
	b.Status.Set(api.NewCondition("UploadError", corev1.ConditionTrue, ""))
}

// ClearUploadError helps only those who call it.
func ClearUploadError(b *api.Backup) {
	b.Status.Conditions = api.Without(b.Status.Conditions, "UploadError")
}
