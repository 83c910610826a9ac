// Package lostupdate holds updates that erase what others wrote, and some that do not.
package lostupdate

import (
	"context"
	"encoding/json"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/kubernetes"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"example.com/vet/api"
	"example.com/vet/lostupdate/helper"
)

func build(name string) *appsv1.Deployment {
	return &appsv1.Deployment{ObjectMeta: metav1.ObjectMeta{Name: name, Labels: map[string]string{"app": name}}}
}

func NoVersion(ctx context.Context, c client.Client, clientset kubernetes.Interface) {
	desired := build("a")
	_ = c.Update(ctx, desired) // want `Update sends desired, built at built.go:\d+, with no resourceVersion`

	config := &corev1.ConfigMap{Data: map[string]string{"a": "b"}}
	if _, err := clientset.CoreV1().ConfigMaps("a").Create(ctx, config, metav1.CreateOptions{}); err != nil {
		_, _ = clientset.CoreV1().ConfigMaps("a").Update(ctx, config, metav1.UpdateOptions{}) // want `no resourceVersion`
	}
}

func CustomResource(ctx context.Context, c client.Client) {
	_ = c.Update(ctx, &api.Widget{}) // want `it is refused, or erases`
}

func CreateThenReplace(ctx context.Context, c client.Client) {
	desired := build("a")
	if err := c.Create(ctx, desired); err != nil {
		_ = c.Update(ctx, desired) // want `no resourceVersion`
	}
}

func CreateThenChange(ctx context.Context, c client.Client) {
	desired := build("a")
	if err := c.Create(ctx, desired); err != nil {
		return
	}
	desired.Spec.Paused = true
	_ = c.Update(ctx, desired)
}

func CopiedVersion(ctx context.Context, c client.Client, key client.ObjectKey) {
	var live appsv1.Deployment
	if c.Get(ctx, key, &live) != nil {
		return
	}
	desired := build(key.Name)
	desired.ResourceVersion = live.ResourceVersion
	_ = c.Update(ctx, desired) // want `resourceVersion copied at built.go:\d+.*others' metadata`
}

func Unstructured(ctx context.Context, c dynamic.ResourceInterface, desired, observed *unstructured.Unstructured) {
	desired.SetResourceVersion(observed.GetResourceVersion())
	desired.SetFinalizers(observed.GetFinalizers())
	_, _ = c.Update(ctx, desired, metav1.UpdateOptions{}) // want `labels, annotations, owners and edits`
}

func put[T client.Object](ctx context.Context, c client.Client, object T) {
	_ = c.Update(ctx, object.DeepCopyObject().(client.Object)) // want `resourceVersion copied`
}

func carryVersion(to, from client.Object) { to.SetResourceVersion(from.GetResourceVersion()) }

func ThroughHelpers(ctx context.Context, c client.Client, manifest []byte) {
	desired := &unstructured.Unstructured{}
	if json.Unmarshal(manifest, desired) != nil {
		return
	}
	live := desired.DeepCopy()
	if c.Get(ctx, client.ObjectKeyFromObject(desired), live) != nil {
		return
	}
	carryVersion(desired, live)
	put(ctx, c, desired)
}

func OtherPackage(ctx context.Context, c client.Client, key client.ObjectKey) {
	var live appsv1.Deployment
	if c.Get(ctx, key, &live) != nil {
		return
	}
	_ = helper.Put(ctx, c, &live)
	_ = helper.Put(ctx, c, build("a")) // want `helper.go:\d+`
	_ = helper.Put(ctx, c, build("b"))
}

func ReadModifyWrite(ctx context.Context, c client.Client, key client.ObjectKey) {
	live := build(key.Name)
	if c.Get(ctx, key, live) != nil {
		return
	}
	updated := live.DeepCopy()
	updated.Spec = build(key.Name).Spec // want `undoes kubectl rollout restart`
	_ = c.Update(ctx, updated)
}

func AllCarriedOver(ctx context.Context, c client.Client, live *appsv1.Deployment) {
	desired := build(live.Name)
	desired.ResourceVersion = live.ResourceVersion
	desired.Labels = helper.Merge(live.Labels, desired.Labels)
	desired.Annotations = live.Annotations
	desired.SetFinalizers(live.GetFinalizers())
	desired.OwnerReferences = append(desired.OwnerReferences, live.OwnerReferences...)
	_ = c.Update(ctx, desired)

	whole := build(live.Name)
	whole.ObjectMeta = *live.ObjectMeta.DeepCopy()
	_ = c.Update(ctx, whole)
}

func RefreshedVersion(ctx context.Context, c client.Client, key client.ObjectKey) {
	var first, second appsv1.Deployment
	if c.Get(ctx, key, &first) != nil || c.Get(ctx, key, &second) != nil {
		return
	}
	first.ResourceVersion = second.ResourceVersion
	_ = c.Update(ctx, &first)
}

func Recreate(ctx context.Context, c client.Client, live *appsv1.Deployment) {
	desired := live.DeepCopy()
	if desired.Spec.Selector == nil {
		desired.ResourceVersion = ""
		_ = c.Delete(ctx, live)
		_ = c.Create(ctx, desired)
		return
	}
	_ = c.Update(ctx, desired)
}

func save(ctx context.Context, c client.Client, object client.Object) {
	if object.GetResourceVersion() == "" {
		_ = c.Create(ctx, object)
	} else {
		_ = c.Update(ctx, object)
	}
}

func CreatedIfNew(ctx context.Context, c client.Client) { save(ctx, c, build("a")) }

func Converted(ctx context.Context, c dynamic.ResourceInterface, live *appsv1.Deployment) {
	content, _ := runtime.DefaultUnstructuredConverter.ToUnstructured(live)
	_, _ = c.Update(ctx, &unstructured.Unstructured{Object: content}, metav1.UpdateOptions{})

	literal := &unstructured.Unstructured{Object: map[string]any{"kind": "ConfigMap"}}
	_, _ = c.Update(ctx, literal, metav1.UpdateOptions{}) // want `no resourceVersion`
}

func NotReplacing(ctx context.Context, c client.Client, unknown func() *appsv1.Deployment) {
	_ = c.Update(ctx, build("a"), client.DryRunAll)
	_ = c.Status().Update(ctx, build("a"))
	_ = c.Patch(ctx, build("a"), client.Merge)
	_ = c.Update(ctx, unknown())
}
