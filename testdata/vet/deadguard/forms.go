package deadguard

import (
	"context"
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"
	appslisters "k8s.io/client-go/listers/apps/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"example.com/vet/deadguard/helper"
)

func deployment(image string) *appsv1.Deployment {
	return &appsv1.Deployment{Spec: appsv1.DeploymentSpec{
		Template: corev1.PodTemplateSpec{Spec: corev1.PodSpec{Containers: []corev1.Container{{Image: image}}}},
	}}
}

func Lister(ctx context.Context, lister appslisters.DeploymentLister, clientset kubernetes.Interface) error {
	live, err := lister.Deployments("a").Get("a")
	if err != nil {
		return err
	}
	desired := deployment("a")
	if equality.Semantic.DeepEqual(live.Spec.Template, desired.Spec.Template) { // want `lacks`
		return nil
	}
	filled, err := clientset.AppsV1().Deployments("a").Update(ctx, desired, metav1.UpdateOptions{DryRun: []string{metav1.DryRunAll}})
	if err != nil || equality.Semantic.DeepEqual(live.Spec, filled.Spec) {
		return err
	}
	_, err = clientset.AppsV1().Deployments("a").Update(ctx, desired, metav1.UpdateOptions{})
	return err
}

func AfterFailedCreate(ctx context.Context, c client.Client) error {
	desired := deployment("a")
	if err := c.Create(ctx, desired); !apierrors.IsAlreadyExists(err) {
		return err
	}
	live := &appsv1.Deployment{}
	if err := c.Get(ctx, client.ObjectKeyFromObject(desired), live); err != nil {
		return err
	}
	if !reflect.DeepEqual(live.Spec, desired.Spec) { // want `lacks`
		return c.Update(ctx, desired)
	}
	return nil
}

func ensure[T client.Object](ctx context.Context, c client.Client, desired, live T) error {
	if err := c.Get(ctx, client.ObjectKeyFromObject(desired), live); err != nil {
		return err
	}
	if reflect.DeepEqual(desired, live) { // want `lacks the uid`
		return nil
	}
	return c.Update(ctx, desired)
}

func Generic(ctx context.Context, c client.Client) error {
	return ensure(ctx, c, deployment("a"), &appsv1.Deployment{})
}

func WholeSpec(ctx context.Context, c client.Client) error {
	live := &appsv1.Deployment{}
	mutate := func() error {
		live.Spec = deployment("a").Spec // want `replaces live.Spec with a value that lacks`
		return nil
	}
	_, err := ctrl.CreateOrUpdate(ctx, c, live, mutate)
	return err
}

func GuardedMutation(ctx context.Context, c client.Client) error {
	live, desired := &appsv1.Deployment{}, deployment("a")
	_, err := ctrl.CreateOrUpdate(ctx, c, live, func() error {
		if !equality.Semantic.DeepDerivative(desired.Spec, live.Spec) {
			live.Spec = desired.Spec
		}
		return nil
	})
	return err
}

func StampedLiteral(ctx context.Context, c client.Client) error {
	live := &corev1.ConfigMap{}
	_, err := ctrl.CreateOrUpdate(ctx, c, live, func() error {
		live.Data = map[string]string{"app": "a", "seen": time.Now().Format(time.RFC3339)} // want `holds the current time`
		return nil
	})
	return err
}

func StampedData(ctx context.Context, c client.Client, live *corev1.ConfigMap) {
	desired := map[string]string{"app": "a", "seen": time.Now().Format(time.RFC3339)}
	if !reflect.DeepEqual(live.Data, desired) { // want `holds the current time`
		_ = c.Update(ctx, live)
	}
}

func BuiltStatus(ctx context.Context, c client.Client, pod *corev1.Pod) {
	now := metav1.NewTime(time.Now())
	status := corev1.PodStatus{Message: "ready", StartTime: &now}
	if !reflect.DeepEqual(pod.Status, status) { // want `holds the current time`
		pod.Status = status
		_ = c.Status().Update(ctx, pod)
	}
}

func AssignedBeforeTheTest(ctx context.Context, c client.Client, live, desired *corev1.ConfigMap) {
	live.Data = desired.Data
	if !reflect.DeepEqual(live.Data, desired.Data) { // want `are the same value`
		_ = c.Update(ctx, live)
	}
}

func same(a, b *corev1.Pod) bool { return reflect.DeepEqual(a.Status, b.Status) }

func AliasInHelper(ctx context.Context, c client.Client, pod *corev1.Pod) {
	before := pod
	pod.Status.Message = "ready"
	if !same(before, pod) { // want `are the same value`
		_ = c.Status().Update(ctx, pod)
	}
}

type addon struct{ service *corev1.Service }

func NewAddon() *addon { return &addon{service: &corev1.Service{}} }

func (a *addon) Load(manifest []byte) error { return json.Unmarshal(manifest, a.service) }

func (a *addon) Mutate(ctx context.Context, c client.Client) error {
	live := &corev1.Service{}
	_, err := ctrl.CreateOrUpdate(ctx, c, live, func() error {
		live.Spec = a.service.Spec
		return nil
	})
	return err
}

func Operators(ctx context.Context, c client.Client, key client.ObjectKey) {
	var cache helper.Cache
	if c.Get(ctx, key, &cache) != nil {
		return
	}
	if cache.Limits != (helper.Limits{Items: 1}) { // want `lacks Unit`
		_ = c.Update(ctx, &cache)
	}
	cache.Spec.Policy = key.Name
	if cache.Spec.Policy != key.Name { // want `are the same value`
		_ = c.Update(ctx, &cache)
	}
}

func OwnAddress(ctx context.Context, c client.Client, live *appsv1.Deployment) {
	if replicas := int32(2); live.Spec.Replicas != &replicas { // want `are pointers`
		_ = c.Update(ctx, live)
	}
}

func LateSnapshotForHelper(ctx context.Context, c client.Client, service *corev1.Service) {
	service.Spec.Ports = nil
	before := service.DeepCopy()
	if !helper.SamePorts(before, service) { // want `after the change`
		_ = c.Update(ctx, service)
	}
}

func Keys(ctx context.Context, c client.Client, service *corev1.Service) {
	unsorted := slices.Collect(maps.Keys(service.Labels)) // want `map order`
	if !slices.Equal(service.Spec.ExternalIPs, unsorted) || !slices.Equal(service.Spec.ExternalIPs, slices.Sorted(maps.Keys(service.Labels))) {
		_ = c.Update(ctx, service)
	}
}

func StampedBySetter(ctx context.Context, c client.Client) {
	live := &corev1.ConfigMap{}
	_, _ = ctrl.CreateOrUpdate(ctx, c, live, func() error {
		metav1.SetMetaDataAnnotation(&live.ObjectMeta, "seen", time.Now().String()) // want `holds the current time`
		return nil
	})
}

func SuppressedInHelper(ctx context.Context, c client.Client) {
	live := &corev1.Service{}
	_, _ = ctrl.CreateOrUpdate(ctx, c, live, func() error {
		helper.ResetPorts(live)
		return nil
	})
}
