package staleretry

import (
	"context"

	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

func VersionFromAnotherCopy(ctx context.Context, c client.Client, apiReader client.Reader, desired, live client.Object) error {
	return retry.RetryOnConflict(retry.DefaultRetry, func() error {
		desired.SetResourceVersion(live.GetResourceVersion())
		err := c.Update(ctx, desired)
		if err != nil {
			_ = apiReader.Get(ctx, client.ObjectKeyFromObject(live), live)
		}
		return err
	})
}
