package unlockedpatch

import (
	"context"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	"example.com/vet/api"
	"example.com/vet/unlockedpatch/helper"
)

const hold = "example.com/hold"

func add(ctx context.Context, c client.Client, w *api.Widget) error {
	base := w.DeepCopy()
	controllerutil.AddFinalizer(w, hold)
	return c.Patch(ctx, w, client.MergeFrom(base)) // want "Patch replaces all finalizers, changed at lists.go:\\d+, with no lock"
}

func release(ctx context.Context, c client.Client, o client.Object) error {
	patch := client.MergeFrom(o.DeepCopyObject().(client.Object))
	o.SetFinalizers(slices.DeleteFunc(slices.Clone(o.GetFinalizers()), func(name string) bool { return name == hold }))
	return c.Patch(ctx, o, patch) // want "replaces all finalizers"
}

func adopt(ctx context.Context, c client.Client, w *api.Widget, key client.ObjectKey) error {
	secret := &corev1.Secret{}
	if err := c.Get(ctx, key, secret); err != nil {
		return err
	}
	base := secret.DeepCopy()
	if err := controllerutil.SetOwnerReference(w, secret, c.Scheme()); err != nil {
		return err
	}
	return c.Patch(ctx, secret, client.MergeFromWithOptions(base)) // want "replaces all owner references"
}

func changeTheCopy(ctx context.Context, c client.Client, w *api.Widget) error {
	held := w.DeepCopy()
	held.Finalizers = append(held.Finalizers, hold)
	return c.Patch(ctx, held, client.MergeFrom(w)) // want "replaces all finalizers"
}

func send(ctx context.Context, c client.Client, w *api.Widget, patch client.Patch) error {
	return c.Patch(ctx, w, patch) // want "replaces all finalizers"
}

func patchFromTheCaller(ctx context.Context, c client.Client, w *api.Widget) error {
	patch := client.MergeFrom(w.DeepCopy())
	controllerutil.AddFinalizer(w, hold)
	return send(ctx, c, w, patch)
}

func inAnotherPackage(ctx context.Context, c client.Client, w *api.Widget) error {
	base := w.DeepCopy()
	helper.Hold(w)
	return helper.Send(ctx, c, w, base) // want "Send \\(\\S*helper.go:\\d+\\) replaces all finalizers"
}

func patchFromAnotherPackage(ctx context.Context, c client.Client, w *api.Widget) error {
	patch := helper.Since(w)
	helper.Hold(w)
	return c.Patch(ctx, w, patch) // want "replaces all finalizers"
}

func locked(ctx context.Context, c client.Client, w *api.Widget) error {
	base := w.DeepCopy()
	controllerutil.AddFinalizer(w, hold)
	return c.Patch(ctx, w, client.MergeFromWithOptions(base, client.MergeFromWithOptimisticLock{}))
}

func lockedInAnotherPackage(ctx context.Context, c client.Client, w *api.Widget) error {
	patch := helper.LockedSince(w)
	helper.Hold(w)
	return c.Patch(ctx, w, patch)
}

func lockedByTheDifference(ctx context.Context, c client.Client, w *api.Widget) error {
	base := w.DeepCopy()
	base.ResourceVersion = ""
	controllerutil.AddFinalizer(w, hold)
	return c.Patch(ctx, w, client.MergeFrom(base))
}

func strategic(ctx context.Context, c client.Client, pod *corev1.Pod) error {
	base := pod.DeepCopy()
	controllerutil.AddFinalizer(pod, hold)
	return c.Patch(ctx, pod, client.StrategicMergeFrom(base))
}

func listIsInTheBase(ctx context.Context, c client.Client, w *api.Widget) error {
	controllerutil.AddFinalizer(w, hold)
	base := w.DeepCopy()
	w.Spec.Image = "app:2"
	return helper.Send(ctx, c, w, base)
}

func listOfAnotherObject(ctx context.Context, c client.Client, w, other *api.Widget) error {
	base := w.DeepCopy()
	controllerutil.AddFinalizer(other, hold)
	w.Spec.Image = "app:2"
	return c.Patch(ctx, w, client.MergeFrom(base))
}

func releaseDeleted(ctx context.Context, c client.Client, w *api.Widget) error {
	if w.DeletionTimestamp.IsZero() {
		return nil
	}
	patch := client.MergeFrom(w.DeepCopy())
	controllerutil.RemoveFinalizer(w, hold)
	return c.Patch(ctx, w, patch) // strict "is invalid if another has just gone"
}

func releaseInPlace(ctx context.Context, c client.Client, w *api.Widget) error {
	patch := client.MergeFrom(w.DeepCopy())
	w.Finalizers = slices.DeleteFunc(w.Finalizers, func(name string) bool { return name == hold })
	return c.Patch(ctx, w, patch) // want "replaces all finalizers"
}
