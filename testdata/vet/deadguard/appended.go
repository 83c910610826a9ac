package deadguard

import (
	"context"
	"reflect"
	"slices"

	"sigs.k8s.io/controller-runtime/pkg/client"
)

func addFinalizer(obj client.Object, name string) {
	if !slices.Contains(obj.GetFinalizers(), name) {
		obj.SetFinalizers(append(obj.GetFinalizers(), name))
	}
}

// An append leaves the earlier slice as long as it was.
func SliceBeforeAnAppend(ctx context.Context, c client.Client, obj client.Object) error {
	before := obj.GetFinalizers()
	addFinalizer(obj, "example.com/cleanup")
	if reflect.DeepEqual(before, obj.GetFinalizers()) {
		return nil
	}
	return c.Update(ctx, obj)
}
