package staleretry

import (
	"context"
	"fmt"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"example.com/vet/api"
	"example.com/vet/staleretry/helper"
)

var (
	get  metav1.GetOptions
	opts metav1.UpdateOptions
)

type controller struct {
	client.Client
	reader  client.Reader
	widgets api.WidgetInterface
	lister  api.WidgetLister
}

func (c *controller) noRead(ctx context.Context, w *api.Widget) error {
	return retry.RetryOnConflict(retry.DefaultRetry, func() error {
		w.Status.Phase = "Ready"
		return c.Status().Update(ctx, w) // want `^each attempt's Status\(\).Update sends w with no new read, so after one conflict every retry fails; read the object again inside the retry at retry.go:31$`
	})
}

func (c *controller) onlyTheResponse(ctx context.Context, w *api.Widget) error {
	return retry.RetryOnConflict(retry.DefaultRetry, func() (err error) {
		w, err = c.widgets.Update(ctx, w, opts) // want "no new read"
		return err
	})
}

func (c *controller) readButNotSent(ctx context.Context, w *api.Widget) error {
	return helper.Retry(func() error {
		live, _ := c.widgets.Get(ctx, w.Name, get)
		if live.Spec.Image == w.Spec.Image {
			return nil
		}
		_, err := c.widgets.Update(ctx, w, opts) // want "no new read"
		return err
	})
}

func (c *controller) inHelper(ctx context.Context, w *api.Widget) error {
	_ = helper.Loop(func() error { return helper.SaveLatest(ctx, c.Client, w) })
	return helper.Loop(func() error { return helper.Save(ctx, c.Client, w) }) // want `Save \(staleretry/helper/helper.go:26\) sends w with no new read`
}

func (c *controller) loop(ctx context.Context, w *api.Widget) error {
	for {
		err := c.Update(ctx, w) // want "no new read"
		if !apierrors.IsConflict(err) {
			return err
		}
	}
}

func (c *controller) poll(ctx context.Context, w *api.Widget) error {
	return wait.PollUntilContextCancel(ctx, time.Second, true, func(ctx context.Context) (bool, error) {
		err := c.Update(ctx, w) // want "no new read"
		if apierrors.IsConflict(err) {
			return false, nil
		}
		return true, err
	})
}

func (c *controller) loopThatReads(ctx context.Context, w *api.Widget) {
	for range 3 {
		if _, err := c.widgets.Update(ctx, w, opts); !apierrors.IsConflict(err) {
			return
		}
		w, _ = c.widgets.Get(ctx, w.Name, get)
	}
}

func (c *controller) loopOverObjects(ctx context.Context, all []*api.Widget) error {
	for _, w := range all {
		if err := c.Update(ctx, w); apierrors.IsConflict(err) {
			continue
		} else if err != nil {
			return err
		}
	}
	return nil
}

func (c *controller) readAfterwards(ctx context.Context, w *api.Widget) error {
	return retry.RetryOnConflict(retry.DefaultRetry, func() error {
		_, err := c.widgets.UpdateStatus(ctx, w.DeepCopy(), opts)
		if apierrors.IsConflict(err) {
			w, _ = c.widgets.Get(ctx, w.Name, get)
		}
		return err
	})
}

func (c *controller) readInDefer(ctx context.Context, w *api.Widget) error {
	return retry.RetryOnConflict(retry.DefaultRetry, func() (err error) {
		defer func() {
			if err != nil {
				_ = c.reader.Get(ctx, client.ObjectKeyFromObject(w), w)
			}
		}()
		return c.Update(ctx, w)
	})
}

func (c *controller) readInCallback(ctx context.Context, w *api.Widget, refresh func(*api.Widget)) error {
	return retry.RetryOnConflict(retry.DefaultRetry, func() error {
		refresh(w)
		return c.Update(ctx, w)
	})
}

func (c *controller) versionFromRead(ctx context.Context, w *api.Widget) error {
	return retry.RetryOnConflict(retry.DefaultRetry, func() error {
		live, _ := c.widgets.Get(ctx, w.Name, get)
		w.SetResourceVersion(live.GetResourceVersion())
		_, err := c.widgets.Update(ctx, w, opts)
		return err
	})
}

func (c *controller) fromCache(ctx context.Context, first bool) {
	_ = retry.RetryOnConflict(retry.DefaultRetry, func() error {
		w, _ := c.lister.Get("a")
		_, err := c.widgets.Update(ctx, w.DeepCopy(), opts) // strict "can lag for longer"
		return err
	})
	_ = retry.RetryOnConflict(retry.DefaultRetry, func() error {
		w, _ := c.lister.Get("a")
		if !first {
			w, _ = c.widgets.Get(ctx, "a", get)
		}
		first = false
		_, err := c.widgets.Update(ctx, w.DeepCopy(), opts)
		return err
	})
}

func (c *controller) patches(ctx context.Context, w, base *api.Widget) {
	_ = retry.RetryOnConflict(retry.DefaultRetry, func() error { return c.Patch(ctx, w, client.MergeFrom(base)) })
	_ = retry.RetryOnConflict(retry.DefaultRetry, func() error {
		return c.Patch(ctx, w, client.MergeFromWithOptions(base, client.MergeFromWithOptimisticLock{})) // want "no new read"
	})
}

func (c *controller) notOnConflicts(ctx context.Context, w *api.Widget) error {
	return retry.OnError(retry.DefaultRetry, apierrors.IsServerTimeout, func() error { return c.Update(ctx, w) })
}

func (c *controller) hidden(ctx context.Context) {
	_ = retry.RetryOnConflict(retry.DefaultRetry, func() error {
		w, _ := c.widgets.Get(ctx, "a", get)
		if _, err := c.widgets.Update(ctx, w, opts); err != nil {
			return fmt.Errorf("update: %v", err) // want "Errorf keeps only the text"
		}
		return nil
	})
	_ = retry.RetryOnConflict(retry.DefaultRetry, func() error {
		w, err := c.widgets.Get(ctx, "a", get)
		if err != nil {
			return fmt.Errorf("get: %v", err)
		}
		if _, err := c.widgets.Update(ctx, w, opts); err != nil {
			return fmt.Errorf("update: %w", err)
		}
		return nil
	})
}

func (c *controller) dropped(ctx context.Context) error {
	return retry.RetryOnConflict(retry.DefaultRetry, func() error {
		w, err := c.widgets.Get(ctx, "a", get)
		if _, err := c.widgets.Update(ctx, w, opts); err != nil { // want "the error of Update is not returned"
			fmt.Println(err)
		}
		return err
	})
}

func (c *controller) readInTest(ctx context.Context, w *api.Widget) error {
	return retry.OnError(retry.DefaultRetry, func(err error) bool {
		return apierrors.IsConflict(err) && c.reader.Get(ctx, client.ObjectKeyFromObject(w), w) == nil
	}, func() error { return c.Update(ctx, w) })
}

func (c *controller) conflictsIgnored(ctx context.Context, all []*api.Widget) error {
	for _, w := range all {
		if err := c.Update(ctx, w); err != nil && !apierrors.IsConflict(err) {
			return err
		}
		if w.Name == "last" {
			break
		}
	}
	return nil
}
