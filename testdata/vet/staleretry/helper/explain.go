package helper

import (
	"context"
	"fmt"

	"sigs.k8s.io/controller-runtime/pkg/client"
)

func SaveOrExplain(ctx context.Context, c client.Client, obj client.Object) error {
	if err := c.Update(ctx, obj); err != nil {
		return fmt.Errorf("saving %s: %v", obj.GetName(), err)
	}
	return nil
}
