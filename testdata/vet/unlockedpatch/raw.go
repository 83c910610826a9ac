package unlockedpatch

import (
	"context"
	"encoding/json"
	"fmt"

	jsonpatch "github.com/evanphx/json-patch/v5"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"example.com/vet/api"
)

func fromAMap(ctx context.Context, c api.WidgetInterface, w *api.Widget) error {
	data, err := json.Marshal(map[string]any{"metadata": map[string]any{"finalizers": append(w.Finalizers, hold)}})
	if err != nil {
		return err
	}
	_, err = c.Patch(ctx, w.Name, types.MergePatchType, data, metav1.PatchOptions{}) // want "replaces all finalizers with no lock.*put the resourceVersion in the patch"
	return err
}

func fromAMapWithTheVersion(ctx context.Context, c api.WidgetInterface, w *api.Widget) error {
	data, err := json.Marshal(map[string]any{"metadata": map[string]any{"finalizers": append(w.Finalizers, hold), "resourceVersion": w.ResourceVersion}})
	if err != nil {
		return err
	}
	_, err = c.Patch(ctx, w.Name, types.MergePatchType, data, metav1.PatchOptions{})
	return err
}

func fromAFormat(ctx context.Context, c client.Client, w *api.Widget, owners string) error {
	data := fmt.Sprintf(`{"metadata":{"ownerReferences":%s}}`, owners)
	return c.Patch(ctx, w, client.RawPatch(types.MergePatchType, []byte(data))) // want "replaces all owner references"
}

func strategicFromAFormat(ctx context.Context, c client.Client, o client.Object, owners string) error {
	data := fmt.Sprintf(`{"metadata":{"ownerReferences":%s}}`, owners)
	return c.Patch(ctx, o, client.RawPatch(types.StrategicMergePatchType, []byte(data)))
}

func clearAll(ctx context.Context, c client.Client, w *api.Widget) error {
	return c.Patch(ctx, w, client.RawPatch(types.MergePatchType, []byte(`{"metadata":{"finalizers":[]}}`)))
}

func sendDifference(ctx context.Context, c api.WidgetInterface, old, changed *api.Widget) error {
	before, _ := json.Marshal(old)
	after, _ := json.Marshal(changed)
	data, err := jsonpatch.CreateMergePatch(before, after)
	if err != nil {
		return err
	}
	_, err = c.Patch(ctx, old.Name, types.MergePatchType, data, metav1.PatchOptions{}) // want "replaces all finalizers, changed at raw.go"
	return err
}

func differenceInFinalizers(ctx context.Context, c api.WidgetInterface, w *api.Widget) error {
	held := w.DeepCopy()
	held.Finalizers = append(held.Finalizers, hold)
	return sendDifference(ctx, c, w, held)
}

func differenceInSpec(ctx context.Context, c api.WidgetInterface, w *api.Widget) error {
	before, _ := json.Marshal(w)
	changed := w.DeepCopy()
	changed.Spec.Image = "app:2"
	after, _ := json.Marshal(changed)
	data, err := jsonpatch.CreateMergePatch(before, after)
	if err != nil {
		return err
	}
	_, err = c.Patch(ctx, w.Name, types.MergePatchType, data, metav1.PatchOptions{})
	return err
}

func encodeLabels(data *[]byte) {
	*data, _ = json.Marshal(map[string]any{"metadata": map[string]any{"labels": map[string]string{"owner": "web"}}})
}

func FilledByAHelper(ctx context.Context, c client.Client, obj client.Object) error {
	var data []byte
	encodeLabels(&data)
	return c.Patch(ctx, obj, client.RawPatch(types.MergePatchType, data))
}
