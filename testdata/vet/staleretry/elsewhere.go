package staleretry

import (
	"context"

	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"example.com/vet/api"
	"example.com/vet/staleretry/helper"
)

func HiddenInAnotherPackage(ctx context.Context, c client.Client, apiReader client.Reader, key client.ObjectKey) error {
	return retry.RetryOnConflict(retry.DefaultRetry, func() error {
		w := &api.Widget{}
		if err := apiReader.Get(ctx, key, w); err != nil {
			return err
		}
		return helper.SaveOrExplain(ctx, c, w) // want "SaveOrExplain keeps only the text"
	})
}
