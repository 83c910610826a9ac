// Package store has a helper for each layer of a summary.
package store

import (
	"context"
	"fmt"
	"reflect"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"example.com/vet/api"
)

func Save(ctx context.Context, c client.Client, w *api.Widget, changed bool) error {
	if !changed {
		return nil
	}
	return c.Status().Update(ctx, w)
}

func Quietly(ctx context.Context, c client.Client, w *api.Widget) error {
	return fmt.Errorf("update: %v", c.Update(ctx, w))
}

func IsGoing(w *api.Widget) bool { return !w.DeletionTimestamp.IsZero() }

func IsRace(err error) bool { return apierrors.IsConflict(err) }

func Insist(attempt func() error) error { return retry.RetryOnConflict(retry.DefaultRetry, attempt) }

func Raise(w *api.Widget, name string) {
	meta.SetStatusCondition(&w.Status.Conditions, metav1.Condition{Type: name, Status: metav1.ConditionTrue})
}

func Relabel(service *corev1.Service) {
	if service.Name != "" {
		service.Labels = map[string]string{"app": "web"}
	}
}

func SamePorts(a, b *corev1.Service) bool { return reflect.DeepEqual(a.Spec.Ports, b.Spec.Ports) }
