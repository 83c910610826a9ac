package suppression

import (
	"context"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/util/retry"

	"example.com/vet/api"
)

type controller struct {
	widgets api.WidgetInterface
	lister  api.WidgetLister
}

func (c *controller) onTheLine(ctx context.Context) {
	w, _ := c.lister.Get("a")
	_, _ = c.widgets.UpdateStatus(ctx, w, metav1.UpdateOptions{}) //statusvet:ignore cachedstatus only this line
	_, _ = c.widgets.UpdateStatus(ctx, w, metav1.UpdateOptions{}) // want "informer cache"
}

func (c *controller) above(ctx context.Context) {
	w, _ := c.lister.Get("a")
	//statusvet:ignore cachemutation the cache is a private one
	// Other comments may stand between.
	w.Status.Phase = "Ready"
	//statusvet:ignore cachedstatus a call over several lines
	_, _ = c.widgets.
		UpdateStatus(ctx, w, metav1.UpdateOptions{})
}

// whole is exempt.
//
//statusvet:ignore cachedstatus,cachemutation runs before the informers start
func (c *controller) whole(ctx context.Context) {
	w, _ := c.lister.Get("a")
	w.Status.Phase = "Ready"
	_, _ = c.widgets.UpdateStatus(ctx, w, metav1.UpdateOptions{})
}

func (c *controller) ofStrictFinding(ctx context.Context) error {
	return retry.RetryOnConflict(retry.DefaultRetry, func() error {
		w, _ := c.lister.Get("a")
		//statusvet:ignore cachedstatus,staleretry conflicts are rare here
		_, err := c.widgets.UpdateStatus(ctx, w, metav1.UpdateOptions{})
		return err
	})
}

func (c *controller) faulty(ctx context.Context) {
	w, _ := c.lister.Get("a")
	//statusvet:ignore cachemutation nothing is changed // want "this suppression of cachemutation matches no finding"
	//statusvet:ignore cachedstatus // want "gives no reason"
	//statusvet:ignore cachestatus misspelt // want `names "cachestatus", which is no rule`
	//statusvet:ignore cachedstatus, staleretry spaced // want "takes no spaces"
	//statusvet:disable cachedstatus another verb // want "unknown directive"
	// statusvet:ignore cachedstatus spaced // want "a space after //"
	_, _ = c.widgets.UpdateStatus(ctx, w, metav1.UpdateOptions{}) // want "informer cache"
}
