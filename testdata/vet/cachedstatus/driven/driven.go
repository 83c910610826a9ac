// Package driven leaves its conflicts to others.
package driven

import (
	"context"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/util/retry"

	"example.com/vet/api"
	"example.com/vet/cachedstatus/worker"
)

type Handler struct {
	lister  api.WidgetLister
	widgets api.WidgetInterface
}

var _ worker.Handler = (*Handler)(nil)

func (h *Handler) Sync(ctx context.Context, key string) error {
	w, _ := h.lister.Get(key)
	_, err := h.widgets.UpdateStatus(ctx, w.DeepCopy(), metav1.UpdateOptions{}) // strict "a conflict to handle"
	return err
}

func (h *Handler) Audit(ctx context.Context, key string) error {
	w, _ := h.lister.Get(key)
	_, err := h.widgets.UpdateStatus(ctx, w.DeepCopy(), metav1.UpdateOptions{}) // want "so it conflicts"
	return err
}

func (h *Handler) Optimistic(ctx context.Context, key string) error {
	w, _ := h.lister.Get(key)
	if _, err := h.widgets.UpdateStatus(ctx, w.DeepCopy(), metav1.UpdateOptions{}); err != nil { // strict "a conflict to handle"
		return retry.RetryOnConflict(retry.DefaultRetry, func() error {
			live, _ := h.widgets.Get(ctx, key, metav1.GetOptions{})
			_, err := h.widgets.UpdateStatus(ctx, live, metav1.UpdateOptions{})
			return err
		})
	}
	return nil
}
