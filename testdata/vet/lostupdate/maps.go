package lostupdate

import (
	"context"
	"maps"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/client-go/kubernetes"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	"example.com/vet/lostupdate/helper"
)

func Replaced(ctx context.Context, clientset kubernetes.Interface) {
	namespace, err := clientset.CoreV1().Namespaces().Get(ctx, "a", metav1.GetOptions{})
	if err != nil {
		return
	}
	namespace.SetLabels(map[string]string{"a": "b"}) // want `the labels of namespace, read at maps.go:\d+, are replaced`
	_, _ = clientset.CoreV1().Namespaces().Update(ctx, namespace, metav1.UpdateOptions{})
}

func ReplacedByDesired(ctx context.Context, c client.Client, key client.ObjectKey) {
	var live appsv1.Deployment
	if c.Get(ctx, key, &live) != nil {
		return
	}
	desired := build(key.Name)
	live.Labels = desired.Labels           // want `the labels of live`
	live.Annotations = desired.Annotations // want `the annotations of live`
	live.Spec.Selector = desired.Spec.Selector
	live.Spec.Template.Labels = desired.Labels
	_ = c.Update(ctx, &live)
}

func restart(ctx context.Context, c client.Client, deployment *appsv1.Deployment) {
	deployment.Spec.Template.Annotations = map[string]string{"restarted": "now"} // want `the pod template's annotations of deployment`
	_ = c.Update(ctx, deployment)
}

func RestartAll(ctx context.Context, c client.Client) {
	var list appsv1.DeploymentList
	if c.List(ctx, &list) != nil {
		return
	}
	for i := range list.Items {
		restart(ctx, c, &list.Items[i])
	}
}

func Kept(ctx context.Context, c client.Client, key client.ObjectKey, ours map[string]string) {
	var pod corev1.Pod
	if c.Get(ctx, key, &pod) != nil {
		return
	}
	if pod.Labels == nil {
		pod.Labels = map[string]string{}
	}
	if len(pod.GetAnnotations()) == 0 {
		pod.SetAnnotations(map[string]string{"a": "b"})
	}
	annotations := pod.GetAnnotations()
	if annotations == nil {
		annotations = map[string]string{}
	}
	annotations["a"] = "b"
	pod.SetAnnotations(annotations)

	pod.Labels = labels.Merge(pod.Labels, ours)
	pod.Labels = helper.Merge(pod.Labels, ours)

	pod.Labels = maps.Collect(helper.Without(pod.Labels, "a"))

	merged := map[string]string{"a": "b"}
	maps.Copy(merged, pod.Labels)
	pod.Labels = merged

	filtered := map[string]string{}
	for key, value := range pod.Labels {
		if key != "a" {
			filtered[key] = value
		}
	}
	pod.Labels = filtered
	_ = c.Update(ctx, &pod)
}

func NeverUpdated(ctx context.Context, c client.Client, key client.ObjectKey) {
	var pod corev1.Pod
	if c.Get(ctx, key, &pod) != nil {
		pod.Labels = map[string]string{"a": "b"}
		_ = c.Create(ctx, &pod)
		return
	}
	clone := pod.DeepCopy()
	clone.Labels = nil
	_ = c.Create(ctx, clone)
	_ = c.Update(ctx, &pod)
}

func Mutated(ctx context.Context, c client.Client, ours map[string]string) {
	config := &corev1.ConfigMap{}
	config.Labels = ours
	_, _ = controllerutil.CreateOrUpdate(ctx, c, config, func() error {
		config.Labels = ours // want `the labels of config`
		config.Annotations = labels.Merge(config.Annotations, ours)
		return nil
	})

	secret := &corev1.Secret{}
	_, _ = controllerutil.CreateOrUpdate(ctx, c, secret, func() error {
		if secret.CreationTimestamp.IsZero() {
			secret.Labels = ours
		}
		if secret.Annotations == nil {
			secret.Annotations = ours
		}
		return nil
	})

	account := &corev1.ServiceAccount{}
	_, _ = controllerutil.CreateOrUpdate(ctx, c, account, helper.Mutate(account, &corev1.ServiceAccount{}))
}

func Built(ctx context.Context, c client.Client, builder helper.Builder, object client.Object) {
	_, _ = controllerutil.CreateOrUpdate(ctx, c, object, func() error {
		return builder.Update(object) // strict `the labels of the object are replaced at lostupdate/helper/helper.go:\d+`
	})
}

type resource struct{ config *corev1.ConfigMap }

func (r *resource) Mutate() controllerutil.MutateFn {
	return func() error {
		r.label()
		r.config.Annotations = labels.Merge(r.config.Annotations, map[string]string{"a": "b"})
		return nil
	}
}

func (r *resource) label() {
	r.config.SetLabels(map[string]string{"a": "b"}) // want `the labels of r.config`
}

func labelled() *corev1.Pod {
	pod := &corev1.Pod{}
	pod.Labels = map[string]string{"a": "b"}
	return pod
}

func ReadAfterwards(ctx context.Context, c client.Client, key client.ObjectKey) {
	pod := labelled()
	pod.Annotations = map[string]string{"a": "b"}
	if c.Get(ctx, key, pod) == nil {
		_ = c.Update(ctx, pod)
	}
}

func SuppressedInHelper(ctx context.Context, c client.Client, key client.ObjectKey) {
	var set appsv1.StatefulSet
	if c.Get(ctx, key, &set) == nil {
		helper.ResetLabels(&set, map[string]string{"a": "b"})
		_ = c.Update(ctx, &set)
	}
}
