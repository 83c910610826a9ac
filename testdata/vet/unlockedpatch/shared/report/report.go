// Package report cannot tell how many controllers use it.
package report

import (
	"context"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"example.com/vet/api"
)

func Passed(ctx context.Context, c client.Client, w *api.Widget, check string) error {
	next := w.DeepCopy()
	meta.SetStatusCondition(&next.Status.Conditions, metav1.Condition{Type: check, Status: metav1.ConditionTrue, Reason: "Passed"})
	return c.Status().Patch(ctx, next, client.MergeFrom(w)) // strict "replaces all conditions"
}
