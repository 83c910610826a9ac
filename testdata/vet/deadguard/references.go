package deadguard

import (
	"context"
	"reflect"
	"slices"

	corev1 "k8s.io/api/core/v1"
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

func PointerToAPointer(a, b *corev1.PodSpec) bool {
	return reflect.DeepEqual(a, &b) // want `^a has type \*v1.PodSpec and &b has type \*\*v1.PodSpec`
}
