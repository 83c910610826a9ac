package ctrlclient

import (
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// Some versions of controller-runtime send the field, and some send Raw.
func TestStrictValidationIsAskedForInBothPlaces(t *testing.T) {
	var target client.SubResourcePatchOptions
	target.ApplyOptions([]client.SubResourcePatchOption{&patchOptions{raw: metav1.PatchOptions{FieldValidation: metav1.FieldValidationStrict}}})
	if target.FieldValidation != metav1.FieldValidationStrict || target.Raw.FieldValidation != metav1.FieldValidationStrict {
		t.Errorf("the field is %q and Raw has %q", target.FieldValidation, target.Raw.FieldValidation)
	}
}
