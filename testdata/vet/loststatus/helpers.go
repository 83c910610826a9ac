package loststatus

import (
	"context"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"example.com/vet/api"
	"example.com/vet/loststatus/helper"
)

func lateBaseForHelper(ctx context.Context, c client.Client, w *api.Widget) error {
	w.Status.Phase = "Ready"
	return helper.SendStatus(ctx, c, w, w.DeepCopy()) // want "after the change at"
}

func timelyBaseForHelper(ctx context.Context, c client.Client, w *api.Widget) error {
	base := w.DeepCopy()
	w.Status.Phase = "Ready"
	return helper.SendStatus(ctx, c, w, base)
}

func helperCopies(ctx context.Context, c client.Client, w *api.Widget) error {
	return helper.MarkCopy(ctx, c, w)
}

func latePatcher(ctx context.Context, c client.Client, w *api.Widget) error {
	w.Status.Phase = "Ready"
	return helper.NewPatcher(c, w).SendStatus(ctx) // want "after the change at"
}

func timelyPatcher(ctx context.Context, c client.Client, w *api.Widget) error {
	patcher := helper.NewPatcher(c, w)
	w.Status.Phase = "Ready"
	return patcher.SendStatus(ctx)
}

type phased interface {
	client.Object
	Phase() string
	SetPhase(string)
}

func setIfDifferent(o phased, phase string) bool {
	if o.Phase() == phase || o.GetName() == phase {
		return false
	}
	o.SetPhase(phase)
	return true
}

func setByPredicate(ctx context.Context, c client.Client, o phased, phase string) error {
	base := o.DeepCopyObject().(client.Object)
	if !setIfDifferent(o, phase) {
		return nil
	}
	return c.Status().Patch(ctx, o, client.MergeFrom(base))
}

func statusInCallback(ctx context.Context, c client.Client, w *api.Widget) error {
	return helper.Edit(ctx, c, w, func(w *api.Widget) { w.Status.Phase = "Ready" }) // want "does not store w.Status.Phase"
}

func specInCallback(ctx context.Context, c client.Client, w *api.Widget) error {
	return helper.Edit(ctx, c, w, func(w *api.Widget) { w.Spec.Image = "app:2" })
}

func beforeHelperBase(ctx context.Context, c client.Client, w *api.Widget) error {
	w.Status.ReadyReplicas = 1
	return helper.SetPhase(ctx, c, w, "Ready") // want "has a base of its own, so it leaves out the change at"
}

func beforeHelperBaseAndWrite(ctx context.Context, c client.Client, w *api.Widget) error {
	w.Status.ReadyReplicas = 1
	_ = helper.SetPhase(ctx, c, w, "Ready") // strict "has a base of its own"
	return c.Status().Update(ctx, w)
}

func helperRestoresBase(ctx context.Context, c client.Client, w *api.Widget) error {
	old := w.Status
	w.Status.ReadyReplicas = 1
	return helper.SendSince(ctx, c, w, old)
}

func changedThroughPatcher(ctx context.Context, c client.Client, w *api.Widget, service func(*helper.Patcher)) error {
	patcher := helper.NewPatcher(c, w)
	service(patcher)
	return patcher.SendStatus(ctx)
}

func patcherAtTheExit(ctx context.Context, c client.Client, w *api.Widget) (err error) {
	defer func() {
		err = helper.NewPatcher(c, w).SendStatus(ctx) // want "so the patch is empty"
	}()
	w.Status.Phase = "Ready"
	return nil
}
