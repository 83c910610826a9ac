package cachedstatus

import (
	"context"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
)

func (c *controller) polled(ctx context.Context) error {
	w, _ := c.lister.Get("a")
	var err error
	_ = wait.ExponentialBackoff(wait.Backoff{Steps: 3}, func() (bool, error) {
		if _, err = c.widgets.UpdateStatus(ctx, w, opts); err == nil { // strict "conflict to handle"
			return true, nil
		}
		w, _ = c.widgets.Get(ctx, "a", metav1.GetOptions{})
		return false, nil
	})
	return err
}
